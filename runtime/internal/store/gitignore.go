package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/paths"
)

// State may hold secrets, so each stack's folder has a .gitignore. That names hotc's
// files one by one: the folder may be the user's too, as with --state-dir . in a
// project that has a folder for each stack.

const ignoreFile = ".gitignore"

// ownFiles match the objects of a stack and their drafts, for git and [path.Match] alike.
var ownFiles = []string{Snapshot, "journal.[0-9]*", "lock", "lock." + strings.Repeat("[0-9a-f]", 16), ".*~[0-9]*"}

var (
	ignoreRules = "# The state of a hotc stack, which may hold secrets.\n/" + strings.Join(ownFiles, "\n/") + "\n"
	// ignoreItself starts a file that hotc makes. One of the user's gains only the rules.
	ignoreItself = "/" + ignoreFile + "\n"
)

func isOwn(entry fs.DirEntry) bool {
	return slices.ContainsFunc(ownFiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, entry.Name())
		return matched
	})
}

// ignore has git ignore the state in a stack's folder, and reports whether that is new.
func ignore(dir string) (added bool, err error) {
	name := filepath.Join(dir, ignoreFile)
	data, err := paths.Given.ReadFile(name)
	text := string(data)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return false, err
	case strings.Contains(text, ignoreRules):
		return false, nil
	case text == "":
		text = ignoreItself
	}
	return true, os.WriteFile(name, []byte(text+"\n"+ignoreRules), 0o600)
}

// ignoreAll covers the stacks of an earlier hotc, which wrote no .gitignore. A
// failure there is not this run's.
func (f folder) ignoreAll() {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		dir := filepath.Join(string(f), entry.Name())
		if data, _ := paths.Written.ReadFile(filepath.Join(dir, Snapshot)); strings.HasPrefix(string(data), `{"format_version":`) {
			_, _ = ignore(dir)
		}
	}
}

// unignore undoes ignore once a folder has no state.
func unignore(dir string) {
	if entries, err := os.ReadDir(dir); err != nil || slices.ContainsFunc(entries, isOwn) {
		return
	}
	name := filepath.Join(dir, ignoreFile)
	data, _ := paths.Given.ReadFile(name)
	switch before, after, found := strings.Cut(string(data), "\n"+ignoreRules); {
	case before+after == ignoreItself:
		_ = os.Remove(name)
	case found:
		_ = os.WriteFile(name, []byte(before+after), 0o600)
	}
}
