package cli

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// anyone is the mode of a file that holds no secret, before the umask.
const anyone = 0o666

// replaceFile writes a file whole or not at all. Its error does not name the file.
func replaceFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device
		return writeFile(path, 0, mode, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), ".hotc-"+rand.Text())
	defer os.Remove(temporary)
	if err := writeFile(temporary, os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	return errors.Unwrap(os.Rename(temporary, path))
}

func writeFile(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err == nil {
		err = errors.Join(write(f), f.Close())
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
