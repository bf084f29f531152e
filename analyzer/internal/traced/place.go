package traced

import (
	"sort"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// BOM is the byte order mark, which get_file keeps and an editor does not show.
const BOM = "\ufeff"

// A Place is where a part of a text was written.
type Place struct {
	ir.Span
	// Holder is the get_file, or the first line of the scalar, that has the span in it.
	// A comment there can silence a finding, which one in the text itself would change.
	Holder ir.Span
}

// Findingf returns a warning at the place.
func (p Place) Findingf(format string, args ...any) ir.Diagnostic {
	d := ir.Warningf("", p.Span, format, args...)
	if p.Holder.IsValid() && !p.Holder.Contains(p.Span) && !p.Contains(p.Holder) {
		d = d.Also(p.Holder, "in this text")
	}
	return d
}

// Place returns where a range was written, or its start if it was put together.
func (t *Text) Place(r Range) Place {
	if len(t.pieces) == 0 {
		return t.placeInValue(r)
	}
	next := max(1, sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > r.Start }))
	if next < len(t.pieces) {
		r.End = min(r.End, t.pieces[next].start)
	}
	p := t.pieces[next-1]
	place := p.of.Place(Range{r.Start - p.start + p.offset, r.End - p.start + p.offset})
	if pastes := t.pastesIn(Range{p.start, p.start + 1}); !place.IsValid() && len(pastes) > 0 && pastes[0].template != nil {
		return t.Placeholder(pastes[0])
	}
	place.Span = place.Or(t.tracer.Place(t.value.Origin()).Span)
	return place
}

// Placeholder returns where the template of a paste asks for the value.
func (t *Text) Placeholder(paste Mark) Place {
	if paste.template == nil {
		return t.Place(paste.Range)
	}
	return paste.template.Place(Range{paste.at, paste.at + len(paste.Key.Text())})
}

func (t *Text) placeInValue(r Range) Place {
	tr, origin := t.tracer, t.value.Origin()
	if !origin.IsValid() {
		return Place{}
	}
	if outer := tr.virtual[origin.File]; outer != nil {
		return tr.Place(inspect.Within(origin, t.String, r.Start, r.End))
	}
	if t.value.IsSecret() { // a place within it would tell something of it
		return Place{Span: origin}
	}
	if file := tr.fileAt(origin); file != nil && strings.TrimPrefix(t.String, BOM) == file.Text() {
		mark := len(t.String) - len(file.Text())
		return Place{ir.Span{File: file, Start: max(r.Start-mark, 0), End: max(r.End-mark, 0)}, origin}
	}
	if tr.Term(origin) != nil {
		return Place{Span: origin}
	}
	first := origin
	first.End = min(origin.End, origin.File.Line(origin.File.Position(origin.Start).Line).End)
	return Place{inspect.Within(origin, t.String, r.Start, r.End), first}
}

// fileAt returns the file that a get_file reads, or nil if there is none at that place.
func (tr *Tracer) fileAt(call ir.Span) *ir.File {
	ref, isFile := tr.Term(call).(*ir.FileRef)
	if !isFile {
		return nil
	}
	program := tr.Graph.Program
	name := program.Modules[call.File.Name()].Links[ref.Args.Scalar.Text()]
	return collect.Cached(&tr.data, name, func() *ir.File { return ir.NewFile(name, strings.TrimPrefix(program.Data[name], BOM)) })
}

// Place follows a span, which may be in the File of a text, to where it was written.
func (tr *Tracer) Place(span ir.Span) Place {
	if t := tr.virtual[span.File]; t != nil {
		return t.Place(Range{span.Start, span.End})
	}
	return Place{Span: span}
}

// Key returns where a map's key was written. Values keep no such place, so it is
// looked for just before the places that the key's value has passed.
func (tr *Tracer) Key(of ir.Value, key string) Place {
	const reach = 256
	for step := of.Get(key).Trail(); step != nil; step = step.Previous {
		if at := step.Span; at.IsValid() {
			from := max(0, at.Start-len(key)-reach)
			before := at.File.Text()[from:at.Start]
			if i := strings.LastIndex(before, key); i >= 0 && strings.HasPrefix(strings.TrimLeft(before[i+len(key):], `"' `), ":") {
				return tr.Place(ir.Span{File: at.File, Start: from + i, End: from + i + len(key)})
			}
		}
	}
	return tr.Place(of.Origin())
}
