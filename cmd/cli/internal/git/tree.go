package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/paths"
)

// The modes of the entries that are no files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// mostLinks bounds a chain of symbolic links.
const mostLinks = 40

// A Tree is the files of a commit or of the index, under the names that they have in the
// work tree. What git does not have is read from the disk, since a stack may use a file
// that is ignored, or that lies outside the repository. It is safe for concurrent use.
type Tree struct {
	repository *Repository
	entries    map[string]*entry

	mutex   sync.Mutex
	err     error
	folders map[string][]string // see ReadDir
}

type entry struct {
	mode, id string

	once    sync.Once
	content []byte // of a file or a link
	inner   *Tree  // of a submodule
	err     error
}

// Err returns the first failure of git's. A file that could not be read for that is not missing.
func (t *Tree) Err() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.err
}

// Named returns the files that have a name, in any folder.
func (t *Tree) Named(base string) (names []string) {
	for name := range t.entries {
		if path.Base(name) == base {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Lacks reports whether a name lies in the work tree, and git has no such file.
func (t *Tree) Lacks(name string) bool {
	in, name, err := t.resolve(name)
	_, inside := paths.Below(in.repository.top, name)
	return err == nil && inside && in.entries[name] == nil
}

// Borrowed reports whether the tree lacks a file that git does not ignore, and which is so likely to be newer than it.
func (t *Tree) Borrowed(name string) bool {
	if !t.Lacks(name) {
		return false
	}
	listed, err := t.repository.list("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(top,literal)"+paths.Relative(t.repository.top, name))
	t.fail(err)
	return len(listed) > 0
}

// Files yields the names of its own files, in no order.
func (t *Tree) Files() iter.Seq[string] { return maps.Keys(t.entries) }

// ReadDir lists a folder as git has it.
func (t *Tree) ReadDir(dir string) ([]string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.folders == nil {
		t.folders = map[string][]string{}
		for name := range t.entries {
			for isNew := true; isNew && name != t.repository.top; name = path.Dir(name) {
				up := path.Dir(name)
				isNew, t.folders[up] = t.folders[up] == nil, append(t.folders[up], path.Base(name))
			}
		}
	}
	return t.folders[dir], nil
}

// ReadFile implements [compiler.Source].
func (t *Tree) ReadFile(name string) ([]byte, error) {
	in, name, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	if e := in.entries[name]; e != nil {
		err := t.load(in, name, e)
		return e.content, err
	}
	return compiler.Disk().ReadFile(name)
}

// resolve follows the symbolic links in a name, and returns the tree that it ends in.
func (t *Tree) resolve(name string) (*Tree, string, error) {
	in := t
	for range mostLinks {
		at := in.detour(name)
		if at == "" {
			return in, name, nil
		}
		e := in.entries[at]
		if err := t.load(in, at, e); err != nil {
			return in, name, err
		}
		switch target := string(e.content); {
		case e.mode == submoduleMode:
			in = e.inner
		case path.IsAbs(target):
			in, name = t, path.Join(target, name[len(at):])
		default:
			in, name = t, path.Join(path.Dir(at), target, name[len(at):])
		}
	}
	return in, name, errors.New("its symbolic links lead in a circle")
}

// detour returns the link or the submodule that a name leads through, or "".
func (t *Tree) detour(name string) string {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if e := t.entries[name]; e != nil && (e.mode == linkMode || e.mode == submoduleMode) {
			return name
		}
	}
	return ""
}

// load reads an entry of t, or of a submodule's tree, once.
func (t *Tree) load(in *Tree, name string, e *entry) error {
	e.once.Do(func() { e.err = in.repository.read(name, e) })
	if !errors.Is(e.err, paths.Given) { // that is the file's fault, and not git's
		t.fail(e.err)
	}
	return e.err
}

func (t *Tree) fail(err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.err == nil {
		t.err = err
	}
}

func (r *Repository) read(name string, e *entry) (err error) {
	switch e.mode {
	case linkMode:
		e.content, err = r.run("cat-file", "blob", e.id)
	case submoduleMode:
		if r, err = r.submodule(name, e.id); err == nil {
			e.inner, err = r.Commit(e.id)
		}
	default:
		if e.content, err = compiler.Disk().ReadFile(name); err != nil || !isBlob(e.content, e.id) {
			// The filters give the line ends that a checkout would.
			e.content, err = r.runWithin(paths.Given, "cat-file", "--filters", "--path="+paths.Relative(r.top, name), e.id)
		}
	}
	return err
}

// isBlob reports whether content is the object with an id, which saves a process for each file that has not changed.
func isBlob(content []byte, id string) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	_, _ = fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil)) == id
}
