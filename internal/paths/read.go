package paths

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A Limit is the most bytes that are read of one file.
type Limit int64

const (
	// Given is for a file that a user gives.
	Given Limit = 64 << 20
	// Written is for a plan, a preview or a state, which grow with the stack.
	Written Limit = 2 << 30
)

// Error makes a limit the error for a file that passes it.
func (l Limit) Error() string { return fmt.Sprintf("it is larger than %d MiB", l>>20) }

// ReadFile is os.ReadFile within the limit. The file may be a pipe.
func (l Limit) ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := l.read(file, info.Size())
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: Cause(err)}
	}
	return data, nil
}

// ReadAll is io.ReadAll within the limit.
func (l Limit) ReadAll(r io.Reader) ([]byte, error) { return l.read(r, 0) }

func (l Limit) read(r io.Reader, expected int64) ([]byte, error) {
	if expected > int64(l) {
		return nil, l
	}
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(r, int64(l)+1))
	if n > int64(l) {
		return nil, l
	}
	return data.Bytes(), err
}

// Buffers is a source of files that holds some of them as texts, as an editor does.
type Buffers interface {
	Buffer(name string) (text string, isOpen bool)
}

// ReadText returns a file of a source. It makes no copy of a buffer, which is read at every keystroke.
func ReadText(source interface{ ReadFile(string) ([]byte, error) }, name string) (string, error) {
	if buffers, has := source.(Buffers); has {
		if text, isOpen := buffers.Buffer(name); isOpen {
			return text, nil
		}
	}
	content, err := source.ReadFile(name)
	return string(content), err
}
