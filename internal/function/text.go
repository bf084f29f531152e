package function

import (
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A builder puts a string together from known text and holes. It copies no text
// once it is full, so a result that is too large is never allocated.
type builder struct {
	parts        []ir.Value
	run          []string // the known text since the last hole
	runSecret    bool
	size, pieces int
}

// add appends strings, or holes that stand for strings.
func (b *builder) add(values ...ir.Value) {
	for _, v := range values {
		if b.full() {
			return
		}
		if !v.IsHole() {
			b.write(v.Text(), v.IsSecret())
			continue
		}
		for _, part := range v.Parts() {
			b.addPart(part.SecretIf(v.IsSecret()))
		}
	}
}

func (b *builder) addPart(part ir.Value) {
	if !part.IsHole() {
		b.write(part.Text(), part.IsSecret())
		return
	}
	b.flush()
	b.pieces++
	b.parts = append(b.parts, part)
}

func (b *builder) write(text string, secret bool) {
	b.runSecret = b.runSecret || secret
	if text != "" {
		b.size += len(text)
		b.run = append(b.run, text)
	}
}

func (b *builder) full() bool { return b.size > maxSize || b.pieces > maxItems }

func (b *builder) flush() {
	if len(b.run) > 0 && !b.full() {
		b.parts = append(b.parts, ir.String(strings.Join(b.run, "")).SecretIf(b.runSecret))
		b.run, b.runSecret = b.run[:0], false
	}
}

// result returns the string, as the result of the call that a belongs to.
func (b *builder) result(a arg) (ir.Value, *Fault) {
	if b.full() {
		return fail(a.tooLarge())
	}
	b.flush()
	if len(b.parts) == 1 && b.parts[0].Kind() != ir.UnknownKind {
		return b.parts[0].SecretIf(b.runSecret), nil // a lone reference stays one
	}
	return ir.Concat(b.parts...).SecretIf(b.runSecret), nil
}

// Inserted returns the text that Heat puts into a string for v: nothing for
// null, JSON with sorted keys for a list or a map, and Python's str for the rest.
func Inserted(v ir.Value) ir.Value {
	switch {
	case shapesOf(v) == aString:
		return v
	case !v.IsKnown():
		return inspect.AsText(v)
	case v.IsNull():
		return ir.String("").Like(v)
	case mayBe(v, aList|aMap):
		return ir.String(v.Sorted().PythonJSON()).Like(v)
	}
	return ir.String(v.PythonText()).Like(v)
}
