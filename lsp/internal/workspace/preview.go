package workspace

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A previewer checks what was edited of each file, alone, to show the effect of an
// edit before a slow check ends.
//
// Alone, a file has other findings than in its stacks. Showing those would make
// the rest blink. So only the difference between two previews is applied to what
// is on show, and the check that follows has the last word.
//
// Between previews, it prepares what completion will need.
type previewer struct {
	*Workspace
	last   map[string]preview // by buffer
	warmed *schemas.Catalog
}

// A preview is one version of a buffer, with its findings under a focus.
type preview struct {
	version int32
	text    *ir.File
	unit    *check.Unit

	isChecked bool
	focus     focus // nil for the whole file
	found     []ir.Diagnostic
}

func (p *previewer) run(g *generation) {
	maps.DeleteFunc(p.last, func(name string, _ preview) bool { return !p.isSlow.Load() || g.version(name) == nil })
	if p.isSlow.Load() {
		for _, name := range p.published.edited(g) {
			p.guard(func() { p.show(g, name) })
		}
	}
	views := p.views(g)
	if !g.reaches(g.checked) {
		return
	}
	if p.isSlow.Load() {
		p.keepUp(g)
	}
	for _, v := range views {
		p.warm(g, v.Catalog)
	}
}

// views renews the buffers' drafts, and returns the views of Heat's files.
func (p *previewer) views(g *generation) (views []View) {
	for name := range g.versions {
		if g.isStale() {
			return nil
		}
		if v := p.View(name); v.Self.Role != input.Other {
			views = append(views, v)
		}
	}
	return views
}

// warm has a catalog decode its types while the editor is idle, and not in the first
// completion that lists them.
func (p *previewer) warm(g *generation, c *schemas.Catalog) {
	if c == p.warmed {
		return
	}
	for _, name := range c.Names() {
		if c.Type(name); g.isStale() {
			return
		}
	}
	p.warmed = c
}

// keepUp keeps the versions that the next edit will be compared with.
func (p *previewer) keepUp(g *generation) {
	for name, version := range g.versions {
		if last, isKept := p.last[name]; isKept && last.version == version {
			continue
		}
		if now, isMade := p.alone(g, name); isMade {
			p.last[name] = now
		}
	}
}

func (p *previewer) show(g *generation, name string) {
	now, isMade := p.alone(g, name)
	if !isMade {
		return
	}
	before, isKept := p.last[name]
	var f focus
	if isKept && before.unit.Kind == check.Template && now.unit.Kind == check.Template {
		f = focusBetween(before.unit.Program.Root, now.unit.Program.Root)
	}
	now = p.checked(g, now, f)
	if isKept {
		before = p.checked(g, before, f)
	} else { // only an error is sure to hold in the stacks too
		before.found = slices.DeleteFunc(slices.Clone(now.found), func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
	}
	if p.published.amend(g, name, func(shown []ir.Diagnostic) []ir.Diagnostic { return amend(shown, before.found, now.found, now.text) }) {
		p.last[name] = now
	}
}

// checked returns a preview with its findings.
func (p *previewer) checked(g *generation, v preview, f focus) preview {
	if v.isChecked && (v.focus == nil) == (f == nil) && maps.Equal(v.focus, f) {
		return v
	}
	u, options := v.unit, p.options.Check
	if f != nil {
		u, options.Extra = f.narrow(u), nil // an embedder's rule may count on seeing everything
	}
	v.isChecked, v.focus = true, f
	v.found = slices.DeleteFunc(g.check(u, options).Diagnostics, func(d ir.Diagnostic) bool {
		return d.Span.File != v.text || f != nil && isOfAbsence(d)
	})
	return v
}

// alone makes no preview of a file that is none of Heat's, or once the generation has ended.
func (p *previewer) alone(g *generation, name string) (_ preview, isMade bool) {
	if g.isStale() {
		return preview{}, false
	}
	var s *state
	var text *ir.File
	p.projects.use(func(*generation) {
		s = p.projects.of(name)
		text = s.file(name).File
	})
	if text == nil || g.isStale() {
		return preview{}, false
	}
	u := s.Alone(name)
	if u == nil {
		return preview{}, false
	}
	u.Assumed = nil // it would double the time, for warnings only
	return preview{version: g.versions[name], text: text, unit: u}, !g.isStale()
}

// amend returns what is on show, with the findings that came and went between
// two previews, at their places in the new text.
func amend(shown, before, after []ir.Diagnostic, text *ir.File) []ir.Diagnostic {
	type key struct {
		rule, message string
		line          int
	}
	keyOf := func(d ir.Diagnostic) key { return key{d.Rule, d.Message, text.Position(d.Span.Start).Line} }
	severities := func(list []ir.Diagnostic) map[key]ir.Severity {
		set := make(map[key]ir.Severity, len(list))
		for _, d := range list {
			set[keyOf(d)] = d.Severity
		}
		return set
	}
	shown = moved(shown, text)
	onShow, previewed, found := severities(shown), severities(moved(before, text)), severities(after)
	var amended []ir.Diagnostic
	for _, d := range after {
		_, isOld := previewed[keyOf(d)]
		if severity, isShown := onShow[keyOf(d)]; isShown {
			d.Severity = severity
		} else if isOld {
			continue // the stacks do not have it
		}
		amended = append(amended, d)
	}
	for _, d := range shown {
		_, isOld := previewed[keyOf(d)]
		if _, isNew := found[keyOf(d)]; !isOld && !isNew {
			amended = append(amended, d)
		}
	}
	return ir.Merge(amended)
}

// moved returns diagnostics of earlier texts at their places in a new one.
func moved(list []ir.Diagnostic, text *ir.File) []ir.Diagnostic {
	list = slices.Clone(list)
	var e inspect.Edit
	for i, d := range list {
		if e.From != d.Span.File {
			e = inspect.EditBetween(d.Span.File, text)
		}
		list[i].Span, _ = e.Move(d.Span)
		list[i].Edits = nil
	}
	return list
}
