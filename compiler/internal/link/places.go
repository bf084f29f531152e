package link

import (
	"errors"
	"path"
	"strings"

	"github.com/hotc-project/hotc/internal/vendored"
)

// Places say where a project has files that are not where their links lead. The
// zero value changes nothing.
type Places struct {
	Search []string // folders for the files that are not beside the one that names them
	Exists func(name string) bool
	// Borrowed, if it is set, reports whether a file is not really there, and only stands in for want of any other.
	Borrowed func(name string) bool

	copies map[string]string // for a URL, the name of its copy
	pins   map[string]pin    // by the name of a copy
}

type pin struct{ url, digest string }

// The reasons why a copy cannot be used.
var (
	ErrNoCopy  = errors.New("its copy is missing")
	ErrChanged = errors.New("its copy does not match the digest in " + vendored.LockName)
)

// WithLock adds the copies of the project in a folder.
func (p Places) WithLock(dir string, lock vendored.Lock) Places {
	p.copies, p.pins = make(map[string]string, len(lock)), make(map[string]pin, len(lock))
	for url, digest := range lock {
		name := path.Join(dir, vendored.Path(url))
		p.copies[url], p.pins[name] = name, pin{url, digest}
	}
	return p
}

// Base returns the base for the references in a file. That of a copy is its URL.
func (p Places) Base(file string) Target {
	if pin, isCopy := p.pins[file]; isCopy {
		return Target{Remote, pin.url}
	}
	return Folder(file)
}

// Resolve is [Target.Resolve], and then looks in the other places.
func (p Places) Resolve(base Target, reference string) Target {
	t := base.Resolve(reference)
	if _, isCopy := p.copies[base.Name]; isCopy && t.Kind == Local {
		return Target{Foreign, reference}
	}
	if name, isCopied := p.copies[t.Name]; isCopied && t.Kind == Remote {
		return Target{Local, name}
	}
	if t.Kind != Local || len(p.Search) == 0 || path.IsAbs(reference) || strings.HasPrefix(reference, "file:") {
		return t
	}
	var found []Target
	for _, folder := range append([]string{base.Name}, p.Search...) {
		if other := (Target{Local, folder}).Resolve(reference); p.Exists(other.Name) {
			if found = append(found, other); p.Borrowed == nil {
				break
			}
		}
	}
	for _, other := range found {
		if len(found) == 1 || !p.Borrowed(other.Name) {
			return other
		}
	}
	return append(found, t)[0]
}

// Verify returns the error of reading a file, or one for a copy that is not as it was fetched.
func (p Places) Verify(name, content string, err error) error {
	switch pin, isCopy := p.pins[name]; {
	case !isCopy:
		return err
	case err != nil:
		return ErrNoCopy
	case vendored.Digest([]byte(content)) != pin.digest:
		return ErrChanged
	}
	return nil
}
