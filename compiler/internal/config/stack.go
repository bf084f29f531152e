package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/form"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// A Stack is an entry under stacks.
type Stack struct {
	Name setup.Text
	Inputs

	Target     setup.Text
	Deployment setup.Deployment
}

func stackForm(backends []string) *form.Form {
	return record("a stack",
		required("template", text(), "the path of the root template"),
		optional("environments", listOf(text()), "the paths of its environment files; a later one wins"),
		optional("parameters", mapOf(&form.Form{}), "values for its parameters, which beat the environments"),
		optional("from_outputs", mapOf(text()), "for a parameter, the output of another stack that sets it, as STACK.OUTPUT"),
		ofHome("cloud", text(), "the entry of clouds.yaml where it runs, whatever the shell has"),
		ofHome("region", text(), "the region where it runs, whatever the shell has"),
		ofHome("backend", oneOf(backends...), "what runs it"),
		optional("target", text(), "the path of the file that describes its cloud"),
		optional("moved", mapOf(text()), "for a resource's old address, its new one"),
		optional("imports", mapOf(text()), "for an address, the id of the cloud's object to take in"),
		optional("ignore_drift", mapOf(listOf(text())), "for an address or a pattern, the properties that others may change"))
}

// ofHome is a key that says where a stack runs. With no value it would leave that to the shell.
func ofHome(key string, f *form.Form, doc string) form.Field {
	return form.Field{Key: key, Form: f, Doc: doc, NotNull: true}
}

func (r *reader) errorf(at ir.Span, help, format string, args ...any) {
	r.findings = append(r.findings, ir.Errorf(rulename.Config, at, format, args...).Helpf("%s", help))
}

func (r *reader) stacks(section *ir.Expr) {
	homes := map[string]setup.Home{}
	for _, pair := range section.Entries() {
		homes[pair.Key] = setup.Home{Backend: r.word(pair.Value.Get("backend")), Cloud: r.word(pair.Value.Get("cloud")), Region: r.word(pair.Value.Get("region"))}
	}
	for _, pair := range section.Entries() {
		if s := r.stack(pair, section, homes); s.Template.Span.IsValid() {
			r.Stacks = append(r.Stacks, s)
		}
	}
	r.findCycles()
}

// word refuses an empty text, which would leave the choice to the shell after all.
func (r *reader) word(e *ir.Expr) string {
	t := textOf(e)
	if e != nil && strings.TrimSpace(t.Value) == "" {
		r.errorf(t.Span, "give it a value, or remove the key", "this value is empty")
	}
	return t.Value
}

func (r *reader) stack(pair ir.Pair, stacks *ir.Expr, homes map[string]setup.Home) Stack {
	entry := pair.Value
	s := Stack{Name: keyOf(pair), Inputs: r.inputs(Inputs{}, entry), Target: r.path(entry.Get("target"))}
	d := &s.Deployment
	d.Home, d.Moves, d.Imports = homes[pair.Key], r.pairs(entry.Get("moved")), r.pairs(entry.Get("imports"))
	for _, p := range r.pairs(entry.Get("from_outputs")) {
		if entry.Get("parameters").Get(p.Key.Value) != nil {
			r.errorf(p.Key.Span, "remove one of the two", "parameter %q is under both parameters and from_outputs", p.Key.Value)
		} else if l, ok := r.link(p, stacks, homes); ok {
			if d.Backend != "" { // that says nothing of where the other stack is
				l.Home.Backend = cmp.Or(l.Home.Backend, r.Backend)
			}
			d.Links = append(d.Links, l)
		}
	}
	for _, p := range entry.Get("ignore_drift").Entries() {
		ignored := setup.IgnoredDrift{Address: keyOf(p)}
		for _, item := range p.Value.OneOrMany() {
			ignored.Properties = append(ignored.Properties, r.word(item))
		}
		if _, err := path.Match(p.Key, ""); err != nil || p.Key == "" {
			r.errorf(p.KeySpan, `write an address such as web/*/port, with \[ or \\ for that character itself`, "%q is not a pattern", p.Key)
		} else if len(ignored.Properties) > 0 {
			d.IgnoreDrift = append(d.IgnoreDrift, ignored)
		}
	}
	return s
}

func keyOf(p ir.Pair) setup.Text { return setup.Text{Value: p.Key, Span: p.KeySpan} }

func (r *reader) pairs(e *ir.Expr) (pairs []setup.Pair) {
	for _, p := range e.Entries() {
		if r.word(p.Value) != "" {
			pairs = append(pairs, setup.Pair{Key: keyOf(p), Value: textOf(p.Value)})
		}
	}
	return pairs
}

// link reads STACK.OUTPUT. Both names may have dots, so the longest stack's name that fits wins.
func (r *reader) link(p setup.Pair, stacks *ir.Expr, homes map[string]setup.Home) (setup.Link, bool) {
	source := p.Value.Value
	for i := strings.LastIndex(source, "."); i > 0; i = strings.LastIndex(source[:i], ".") {
		if home, ok := homes[source[:i]]; ok {
			return setup.Link{Parameter: p.Key, Stack: source[:i], Output: source[i+1:], Span: p.Value.Span, Home: home}, true
		}
	}
	if stack, _, ok := strings.Cut(source, "."); ok {
		d := ir.Errorf(rulename.FromOutputs, p.Value.Span, "there is no stack %q in this file", stack)
		r.findings = append(r.findings, d.Suggest(stack, spelling.Among(stacks.Entries(), stack, func(p ir.Pair) string { return p.Key })))
	} else {
		r.findings = append(r.findings, ir.Errorf(rulename.FromOutputs, p.Value.Span, "%q names no stack's output", source).Helpf("write STACK.OUTPUT"))
	}
	return setup.Link{}, false
}

// findCycles reports each link that closes a cycle. The stacks then have no order.
func (r *reader) findCycles() {
	const onPath, done = 1, 2
	byName, progress := map[string]Stack{}, map[string]int{}
	for _, s := range r.Stacks {
		byName[s.Name.Value] = s
	}
	var way []setup.Link
	var visit func(name string)
	visit = func(name string) {
		progress[name] = onPath
		for _, l := range byName[name].Deployment.Links {
			switch way = append(way, l); progress[l.Stack] {
			case onPath:
				r.findings = append(r.findings, cycle(name, way))
			case 0:
				visit(l.Stack)
			}
			way = way[:len(way)-1]
		}
		progress[name] = done
	}
	for _, s := range r.Stacks {
		if progress[s.Name.Value] == 0 {
			visit(s.Name.Value)
		}
	}
}

// cycle is the error for a way whose last link, which is one of the stack, leads back into it.
func cycle(stack string, way []setup.Link) ir.Diagnostic {
	last, before := way[len(way)-1], way[:len(way)-1]
	if last.Stack == stack {
		return ir.Errorf("cycle", last.Span, "stack %q takes its own output", stack).Helpf("use the value in the template itself")
	}
	d := ir.Errorf("cycle", last.Span, "stacks %q and %q wait for each other's outputs", stack, last.Stack)
	for _, l := range before[slices.IndexFunc(before, func(l setup.Link) bool { return l.Stack == last.Stack })+1:] {
		d = d.Also(l.Span, "this waits for %q", l.Stack)
	}
	return d.Helpf("move what both need into one of them, or into a third stack")
}
