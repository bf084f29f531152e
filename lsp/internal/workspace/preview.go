package workspace

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
)

// preview checks each edited file alone, to show the effect of an edit before a
// slow check ends.
//
// Alone, a file has other findings than in its stacks. Showing those would make
// the rest blink. So only the difference between two previews is applied to what
// is on show, and the check that follows has the last word.
func (w *Workspace) preview() {
	var generation uint64
	edited := map[string]*state{}
	w.locked(func() {
		generation = w.generation
		for name := range w.edited {
			if w.slow {
				edited[name] = w.open[name].project
			} else {
				delete(w.previews, name)
			}
		}
	})
	for name, s := range edited {
		u := s.Alone(name)
		if u == nil {
			continue
		}
		u.Assumed = nil // it would double the time, for warnings only
		found := slices.DeleteFunc(analyzer.Check(u, w.options.Check).Diagnostics, func(d ir.Diagnostic) bool {
			return !d.Span.IsValid() || d.Span.File.Name() != name
		})
		w.locked(func() {
			if generation != w.generation {
				return
			}
			before, hasBefore := w.previews[name]
			if !hasBefore { // only an error is sure to hold in the stacks too
				before = slices.DeleteFunc(slices.Clone(found), func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
			}
			if w.checked != generation {
				w.publish(name, amend(w.shown[name], before, found, s.file(name).File))
			}
			w.previews[name] = found
			delete(w.edited, name)
		})
	}
}

// amend returns what is on show, with the findings that came and went between
// two previews, at their places in the new text.
func amend(shown, before, after []ir.Diagnostic, text *ir.File) []ir.Diagnostic {
	type key struct{ rule, message string }
	severities := func(list []ir.Diagnostic) map[key]ir.Severity {
		set := make(map[key]ir.Severity, len(list))
		for _, d := range list {
			set[key{d.Rule, d.Message}] = d.Severity
		}
		return set
	}
	onShow, previewed, found := severities(shown), severities(before), severities(after)
	var amended []ir.Diagnostic
	for _, d := range after {
		_, isOld := previewed[key{d.Rule, d.Message}]
		if severity, isShown := onShow[key{d.Rule, d.Message}]; isShown {
			d.Severity = severity
		} else if isOld {
			continue // the stacks do not have it
		}
		amended = append(amended, d)
	}
	var edit change
	for _, d := range shown {
		_, isOld := previewed[key{d.Rule, d.Message}]
		if _, isNew := found[key{d.Rule, d.Message}]; isOld || isNew {
			continue
		}
		if edit.from != d.Span.File {
			edit = changeBetween(d.Span.File, text)
		}
		d.Span, d.Edits = ir.Span{File: text, Start: edit.shift(d.Span.Start), End: edit.shift(d.Span.End)}, nil
		amended = append(amended, d)
	}
	return ir.Merge(amended)
}

// A change replaces the bytes from start to end by those from start to newEnd.
type change struct {
	from               *ir.File
	start, end, newEnd int
}

func changeBetween(from, to *ir.File) change {
	a, b := from.Text(), to.Text()
	c := change{from: from, end: len(a), newEnd: len(b)}
	for c.start < min(len(a), len(b)) && a[c.start] == b[c.start] {
		c.start++
	}
	for c.start < min(c.end, c.newEnd) && a[c.end-1] == b[c.newEnd-1] {
		c.end, c.newEnd = c.end-1, c.newEnd-1
	}
	return c
}

func (c change) shift(offset int) int {
	if offset >= c.end {
		return offset - c.end + c.newEnd
	}
	return min(offset, c.newEnd)
}
