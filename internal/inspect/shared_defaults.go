package inspect

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// SharedDefaults returns a function that gives an error, by name, for each optional property of a library
// resource that parameter_defaults sets, under a name that is also a parameter of one of the user's templates.
// Nothing tells whether the entry was meant for both, and to ignore it would change the servers that have it.
func SharedDefaults(program *ir.Program) func(n *ir.Node) map[string]ir.Diagnostic {
	defaults := sync.OnceValue(func() map[string]*ir.Binding { return ir.ByName(program.Environment.Defaults) })
	declared := sync.OnceValue(func() map[string]*ir.Parameter { return usersParameters(program) })
	return func(n *ir.Node) (faults map[string]ir.Diagnostic) {
		if !n.IsLibrary() || n.Child == nil || n.Given.IsHole() {
			return nil
		}
		isSet := func(name string) bool {
			v := n.Child.Parameters.Get(name)
			return v.IsHole() || v.Truthy()
		}
		for _, p := range n.Provider.Parameters {
			b := defaults()[p.Name]
			if _, given := n.Given.Lookup(p.Name); b == nil || given || p.Default == nil || !isSet(p.Name) ||
				library.IsForAll(p.Name) || library.NeedsImage(p.Name, isSet) || declared()[p.Name] == nil {
				continue
			}
			d := ir.Errorf(rulename.SharedDefault, n.Resource.TypeSpan, "parameter_defaults also sets the property %s of this %s", p.Name, library.TypeOf(n.Provider.File.Name())).
				Also(b.NameSpan, "it is set here").Also(declared()[p.Name].NameSpan, "and may be meant only for this parameter")
			collect.Put(&faults, p.Name, d.Helpf("give the resource its own value for %s, or write %[1]s: %s to leave that unset", p.Name, p.Default.Span.Text()))
		}
		return faults
	}
}

// usersParameters has one declaration of each name.
func usersParameters(program *ir.Program) map[string]*ir.Parameter {
	all := map[string]*ir.Parameter{}
	for _, key := range slices.Sorted(maps.Keys(program.Modules)) {
		if m := program.Modules[key]; m != nil && !ir.InLibrary(m.File) {
			maps.Copy(all, ir.ByName(m.Parameters))
		}
	}
	return all
}
