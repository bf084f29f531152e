package resource

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "wrong-reference",
	Summary:  "a property that is given a resource of the wrong kind",
	Severity: ir.Error,
	Run:      findWrongReferences,
})

// A kind is something that a property can name.
type kind struct {
	noun   string
	makers []string // the types whose reference is one, the usual one first
}

// kinds has the values of ir.Type.Identifies as keys.
var kinds = sync.OnceValue(func() map[string]kind {
	all := map[string]kind{}
	for _, t := range types.All() {
		if usual := types.Of(cmp.Or(t.As, t.Name)); t.Kind != "" && t.Like == "" {
			others := types.Where(func(o *trait.Type) bool { return o.As == usual.Name })
			all[t.Kind] = kind{usual.Noun, append([]string{usual.Name}, others...)}
		}
	}
	return all
})

// A naming is a string or a reference in a property that names some kind of thing.
type naming struct {
	property.Field
	identifies string
}

var namings = rule.Fact[[]naming]{Compute: func(pass *rule.Pass) (all []naming) {
	for n := range pass.Graph.Nodes() {
		if property.IsMade(n) {
			all = appendNamings(all, property.Of(n), n.Schema, "")
		}
	}
	return all
}}

func appendNamings(all []naming, f property.Field, t *ir.Type, identifies string) []naming {
	t = cmp.Or(t, ir.AnyType.Plain())
	identifies = cmp.Or(t.Identifies, identifies)
	if identifies != "" && (f.Referent() != "" || f.Text() != "") {
		return append(all, naming{f, identifies})
	}
	if identifies != "" || t.Elem != nil {
		for _, item := range f.Elements() {
			all = appendNamings(all, item, t.Elem, identifies)
		}
	}
	for _, e := range f.Entries() {
		field := t.Field(e.Key)
		if field == nil || !e.Value.IsHole() && !e.Value.Truthy() {
			continue
		}
		if implied := types.ImpliedKind(f.Node.Type, e.Key); implied != "" || field.Type.Identifies != "" || e.Value.Len() > 0 {
			all = appendNamings(all, f.Key(e.Key), field.Type, implied)
		}
	}
	return all
}

func findWrongReferences(pass *rule.Pass) {
	for _, use := range namings.Of(pass) {
		want, listed := kinds()[use.identifies]
		if !listed || use.Referent() == "" {
			continue
		}
		to := pass.Graph.Node(use.Referent())
		if to == nil || to.Schema == nil || slices.Contains(want.makers, schemas.Base(to.Type)) {
			continue
		}
		if to.Provider != nil {
			reportStackARN(pass, use, want, to)
			continue
		}
		d := use.Findingf("%s needs the id of %s, but %s is an %s", use.Label(), phrase.A(want.noun), property.Name(to), to.Type).
			Also(to.Resource.TypeSpan, "its type is declared here").
			Helpf("refer to an %s", want.makers[0])
		d.Effect = "the look-up finds no such " + want.noun + ", and the stack fails"
		property.Report(pass, use.Node, types.HasOwnID(to.Type), d)
	}
}

// reportStackARN reports a provider template that stands for itself, which it
// does only when it has no OS::stack_id.
func reportStackARN(pass *rule.Pass, use naming, want kind, to *ir.Node) {
	d := use.Findingf("%s needs the id of %s, but %s gives the ARN of its nested stack", use.Label(), phrase.A(want.noun), property.Name(to))
	d = guest.OwnMappings(d, to)
	d = d.Also(to.Resource.TypeSpan, "this template has no output OS::stack_id")
	d.Effect = "the look-up finds no such " + want.noun + ", and the stack fails"
	pass.Report(use.Node, d.Helpf("add an output OS::stack_id with the %s's get_resource", want.noun))
}
