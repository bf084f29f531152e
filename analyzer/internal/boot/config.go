package boot

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/cloudinit"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// maxFaults keeps one text from flooding the output. Placing each also takes a pass over the text.
const maxFaults = 32

// capped returns the first maxFaults items.
func capped[T any](items []T) []T { return items[:min(len(items), maxFaults)] }

const dropped = "cloud-init drops this whole cloud-config, and the stack completes"

var unknown = ir.Unknown(ir.AnyType.Plain())

// cloudConfigText reads one that is written as text, and returns its value, which is unknown if it cannot be read.
func (r *reader) cloudConfigText(u use, t *traced.Text) ir.Value {
	return collect.Cached(&r.configs, reading{t.Origin(), t.String, u.dash}, func() ir.Value {
		if strings.HasPrefix(t.String, traced.BOM) {
			t = t.Slice(traced.Range{Start: len(traced.BOM), End: len(t.String)})
		}
		document, faults := syntax.Parse(t.File(), syntax.Options{})
		if len(faults) > 0 {
			r.unreadable(u, t, faults[0])
			return unknown
		}
		for _, twice := range capped(document.Duplicates) {
			if kept := rangeOf(twice.Kept); !t.IsSecret(kept) && !t.HasHole(kept) && twice.LostValue.Span.Text() != twice.KeptValue.Span.Text() {
				d := t.Place(kept).Findingf("%q is given twice in this cloud-config", twice.Key).Also(r.Place(twice.Lost).Span, "this one is lost")
				r.report(configRule, u.node, d.Helpf("join the two"))
			}
		}
		config := valueOf(t, document.Root)
		r.checkTop(u, t, config)
		before := len(r.found[configRule]) + len(r.found[leftoverRule])
		if r.cloudConfig(u, config); len(r.found[configRule])+len(r.found[leftoverRule]) == before { // one mistake gives one message
			r.checkLeftovers(u, t)
		}
		return config
	})
}

func rangeOf(s ir.Span) traced.Range { return traced.Range{Start: s.Start, End: s.End} }

// checkTop looks for a document that is no map, or that has been folded into its header.
func (r *reader) checkTop(u use, t *traced.Text, config ir.Value) {
	var d ir.Diagnostic
	switch first := t.Line(0); {
	case config.IsNull() && strings.HasPrefix(t.String, "#cloud-config ") && strings.Contains(t.In(first), ": ") && !t.HasHole(first):
		d = t.Place(t.Word(0)).Findingf("all of this cloud-config is on its first line, which is a comment").Helpf(keepLines)
	case !config.IsNull() && !config.IsHole() && config.Kind() != ir.MapKind:
		d = t.Place(t.Word(config.Origin().Start)).Findingf("a cloud-config must be a map, and this is a %s", config.Kind())
	default:
		return
	}
	d.Effect = dropped
	r.report(configRule, u.node, d)
}

const keepLines = "write the text after |, which keeps its line ends"

func isYAML(text string) bool {
	_, faults := syntax.Parse(ir.NewFile("", text), syntax.Options{})
	return len(faults) == 0
}

func (r *reader) unreadable(u use, t *traced.Text, fault ir.Diagnostic) {
	at := fault.Span.Start
	// cloud-init reads bytes and Python's tags, which Heat does not, and another tool may fill in its own braces.
	if line := t.Line(at); fault.Rule != rulename.Syntax || strings.Contains(t.In(line), "!!") || strings.Contains(t.In(line), "{{") ||
		t.HasHole(line) && startsWithHole(t, line) || mayMend(t, at, false) {
		return
	}
	if paste, found := culprit(t, t.Pastes, isYAML); found {
		help := "put the placeholder in a block after |, or build the data with OS::Heat::CloudConfig, which quotes as needed"
		if t.HasLines(paste.Range) {
			help = "only its first line is indented like the placeholder: build the data with OS::Heat::CloudConfig"
		}
		r.badPaste(u, t, paste, "breaks the YAML of this cloud-config", dropped, help)
		return
	}
	if t.HasHole(t.Line(at)) && isYAML(t.Covered(t.Holes, ' ')) {
		return
	}
	d := t.Place(t.Word(at)).Findingf("this cloud-config is not valid YAML")
	if d.Effect = dropped; !strings.Contains(fault.Message+fault.Help, "Heat") {
		d.Label, d.Help = fault.Message, fault.Help
	}
	r.report(configRule, u.node, d)
}

// valueOf returns what was parsed from a text, with its holes and its secrets.
func valueOf(t *traced.Text, e *ir.Expr) ir.Value {
	if e == nil {
		return ir.Null()
	}
	switch text := e.Scalar.Text(); {
	case e.Kind == ir.ListExpr:
		return ir.List(collect.Map(e.Items, func(item *ir.Expr) ir.Value { return valueOf(t, item) })...).At(e.Span)
	case e.Kind == ir.MapExpr:
		entries, secret := make([]ir.Entry, len(e.Pairs)), false
		for i, pair := range e.Pairs {
			if t.HasHole(rangeOf(pair.KeySpan)) {
				return unknown
			}
			entries[i], secret = ir.Entry{Key: pair.Key, Value: valueOf(t, pair.Value)}, secret || t.IsSecret(rangeOf(pair.KeySpan))
		}
		return ir.Map(entries...).At(e.Span).SecretIf(secret)
	case strings.Contains(text, traced.Filler):
		var parts []ir.Value
		for known := range strings.SplitSeq(text, traced.Filler) {
			parts = append(parts, unknown, ir.String(known))
		}
		parts = collect.Where(parts[1:], func(part ir.Value) bool { return part.IsHole() || part.Truthy() })
		return ir.Concat(parts...).At(e.Span).SecretIf(t.IsSecret(rangeOf(e.Span)))
	}
	return e.Scalar.At(e.Span).SecretIf(t.IsSecret(rangeOf(e.Span)))
}

// cloudConfig reads the value of one, and returns it.
func (r *reader) cloudConfig(u use, config ir.Value) ir.Value {
	faults := cloudinit.Check(config)
	for _, f := range capped(faults) {
		r.report(configRule, u.node, r.describe(config, f))
	}
	r.commands(u, config.Get("bootcmd"))
	r.commands(u, config.Get("runcmd"))
	for _, file := range config.Get("write_files").Items() {
		if content := file.Get("content"); strings.HasPrefix(content.Parts()[0].Text(), "#!") && file.Get("append").IsNull() {
			r.script(use{node: u.node, dash: u.dash}, r.Text(content))
		}
	}
	return config
}

// describe places a fault at its key, or where its value is used.
func (r *reader) describe(config ir.Value, f cloudinit.Fault) ir.Diagnostic {
	last := len(f.Path) - 1
	v, around := inspect.At(config, f.Path), inspect.At(config, f.Path[:last])
	var place traced.Place
	if way := inspect.Way(v); f.OfKey || v.Len() > 0 && around.Kind() == ir.MapKind {
		place = r.Key(around, f.Path[last])
	} else if way != nil {
		place = r.Place(way[len(way)-1])
	}
	place.Span = place.Or(r.Place(config.Origin()).Span)
	d := place.Findingf("%s", f.Message)
	if len(inspect.Way(v)) > 1 && !f.OfKey {
		d = d.Also(v.Origin(), "the value comes from here")
	}
	d.Effect, d.Help = f.Effect, f.Help
	return d
}

// commands reads runcmd or bootcmd, whose strings are the lines of one script for /bin/sh.
func (r *reader) commands(u use, list ir.Value) {
	var lines []ir.Value
	for _, item := range list.Items() {
		switch {
		case item.Kind() == ir.ListKind: // its words are quoted
			lines = append(lines, ir.String(":"))
		case item.Kind() == ir.StringKind || item.IsHole():
			lines = append(lines, item)
		case !item.IsNull():
			return // no script is made
		}
	}
	if lines != nil {
		t := r.Lines(list, lines)
		u.dash = u.dash || isForDebian(t.String)
		r.shell(u, t)
	}
}
