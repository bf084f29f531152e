package pyyaml_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/internal/pyyaml"
	"github.com/hotc-project/hotc/ir"
)

func TestDump(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/dump.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		data, want, _ := strings.Cut(string(file.Data), "\n")
		v, err := ir.ParseJSON(data)
		if got := pyyaml.Dump(v); err != nil || got != want {
			t.Errorf("%s: got (%v)\n%s\nwant\n%s", file.Name, err, got, want)
		}
	}
}
