package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hotc-project/hotc/runtime/internal/store"
)

// The tests of cmd/cli with the tag tools put the rules to git itself.
func TestFolderGivesBackTheUsersFiles(t *testing.T) {
	const theirs = "*.log" // with no line end
	dir, ctx := t.TempDir(), t.Context()
	if err := os.CopyFS(dir, fstest.MapFS{"web/.gitignore": {Data: []byte(theirs)}, "web/.notes~": {}}); err != nil {
		t.Fatal(err)
	}
	rules := func() string {
		data, _ := os.ReadFile(filepath.Join(dir, "web", ".gitignore"))
		return string(data)
	}
	s := store.Folder(dir)
	if err := errors.Join(s.Create(ctx, "web", "lock", nil), s.Put(ctx, "web", store.Snapshot, nil), s.Delete(ctx, "web", "lock")); err != nil {
		t.Fatal(err)
	}
	if got := rules(); !strings.HasPrefix(got, theirs+"\n") || strings.Count(got, "/state.json\n") != 1 || strings.Contains(got, ".gitignore") {
		t.Errorf("with state, the rules are %q", got)
	}
	if err := s.Delete(ctx, "web", store.Snapshot); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(filepath.Join(dir, "web")); rules() != theirs || len(left) != 2 {
		t.Errorf("with no state, the rules are %q and the files %v", rules(), left)
	}
}
