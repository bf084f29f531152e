package compiler

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/hotc-project/hotc/internal/paths"
)

var (
	errFolder    = errors.New("it is a folder")
	errIrregular = errors.New("it is not a regular file")
)

// A Source gives the compiler its files. Names are absolute, slash-separated
// paths. It must be safe for concurrent use, and the error for a file that does
// not exist must match fs.ErrNotExist.
//
// If it also has a method ReadDir(name string) ([]string, error) that lists the
// names in a folder, the message for a missing file can offer a near name.
type Source interface {
	ReadFile(name string) ([]byte, error)
}

type lister interface {
	ReadDir(name string) ([]string, error)
}

// Disk returns the file system as a source. It reads only regular files.
func Disk() Source { return disk{} }

type disk struct{}

func (d disk) ReadFile(name string) ([]byte, error) {
	text, err := d.ReadText(name)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

// ReadText is part of [paths.Texts].
func (disk) ReadText(name string) (string, error) {
	name = filepath.FromSlash(name)
	// Ask before opening, since opening a FIFO waits for a writer.
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errFolder
	case !info.Mode().IsRegular():
		return "", errIrregular
	}
	return paths.Given.ReadText(name)
}

func (disk) ReadDir(name string) ([]string, error) { return paths.List(name) }
