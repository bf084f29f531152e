package paths

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALimitHoldsForFilesAndStreams(t *testing.T) {
	const limit Limit = 5
	for text, want := range map[string]error{"": nil, "12345": nil, "123456": limit} {
		name := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if data, err := limit.ReadFile(name); !errors.Is(err, want) || err == nil && string(data) != text {
			t.Errorf("the file %q gives %q and %v", text, data, err)
		}
		if got, err := limit.ReadText(name); !errors.Is(err, want) || err == nil && got != text {
			t.Errorf("the file %q gives the text %q and %v", text, got, err)
		}
		if data, err := limit.ReadAll(strings.NewReader(text)); !errors.Is(err, want) || err == nil && string(data) != text {
			t.Errorf("the stream %q gives %q and %v", text, data, err)
		}
	}
}
