package compiler

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/hotc-project/hotc/internal/paths"
)

// maxFileSize is the most that is read of one file.
const maxFileSize = 64 << 20

var (
	errFolder    = errors.New("it is a folder")
	errIrregular = errors.New("it is not a regular file")
	errTooLarge  = errors.New("it is larger than 64 MiB")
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

func (disk) ReadFile(name string) ([]byte, error) {
	name = filepath.FromSlash(name)
	// Ask before opening, since opening a FIFO waits for a writer.
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errFolder
	case !info.Mode().IsRegular():
		return nil, errIrregular
	case info.Size() > maxFileSize:
		return nil, errTooLarge
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // the file shrank
	}
	return data[:n], err
}

func (disk) ReadDir(name string) ([]string, error) { return paths.List(name) }
