package store_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/store"
)

func TestFolder(t *testing.T) {
	dir, ctx := filepath.Join(t.TempDir(), "state"), t.Context()
	s := store.Folder(dir)
	if _, err := s.Get(ctx, "a", store.Snapshot); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Get of nothing: %v", err)
	}
	if err := errors.Join(s.Create(ctx, "a", store.Snapshot, []byte("one")), s.Put(ctx, "a", store.Snapshot, []byte("two"))); err != nil {
		t.Fatal(err)
	}
	if err := s.Create(ctx, "a", store.Snapshot, []byte("three")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create: %v", err)
	}
	if data, err := s.Get(ctx, "a", store.Snapshot); string(data) != "two" {
		t.Errorf("Get: %q, %v", data, err)
	}
	if info, _ := os.Stat(s.Where("a", store.Snapshot)); runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
	if err := os.WriteFile(s.Where("a", ".journal.1~123"), []byte("a killed run's draft"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(s.Delete(ctx, "a", store.Snapshot), s.Delete(ctx, "a", store.Snapshot)); err != nil {
		t.Fatal(err)
	}
	if stacks, err := s.Stacks(ctx); len(stacks) > 0 || err != nil {
		t.Errorf("left: %v, %v", stacks, err)
	}
}

func TestANewSnapshotLeavesNoDraftOfTheOldState(t *testing.T) {
	s := store.Folder(t.TempDir())
	if err := s.Create(t.Context(), "a", store.Snapshot, nil); err != nil {
		t.Fatal(err)
	}
	stays := map[string]bool{".state.json~1": false, ".journal.2~3": false, ".lock~4": true, ".state.json.swp": true}
	for name := range stays {
		if err := os.WriteFile(s.Where("a", name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Put(t.Context(), "a", store.Snapshot, nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(s.Where("a", name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFolderKeepsNamesInside(t *testing.T) {
	outer := t.TempDir()
	s := store.Folder(filepath.Join(outer, "state"))
	for _, stack := range []string{"", ".", "..", "../a", "a/b", `a\b`, filepath.Join(outer, "a")} {
		if s.Put(t.Context(), stack, "lock", nil) == nil {
			t.Errorf("%q was accepted", stack)
		}
	}
	if made, _ := os.ReadDir(outer); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}
