// Package git gives the files of a commit or of the index as a compiler's source. It
// runs the git on PATH, as seldom as it can, and changes nothing.
package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/paths"
)

// ErrNoRevision says that a name leads to no commit.
var ErrNoRevision = errors.New("there is no such commit")

// A Repository is a work tree. Its names are absolute, slash-separated paths.
type Repository struct {
	dir string   // where git runs
	top string   // of the work tree
	env []string // git's
}

// Top returns the nearest folder from dir upward that has a .git, or else dir.
func Top(dir string) string {
	for up := dir; up != filepath.Dir(up); up = filepath.Dir(up) {
		if _, err := os.Lstat(filepath.Join(up, ".git")); err == nil {
			return up
		}
	}
	return dir
}

// Open returns the repository of a folder, and the id of the commit that a revision
// names. If the error is [ErrNoRevision], there is a repository all the same.
func Open(dir, revision string) (*Repository, string, error) {
	// A hook's GIT_DIR and GIT_INDEX_FILE are meant for the top of the work tree.
	return open(filepath.ToSlash(Top(filepath.FromSlash(dir))), revision, os.Environ())
}

func open(dir, revision string, env []string) (*Repository, string, error) {
	r := &Repository{dir: dir, env: append(slices.Clip(env), "GIT_NO_LAZY_FETCH=1")}
	output, err := r.run("rev-parse", "--show-cdup", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	up, commit, _ := strings.Cut(string(output), "\n")
	r.top = path.Join(dir, strings.TrimSpace(up))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		err = ErrNoRevision
	}
	return r, strings.TrimSpace(commit), err
}

// submodule opens the repository in a folder, which the variables of a hook are not about.
func (r *Repository) submodule(dir, commit string) (*Repository, error) {
	env := slices.DeleteFunc(slices.Clone(r.env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	inner, _, err := open(dir, commit, env)
	if err != nil {
		return nil, fmt.Errorf("cannot read commit %s of the submodule %s: %w", commit, path.Base(dir), err)
	}
	return inner, nil
}

// A failure is git's own word on why it failed.
type failure struct {
	error
	text string
}

func (f failure) Error() string { return "git: " + f.text }
func (f failure) Unwrap() error { return f.error }

func (r *Repository) run(args ...string) ([]byte, error) { return r.runWithin(paths.Written, args...) }

// runWithin gives the limit as its error if git prints more.
func (r *Repository) runWithin(limit paths.Limit, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.FromSlash(r.dir), r.env, &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, failure{err, err.Error()}
	}
	output, unread := limit.ReadAll(stdout)
	_ = stdout.Close() // which ends a git that has more to print
	switch err := cmd.Wait(); {
	case unread != nil:
		return nil, unread
	case err != nil:
		return output, failure{err, cmp.Or(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "), err.Error())}
	}
	return output, nil
}

// list runs a command that ends each line with a zero byte.
func (r *Repository) list(args ...string) ([]string, error) {
	output, err := r.run(args...)
	return strings.FieldsFunc(string(output), func(c rune) bool { return c == 0 }), err
}

// Named returns the files of the work tree that have a name, in any folder, but those that git ignores.
func (r *Repository) Named(base string) ([]string, error) {
	names, err := r.list("ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard", "--", ":(top,glob)**/"+base)
	for i, name := range names {
		names[i] = path.Join(r.top, name)
	}
	return names, err
}

// Ancestors returns at most so many of the commits that led to one, by first parents, the latest first.
func (r *Repository) Ancestors(commit string, most int) ([]string, error) {
	output, err := r.run("rev-list", "--first-parent", "--skip=1", fmt.Sprint("--max-count=", most), commit, "--")
	return strings.Fields(string(output)), err
}

// Commit returns the files of a commit, or for "" none.
func (r *Repository) Commit(id string) (*Tree, error) {
	if id == "" {
		return r.tree(nil, 0), nil
	}
	lines, err := r.list("ls-tree", "-r", "-z", "--full-tree", id)
	return r.tree(lines, 2), err
}

// Index returns the files as they are staged.
func (r *Repository) Index() (*Tree, error) {
	lines, err := r.list("ls-files", "-z", "--stage", "--full-name", "--", ":/")
	return r.tree(lines, 1), err
}

// tree reads lines of three fields, a tab and a path. The first field is a mode, and that at idField an object's id.
func (r *Repository) tree(lines []string, idField int) *Tree {
	t := &Tree{repository: r, entries: make(map[string]*entry, len(lines))}
	for _, line := range lines {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			t.entries[path.Join(r.top, name)] = &entry{mode: fields[0], id: fields[idField]}
		}
	}
	return t
}
