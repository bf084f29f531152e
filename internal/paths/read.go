package paths

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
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
	var data bytes.Buffer
	if err := l.copyFile(&data, name); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// ReadText is ReadFile for a text, and allocates it only once.
func (l Limit) ReadText(name string) (string, error) {
	var text strings.Builder
	if err := l.copyFile(&text, name); err != nil {
		return "", err
	}
	return text.String(), nil
}

// ReadAll is io.ReadAll within the limit.
func (l Limit) ReadAll(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	if err := l.copy(&data, r, 0); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// A sink is a bytes.Buffer or a strings.Builder.
type sink interface {
	io.Writer
	Grow(n int)
}

func (l Limit) copyFile(to sink, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := l.copy(to, file, info.Size()); err != nil {
		return &fs.PathError{Op: "read", Path: name, Err: Cause(err)}
	}
	return nil
}

type chunk [32 << 10]byte

var chunks = sync.Pool{New: func() any { return new(chunk) }}

func (l Limit) copy(to sink, from io.Reader, expected int64) error {
	if expected > int64(l) {
		return l
	}
	through := chunks.Get().(*chunk)
	defer chunks.Put(through)
	to.Grow(int(expected) + bytes.MinRead)
	n, err := io.CopyBuffer(to, io.LimitReader(from, int64(l)+1), through[:])
	if n > int64(l) {
		return l
	}
	return err
}

// Texts is a source of files that can give one as a text, without a copy.
type Texts interface {
	ReadText(name string) (string, error)
}

// ReadText returns a file of a source.
func ReadText(source interface{ ReadFile(string) ([]byte, error) }, name string) (string, error) {
	if texts, has := source.(Texts); has {
		return texts.ReadText(name)
	}
	content, err := source.ReadFile(name)
	return string(content), err
}
