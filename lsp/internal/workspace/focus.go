package workspace

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// A focus is the names of the declarations that a preview evaluates. It makes the
// cost of a preview that of the edit, and not that of the file.
type focus map[string]bool

// focusBetween has what differs between two versions of a template, what uses a name
// that came or went, and all that those name.
func focusBetween(old, now *ir.Module) focus {
	before, after := declarations(old), declarations(now)
	var edited []*ir.Declaration
	cameOrWent := focus{}
	for _, sides := range [][2]map[entry]*ir.Declaration{{before, after}, {after, before}} {
		for key, d := range sides[0] {
			other, isInBoth := sides[1][key]
			if !isInBoth {
				cameOrWent[d.Name] = true
			}
			if !isInBoth || d.Body.Place().Text() != other.Body.Place().Text() {
				edited = append(edited, d)
			}
		}
	}
	if len(cameOrWent) > 0 {
		for _, d := range after {
			if slices.ContainsFunc(wordsOf(d), func(word string) bool { return cameOrWent[word] }) {
				edited = append(edited, d)
			}
		}
	}
	f := focus{}
	for _, d := range edited {
		f[d.Name] = true
		for _, word := range wordsOf(d) {
			if _, isResource := after[entry{"resources", word}]; isResource {
				f[word] = true
			}
		}
	}
	return f
}

type entry struct{ section, name string }

func declarations(m *ir.Module) map[entry]*ir.Declaration {
	all := make(map[entry]*ir.Declaration, len(m.Parameters)+len(m.Conditions)+len(m.Resources)+len(m.Outputs))
	for _, d := range m.Parameters {
		all[entry{"parameters", d.Name}] = &d.Declaration
	}
	for _, d := range m.Conditions {
		all[entry{"conditions", d.Name}] = &d.Declaration
	}
	for _, d := range m.Resources {
		all[entry{"resources", d.Name}] = &d.Declaration
	}
	for _, d := range m.Outputs {
		all[entry{"outputs", d.Name}] = &d.Declaration
	}
	return all
}

// wordsOf returns the strings in a declaration, any of which may be a name.
func wordsOf(d *ir.Declaration) (words []string) {
	d.Body.Walk(func(e *ir.Expr) bool {
		if text, isText := e.Text(); isText {
			words = append(words, text)
		}
		return true
	})
	return words
}

// narrow returns a unit without the outputs that are out of focus. Such resources
// lose their type, like faulty ones, on whose values nothing reports.
func (f focus) narrow(u *check.Unit) *check.Unit {
	narrowed, program, root := *u, *u.Program, *u.Program.Root
	root.Outputs = slices.DeleteFunc(slices.Clone(root.Outputs), func(o *ir.Output) bool { return !f[o.Name] })
	root.Resources = slices.Clone(root.Resources)
	for i, r := range root.Resources {
		if !f[r.Name] {
			root.Resources[i] = &ir.Resource{Declaration: r.Declaration, Position: i}
		}
	}
	program.Root, program.Modules = &root, maps.Clone(program.Modules)
	program.Modules[u.Path] = &root
	narrowed.Program = &program
	return &narrowed
}

// isOfAbsence is true of a finding that holds only if something is nowhere in a
// template: a use, a server, a deployment, or another sender of a signal. Under a
// focus, it may only be out of sight.
func isOfAbsence(d ir.Diagnostic) bool {
	switch d.Rule {
	case rulename.HostedOn, rulename.SignalCount, rulename.SignalDeadlock, rulename.SignalNeverSent, rulename.UserDataIgnored,
		rulename.UnusedDefault, rulename.UnusedParameter, rulename.UnusedSuppression:
		return true
	}
	return false
}
