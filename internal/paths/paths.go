// Package paths works on the names that files have in a program, which have slashes on every system.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/library"
)

// Absolute returns the name of the file at a path from the working directory.
func Absolute(name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, library.Folder) {
		return path.Clean(name)
	}
	if full, err := filepath.Abs(name); err == nil {
		name = full
	}
	return filepath.ToSlash(name)
}

// Relative returns the path from a folder to a file, or the file's name if there is none.
func Relative(folder, name string) string {
	if short, err := filepath.Rel(filepath.FromSlash(folder), filepath.FromSlash(name)); err == nil {
		return filepath.ToSlash(short)
	}
	return name
}

// Below returns name relative to dir, and whether it is dir or lies in it.
func Below(dir, name string) (string, bool) {
	if name == dir {
		return "", true
	}
	return strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// Real follows the symbolic links in a name, if it can.
func Real(name string) string {
	if target, err := filepath.EvalSymlinks(filepath.FromSlash(name)); err == nil {
		return target
	}
	return name
}

// List returns the names in a folder on disk.
func List(folder string) (names []string, err error) {
	entries, err := os.ReadDir(filepath.FromSlash(folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// Cause leaves out the absolute path that the system's errors start with.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Unescape reads a path in a URL. Like Python, and unlike net/url, it leaves a percent sign that starts no escape.
func Unescape(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if c, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				b.WriteByte(byte(c))
				i += 2
				continue
			}
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
