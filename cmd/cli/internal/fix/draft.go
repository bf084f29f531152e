package fix

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/vendored"
	"github.com/hotc-project/hotc/ir"
)

// A Draft is the file system with some files fixed in memory. It is a
// [compiler.Source].
type Draft struct {
	files map[string]*file // by path, with symbolic links followed
}

type file struct {
	name            string // as the compiler knows it
	original, fixed []byte
	edits           int
}

// ReadFile implements [compiler.Source].
func (d *Draft) ReadFile(name string) ([]byte, error) {
	if len(d.files) > 0 {
		if f := d.files[paths.Real(name)]; f != nil {
			return f.fixed, nil
		}
	}
	return compiler.Disk().ReadFile(name)
}

// ReadDir lists a folder, so that the name of a missing file can be mended too.
func (d *Draft) ReadDir(name string) ([]string, error) { return paths.List(name) }

// A format is how a file's text is stored.
type format struct {
	path     string
	data     []byte
	encoding encoding.Encoding
}

// formatOf finds the encoding that gives back the file's very bytes. It returns nil
// if none does, as for a file that is damaged or not on disk, and for another name
// of a file whose path is among the edited.
func (d *Draft) formatOf(f *ir.File, edited map[string]bool) *format {
	path := paths.Real(f.Name())
	data, err := d.ReadFile(f.Name())
	if err != nil || !filepath.IsAbs(path) || vendored.Contains(f.Name()) || edited[path] {
		return nil
	}
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if encoded, err := e.NewEncoder().Bytes([]byte(f.Text())); err == nil && bytes.Equal(encoded, data) {
			return &format{path, data, e}
		}
	}
	return nil
}

// Edit makes edits to one file, which are in order and do not overlap.
func (d *Draft) Edit(edits []ir.Edit) error {
	source := edits[0].Span.File
	stored := d.formatOf(source, nil)
	if stored == nil {
		return fmt.Errorf("cannot write %s: its bytes would not be kept as they are", source.Name())
	}
	d.rewrite(stored, collect.Map(edits, func(e ir.Edit) change { return change{Edit: e} }))
	return nil
}

// rewrite makes the changes, which are in order, and notes where they end up.
func (d *Draft) rewrite(stored *format, changes []change) {
	source := changes[0].Span.File
	ending := source.Text()[source.Line(1).End:source.Line(2).Start]
	var text bytes.Buffer
	done := 0
	for i := range changes {
		c := &changes[i]
		if ending != "" && !strings.Contains(c.Text, "\r") {
			c.Text = strings.ReplaceAll(c.Text, "\n", ending)
		}
		text.WriteString(source.Text()[done:c.Span.Start])
		c.start, done = text.Len(), c.Span.End
		text.WriteString(c.Text)
	}
	text.WriteString(source.Text()[done:])

	f := file{name: source.Name(), original: stored.data}
	if earlier := d.files[stored.path]; earlier != nil {
		f = *earlier
	}
	f.fixed, _ = stored.encoding.NewEncoder().Bytes(text.Bytes()) // these encodings hold any text
	f.edits += len(changes)
	collect.Put(&d.files, stored.path, &f)
}

// Write saves the fixed files, each whole or not at all, and calls saved for
// each. It goes on after a file that it cannot write.
func (d *Draft) Write(saved func(name string, edits int)) error {
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		f := d.files[path]
		if err := f.write(path); err != nil {
			errs = append(errs, fmt.Errorf("cannot write %s: %w", f.name, err))
		} else {
			saved(f.name, f.edits)
		}
	}
	return errors.Join(errs...)
}

func (f *file) write(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 { // a rename would not notice
		return errors.New("it is read-only")
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".hotc-fix-*")
	if err != nil {
		return err
	}
	isSpare := true
	defer func() {
		if isSpare {
			_ = os.Remove(temporary.Name())
		}
	}()
	_, err = temporary.Write(f.fixed)
	keepOwner(temporary, info)
	if err := errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	switch now, err := paths.Given.ReadFile(path); {
	case err == nil && bytes.Equal(now, f.fixed): // by another of its names
		return nil
	case err != nil || !bytes.Equal(now, f.original):
		return errors.New("it has changed since it was checked")
	case !hasOtherNames(path, info):
		return os.Rename(temporary.Name(), path)
	}
	// A rename would leave the other hard links with the old text.
	if err := os.WriteFile(path, f.fixed, info.Mode()); err != nil {
		isSpare = false
		return fmt.Errorf("%w; its whole text is in %s", err, temporary.Name())
	}
	return nil
}
