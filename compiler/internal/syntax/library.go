package syntax

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// A failure is the library's reason for refusing a text, with offsets in the file.
type failure struct {
	problem string
	at      int // where it gave up
	context int // where the construct that it was reading starts
}

// parse returns the root node, which is nil for an empty text.
func (l *lexer) parse() (*yaml.Node, *failure) {
	if root := l.compose(); root != nil {
		return root, nil
	}
	return l.decode()
}

// decode has the library read the mended text.
func (l *lexer) decode() (*yaml.Node, *failure) {
	text := l.mended()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, rest yaml.Node
	err := decoder.Decode(&document)
	if err == nil {
		err = decoder.Decode(&rest) // it finds stray text after the root only now
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, &failure{
			problem: err.Error(),
			at:      l.unmend(mark(decoder, "problem_mark", text)),
			context: l.unmend(mark(decoder, "context_mark", text)),
		}
	}
	if len(document.Content) == 0 || len(l.tokens) == 0 {
		return nil, nil
	}
	return document.Content[0], nil
}

func (l *lexer) mended() string {
	if len(l.mends) == 0 {
		return l.text[l.start:]
	}
	var b strings.Builder
	b.Grow(len(l.text) + len(l.mends))
	done := l.start
	for _, m := range l.mends {
		b.WriteString(l.text[done:m.start])
		b.WriteString(m.text)
		done = m.end
	}
	b.WriteString(l.text[done:])
	return b.String()
}

// unmend turns an offset in the mended text into one in the file.
func (l *lexer) unmend(offset int) int {
	offset += l.start
	for _, m := range l.mends {
		if offset < m.start+len(m.text) {
			return min(offset, m.start)
		}
		offset += m.end - m.start - len(m.text)
	}
	return offset
}

// mark returns the offset in text of a place that the library recorded when it
// failed. Its errors give only a line, often that of the enclosing map, so this
// reads the decoder's own fields. The tests of error places pin their names.
func mark(decoder *yaml.Decoder, name, text string) int {
	place := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem().FieldByName("parser").FieldByName(name)
	offset := 0
	for range place.FieldByName("line").Int() {
		offset = nextLine(text, offset)
	}
	for range place.FieldByName("column").Int() {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}
