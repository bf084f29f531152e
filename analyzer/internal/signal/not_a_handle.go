package signal

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "not-a-handle",
	Summary:  "a wait condition whose handle is not one that it can use",
	Severity: ir.Error,
	Run:      findFalseHandles,
})

func findFalseHandles(pass *rule.Pass) {
	for condition := range pass.Nodes(guest.Conditions()...) {
		property := guest.HandleProperty(condition)
		v := condition.Properties.Get(property)
		to, attribute := named(pass, condition)
		f := pass.Findingf(condition.Place(property), "wait condition %q cannot use this as its handle", guest.Name(condition))
		f.Effect = "the condition fails as soon as it starts"
		f = f.Helpf("give it get_resource of an %s in the same template", handlesFor(condition)[0])
		switch {
		case to == nil && v.Kind() == ir.StringKind && !guest.IsExternal(condition):
			f.Label = "this is text, not a reference to a handle"
			// Heat matches a name only while the handle is not yet made.
			if guest.Handles.Has(guest.Sibling(pass.Graph, condition, v.Text())) {
				f.Severity, f.Effect = ir.Warning, "the condition does not wait for its handle to be made, and may not find it"
			}
		case to == nil || pass.Target != nil && pass.Target.Types[to.Type] != nil && !guest.Handles.Has(to):
			continue
		case !takes(condition, to):
			f = guest.Also(f, to.Resource.TypeSpan, "%q is of type %s", guest.Name(to), guest.TypeOf(to))
		case !fits(condition, to, attribute):
			f.Label = "this is the handle's " + attribute + ", which is for the sender"
		case to.Stack != condition.Stack:
			f = guest.Also(f, to.Resource.NameSpan, "%q is in another stack, and Heat looks only in the condition's own", guest.Name(to))
		default:
			continue
		}
		pass.Report(condition, guest.Mappings(guest.Trail(f, v, "the value"), to))
	}
}
