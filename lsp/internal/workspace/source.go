package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/paths"
)

// A source is the disk with the editor's buffers laid over it. It remembers how
// each file and folder looked when it was read, to tell later what has changed.
type source struct {
	buffers sync.Map // from a name to its text
	stamps  sync.Map // from a name to its stamp
}

// A stamp is zero for something that is not there.
type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

func stampOf(name string) stamp {
	info, err := os.Stat(filepath.FromSlash(name))
	switch {
	case err != nil:
		return stamp{}
	case info.IsDir() && filepath.Base(name) == ".git": // it changes all the time, to no effect
		return stamp{mode: info.Mode()}
	}
	return stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
}

func (s *source) ReadFile(name string) ([]byte, error) {
	text, err := s.ReadText(name)
	return []byte(text), err
}

// ReadText is part of [paths.Texts]. A buffer is read at every keystroke.
func (s *source) ReadText(name string) (string, error) {
	if text, isOpen := s.Buffer(name); isOpen {
		return text, nil
	}
	s.watch(name)
	return paths.ReadText(compiler.Disk(), name)
}

func (s *source) ReadDir(name string) ([]string, error) {
	if _, isOpen := s.Buffer(name); isOpen {
		return nil, fs.ErrInvalid
	}
	s.watch(name)
	return paths.List(name)
}

// exists is true of a buffer and of a regular file.
func (s *source) exists(name string) bool {
	_, isOpen := s.Buffer(name)
	info, err := os.Stat(filepath.FromSlash(name))
	return isOpen || err == nil && info.Mode().IsRegular()
}

// Buffer returns the text of a file that the editor has open.
func (s *source) Buffer(name string) (string, bool) {
	text, _ := s.buffers.Load(name)
	buffer, isOpen := text.(string)
	return buffer, isOpen
}

// watch keeps the oldest stamp, so that a change between two reads is not missed.
func (s *source) watch(name string) {
	s.stamps.LoadOrStore(name, stampOf(name))
}

// changes returns what is no longer as it was read, and stops watching it until
// it is read again.
func (s *source) changes() (names []string) {
	for name, before := range s.stamps.Range {
		if name := name.(string); stampOf(name) != before {
			s.stamps.Delete(name)
			names = append(names, name)
		}
	}
	return names
}
