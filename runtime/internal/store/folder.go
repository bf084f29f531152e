package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/paths"
)

// DefaultFolder is the name of the folder for state where the user names none.
const DefaultFolder = ".hotc"

// Folder returns a store that has a folder for each stack below dir, and a file
// for each object. Only the owner can read them, and git ignores them.
func Folder(dir string) Store { return folder(dir) }

type folder string

func (f folder) Where(stack, name string) string { return filepath.Join(string(f), stack, name) }

// path refuses names that would leave the folder or, on Windows, name a device.
func (f folder) path(stack, name string) (string, error) {
	for _, part := range []string{stack, name} {
		if !filepath.IsLocal(part) || part == "." || strings.ContainsAny(part, `/\`) {
			return "", fmt.Errorf("%q cannot be the name of a file in %s", part, string(f))
		}
	}
	return f.Where(stack, name), nil
}

func (f folder) Get(_ context.Context, stack, name string) ([]byte, error) {
	path, err := f.path(stack, name)
	if err != nil {
		return nil, err
	}
	return paths.Written.ReadFile(path)
}

func (f folder) Put(_ context.Context, stack, name string, data []byte) error {
	return f.write(stack, name, data, func(draft, path string) error {
		if err := os.Rename(draft, path); err != nil {
			return err
		}
		if name == Snapshot {
			removeDrafts(filepath.Dir(path), Snapshot, "journal.")
		}
		return syncFolder(filepath.Dir(path))
	})
}

// removeDrafts deletes, as best it can, what killed runs have left of the objects whose
// names start so. A draft of the state may be plain, or under a key that has been changed.
func removeDrafts(dir string, names ...string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isOwn(entry) && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(entry.Name(), "."+name) }) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func (f folder) Create(_ context.Context, stack, name string, data []byte) error {
	return f.write(stack, name, data, func(draft, path string) error {
		// A link appears whole or not at all, and never replaces a file.
		err := os.Link(draft, path)
		if err == nil {
			return syncFolder(filepath.Dir(path))
		} else if errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no links.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return fill(file, data)
	})
}

// write puts data in a synced draft, for publish to give it its name.
func (f folder) write(stack, name string, data []byte, publish func(draft, path string) error) error {
	path, err := f.path(stack, name)
	if err != nil {
		return err
	}
	draft, err := f.newDraft(path)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // it is gone after a rename
	if err := fill(draft, data); err != nil {
		return err
	}
	return publish(draft.Name(), path)
}

func (f folder) newDraft(path string) (draft *os.File, err error) {
	dir, name := filepath.Split(path)
	// A run that is just ending may remove the empty folder between the two steps.
	for range 3 {
		if err = f.prepare(dir); err == nil {
			draft, err = os.CreateTemp(dir, draftPrefix(name))
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return draft, err
}

// prepare makes a stack's folder ready for a write.
func (f folder) prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	added, err := ignore(dir)
	if added {
		f.ignoreAll()
	}
	return err
}

func draftPrefix(name string) string { return "." + name + "~" }

func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	_ = file.Sync() // nor can some network file systems
	return file.Close()
}

func (f folder) Delete(_ context.Context, stack, name string) error {
	path, err := f.path(stack, name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Tidying is best effort: drafts that a killed run left, then the folders if they are empty.
	dir := filepath.Dir(path)
	if name == Snapshot {
		removeDrafts(dir, "")
	}
	if _, err := os.Stat(filepath.Join(dir, Snapshot)); errors.Is(err, fs.ErrNotExist) {
		unignore(dir)
		if os.Remove(dir) == nil && filepath.Base(string(f)) == DefaultFolder { // any other is the user's
			_ = os.Remove(string(f))
		}
	}
	return nil
}

func (f folder) Stacks(context.Context) ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stacks []string
	for _, entry := range entries {
		if entry.IsDir() {
			stacks = append(stacks, entry.Name())
		}
	}
	return stacks, err
}
