package revision

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hotc-project/hotc/cmd/cli/internal/git"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/parallel"
)

const (
	head = "HEAD"
	// lookBack is how many commits before the revision are tried for a stack that does not build.
	lookBack = 20
	// shortID is how much of a commit's id is shown.
	shortID = 12
)

// A version is the repository's files at one time.
type version struct {
	name     string    // as it is shown
	tree     *git.Tree // nil for the work tree
	options  project.Options
	projects map[string]*project.Project
	// present is the newest version, if this one is older and has no hotc.yaml at all.
	present *version
}

func (v *version) lacks(name string) bool { return v.tree != nil && v.tree.Lacks(name) }

// Borrowed and ReadDir are for the project of a version that git has.
func (v *version) Borrowed(name string) bool { return v.tree.Borrowed(name) }

func (v *version) ReadDir(dir string) ([]string, error) { return v.tree.ReadDir(dir) }

// has reports whether the version has a file of its own.
func (v *version) has(name string) bool {
	if v.tree != nil {
		return !v.tree.Lacks(name)
	}
	_, err := os.Lstat(filepath.FromSlash(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// ReadFile takes nothing from the disk for a hotc.yaml that git lacks, since that would hide its new
// stacks. But a repository's first hotc.yaml names stacks that were there before it.
func (v *version) ReadFile(name string) ([]byte, error) {
	switch {
	case v.tree == nil:
		return compiler.Disk().ReadFile(name)
	case path.Base(name) != input.ConfigName || !v.lacks(name):
		return v.tree.ReadFile(name)
	case v.present != nil:
		return v.present.ReadFile(name)
	}
	return nil, fs.ErrNotExist
}

func (v *version) project(dir string) *project.Project {
	return collect.Cached(&v.projects, dir, func() *project.Project {
		if v.tree == nil {
			return project.Open(compiler.Disk(), dir, v.options)
		}
		return project.Open(v, dir, v.options)
	})
}

// A history is the two versions that are compared, and those before the older.
type history struct {
	repository *git.Repository
	commit     string // of old; "" before the first commit
	old, now   *version
	settings   []string // the names of all hotc.yaml, in either

	ancestors []*version // with no tree until it is needed
	listed    bool
	err       error
}

func open(dir string, o Options, options project.Options) (*history, error) {
	revision := cmp.Or(o.Revision, head)
	repository, commit, err := git.Open(dir, revision)
	switch missing := errors.Is(err, git.ErrNoRevision); {
	case missing && revision != head:
		return nil, fmt.Errorf("cannot compare with %q: %w in this clone", revision, err)
	case !missing && err != nil:
		return nil, fmt.Errorf("diff needs git, and a repository: %w", err)
	}
	h := &history{repository: repository, commit: commit, old: &version{name: revision, options: options}, now: &version{options: options}}
	err = parallel.All(
		func() error { return h.read(h.old, commit) },
		func() (err error) {
			if !o.Staged {
				h.settings, err = repository.Named(input.ConfigName)
			} else if h.now.tree, err = repository.Index(); err == nil {
				h.settings = h.now.tree.Named(input.ConfigName)
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	h.settings = slices.Compact(slices.Sorted(slices.Values(append(h.settings, h.old.tree.Named(input.ConfigName)...))))
	return h, nil
}

// read gives a version the files of a commit.
func (h *history) read(v *version, commit string) (err error) {
	if v.tree, err = h.repository.Commit(commit); err == nil && v.tree.Named(input.ConfigName) == nil {
		v.present = h.now
	}
	return err
}

// backward yields the revision, and then those before it.
func (h *history) backward() iter.Seq[*version] {
	return func(yield func(*version) bool) {
		if !yield(h.old) {
			return
		}
		if !h.listed && h.commit != "" {
			ids, err := h.repository.Ancestors(h.commit, lookBack)
			h.listed, h.err = true, cmp.Or(h.err, err)
			h.ancestors = collect.Map(ids, func(id string) *version { return &version{name: id, options: h.old.options} })
		}
		for _, v := range h.ancestors {
			if v.tree == nil {
				h.err = cmp.Or(h.err, h.read(v, v.name))
				v.name = v.name[:shortID]
			}
			if h.err != nil || !yield(v) {
				return
			}
		}
	}
}

// failure returns git's first, after which nothing that was found can be trusted.
func (h *history) failure() error {
	err := h.err
	for _, v := range append([]*version{h.old, h.now}, h.ancestors...) {
		if v.tree != nil {
			err = cmp.Or(err, v.tree.Err())
		}
	}
	return err
}
