package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/paths"
)

// A source is the disk with the editor's buffers laid over it. It remembers how
// each file and folder looked when it was read, to tell later what has changed.
type source struct {
	mutex   sync.Mutex
	buffers map[string]string
	stamps  map[string]stamp
}

func newSource() *source { return &source{buffers: map[string]string{}, stamps: map[string]stamp{}} }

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
	if text, isOpen := s.buffer(name); isOpen {
		return []byte(text), nil
	}
	s.watch(name)
	return compiler.Disk().ReadFile(name)
}

func (s *source) ReadDir(name string) ([]string, error) {
	if _, isOpen := s.buffer(name); isOpen {
		return nil, fs.ErrInvalid
	}
	s.watch(name)
	return paths.List(name)
}

// exists is true of a buffer and of a regular file.
func (s *source) exists(name string) bool {
	_, isOpen := s.buffer(name)
	info, err := os.Stat(filepath.FromSlash(name))
	return isOpen || err == nil && info.Mode().IsRegular()
}

func (s *source) buffer(name string) (string, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	text, isOpen := s.buffers[name]
	return text, isOpen
}

func (s *source) setBuffer(name, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.buffers[name] = text
	delete(s.stamps, name)
}

func (s *source) dropBuffer(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.buffers, name)
}

// watch keeps the oldest stamp, so that a change between two reads is not missed.
func (s *source) watch(name string) {
	now := stampOf(name) // a slow disk must not hold up a keystroke, which takes the lock
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, watched := s.stamps[name]; !watched {
		s.stamps[name] = now
	}
}

// changes returns what is no longer as it was read, and stops watching it until
// it is read again.
func (s *source) changes() (names []string) {
	s.mutex.Lock()
	stamps := maps.Clone(s.stamps)
	s.mutex.Unlock()
	for name, before := range stamps {
		if stampOf(name) != before {
			names = append(names, name)
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, name := range names {
		delete(s.stamps, name)
	}
	return names
}
