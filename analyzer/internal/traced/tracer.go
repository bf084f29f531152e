package traced

import (
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

// maxTraced bounds the bytes that are gone through for one text. What is beyond it is placed at its function.
const maxTraced = 4 << 20

// A Tracer makes the texts of one graph. It is not safe for concurrent use.
type Tracer struct {
	*userdata.Assembler

	left    int
	data    map[string]*ir.File // what get_file reads, by name
	virtual map[*ir.File]*Text
}

// Text returns that of a string, which may have holes.
func (tr *Tracer) Text(v ir.Value) *Text {
	tr.left = maxTraced
	return tr.text(v, false)
}

// Lines returns the text that has each of the strings on a line.
func (tr *Tracer) Lines(list ir.Value, lines []ir.Value) *Text {
	tr.left = maxTraced
	return tr.joined(list, ir.String("\n"), lines, false)
}

// File returns a text as a file to parse. The tracer follows a span in that file on to where it was written.
func (t *Text) File() *ir.File {
	file := ir.NewFile("", t.String)
	collect.Put(&t.tracer.virtual, file, t)
	return file
}

func (tr *Tracer) builder(v ir.Value) *builder { return &builder{Text: &Text{tracer: tr, value: v}} }

// text is told whether v is a part of something hidden. The values that are pasted into
// that are taken for its secrets, and the template around them is not.
func (tr *Tracer) text(v ir.Value, hidden bool) *Text {
	if tr.left -= v.Inputs().Size(); tr.left < 0 {
		return tr.written(v)
	}
	hidden = hidden || isHidden(v)
	if template, params, ok := function.Replaced(v); ok {
		return tr.replaced(v, tr.text(template, hidden), params, hidden)
	}
	if delimiter, items, ok := function.Joined(v); ok {
		return tr.joined(v, delimiter, items, hidden)
	}
	return tr.written(v)
}

// isHidden reports whether a value is secret as a whole, and not just for having a secret in it.
func isHidden(v ir.Value) bool {
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Parameter != nil && step.Parameter.Hidden {
			return true
		}
	}
	return v.IsSecret() && !v.Inputs().IsSecret()
}

func (tr *Tracer) replaced(v ir.Value, template *Text, params ir.Value, hidden bool) *Text {
	b, done := tr.builder(v), 0
	var values map[string]*Text
	function.Placeholders(template.Covered(template.Holes, 0), params, func(start int, key string) {
		b.add(template, Range{done, start})
		value := params.Get(key)
		text := collect.Cached(&values, key, func() *Text {
			if hidden {
				return tr.written(function.Inserted(value).Secret().At(ir.Span{}))
			}
			return tr.text(function.Inserted(value), false)
		})
		b.paste(text, Mark{Value: value, Key: ir.String(key).SecretIf(params.IsWhollySecret()), template: template, at: start})
		done = start + len(key)
	})
	b.add(template, Range{done, len(template.String)})
	return b.done()
}

func (tr *Tracer) joined(v, delimiter ir.Value, items []ir.Value, hidden bool) *Text {
	b, between := tr.builder(v), tr.text(function.Inserted(delimiter), hidden)
	for i, item := range items {
		if i > 0 {
			b.add(between, between.All())
		}
		if text := tr.text(function.Inserted(item), hidden); item.Kind() == ir.ListKind || item.Kind() == ir.MapKind {
			b.paste(text, Mark{Value: item})
		} else {
			b.add(text, text.All())
		}
	}
	return b.done()
}

// written returns the text of a value that is not taken apart.
func (tr *Tracer) written(v ir.Value) *Text {
	t := &Text{tracer: tr, value: v, String: v.Text()}
	if v.IsHole() {
		var text strings.Builder
		for _, part := range v.Parts() {
			if text.WriteString(part.Text()); part.IsHole() {
				t.Holes = append(t.Holes, Mark{Range: Range{text.Len(), text.Len() + len(Filler)}, Value: part})
				text.WriteString(Filler)
			}
		}
		t.String = text.String()
	}
	if v.IsSecret() && t.String != "" {
		t.secrets = []Mark{{Range: t.All()}}
	}
	if origin := v.Origin(); tr.virtual[origin.File] != nil {
		t.inheritPastes(tr.virtual[origin.File], Range{origin.Start, origin.End})
	}
	return t
}

// inheritPastes is for a scalar that was parsed from another text.
func (t *Text) inheritPastes(outer *Text, scalar Range) {
	done := 0
	for _, m := range outer.pastesIn(scalar) {
		pasted := outer.In(m.Range)
		i := strings.Index(t.String[done:], pasted)
		if i < 0 {
			return // YAML has folded or unquoted it
		}
		if !m.Nests {
			m.Range = Range{done + i, done + i + len(pasted)}
			t.Pastes, done = append(t.Pastes, m), m.End
		}
	}
}
