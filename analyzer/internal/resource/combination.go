package resource

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

//go:embed combination.md
var combinationPage string

var combination = &rule.Rule{
	Name:     "property-combination",
	Summary:  "properties that their type does not accept together, or one without another",
	Severity: ir.Error,
	Page:     combinationPage,
	Run:      findCombinations,
}

// A table gives the checks of each type. They follow the validate methods of Heat
// 19's resource plug-ins, as far as those need no cloud.
type table map[string][]check

// A check returns the fault in a map of properties, if it is certain of one.
type check func(scope) *ir.Diagnostic

var checks = sync.OnceValue(func() table {
	all := table{}
	for _, service := range []table{awsChecks(), heatChecks(), neutronChecks(), balancerChecks(), novaChecks(), otherChecks()} {
		maps.Copy(all, service)
	}
	return all
})

func findCombinations(pass *rule.Pass) {
	release := -1
	if pass.Target != nil {
		release = slices.Index(catalog.Releases(), strings.ToLower(pass.Target.Release))
	}
	for n := range pass.Graph.AllNodes() {
		own := checks()[catalog.Base(n.Type)]
		if own == nil || !property.IsMade(n) || n.Properties.Kind() != ir.MapKind || n.Properties.IsPoisoned() || hasStrayKey(n.Given, n.Schema) {
			continue
		}
		var places []ir.Span
		for _, c := range own {
			if d := c(scope{property.Of(n), release}); d != nil && !slices.Contains(places, d.Span) {
				places = append(places, d.Span)
				if d.Effect = "Heat refuses the stack"; n.Exists != ir.Yes {
					d.Effect += " whenever it has this resource"
				}
				pass.Report(n, *d)
			}
		}
	}
}

// hasStrayKey reports whether a key is not in the schema. That has been reported,
// and it may be the very property that a check would miss.
func hasStrayKey(v ir.Value, t *ir.Type) bool {
	if t == nil {
		return false
	}
	return slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return hasStrayKey(item, t.Elem) }) ||
		t.Fields != nil && slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool {
			field := t.Field(e.Key)
			return field == nil || hasStrayKey(e.Value, field.Type)
		})
}

// A scope is a value in the properties, seen as Heat sees it when it validates
// the stack: before any resource of that stack exists.
type scope struct {
	property.Field
	release int // an index of catalog.Releases, or -1 for any
}

func (s scope) key(name string) scope { return scope{s.Key(name), s.release} }

// lacks reports whether the key is left out, which most are.
func (s scope) lacks(key string) bool { return s.Get(key).IsNull() }

// early says whether the value is still empty at validation, because it comes
// from another resource of its stack.
func (s scope) early() ir.Truth {
	e, exact := s.Written()
	literal := e != nil && (e.Kind == ir.ListExpr || len(e.Pairs) > 1)
	if exact && literal || !exact && (s.IsNull() || s.Trail() == nil) && (literal || e == s.Node.Resource.Properties) {
		return ir.No
	}
	place := s.Place()
	if !exact && e != s.Node.Resource.Properties && !literal {
		place = e.Place()
	}
	for _, edge := range s.Node.Edges {
		empty := edge.Reason == ir.UsesAttribute || edge.Reason == ir.UsesReference && hasLateReference(edge.To)
		switch {
		case !empty || !place.Contains(edge.Span):
		case exact && place == edge.Span && (edge.Reason == ir.UsesAttribute || edge.To.Type != ""):
			return ir.Yes
		case edge.Reason == ir.UsesAttribute || s.Len() == 0 && s.Referent() != "" || edge.To.Type == "":
			return ir.Maybe
		}
	}
	return ir.No
}

// hasLateReference reports whether get_resource may be empty until the node
// exists. For most types it is the resource's name.
func hasLateReference(n *ir.Node) bool {
	return n.Type == "" || strings.HasPrefix(n.Type, "OS::Neutron::") && n.Schema != nil ||
		slices.Contains([]string{"OS::Nova::KeyPair", "OS::Heat::SwiftSignalHandle", "OS::Heat::Stack"}, n.Type)
}

// known reports whether validation sees the value that the graph has.
func (s scope) known() bool { return !s.IsHole() && s.early() == ir.No }

// number returns the value if validation sees a number.
func (s scope) number() (float64, bool) { return s.Float(), s.IsNumber() && s.known() }

// fault returns a finding at the scope.
func (s scope) fault(help, format string, args ...any) *ir.Diagnostic {
	d := s.Findingf(format, args...)
	d.Help = help
	return &d
}

// subject names the scope for a message.
func (s scope) subject() string {
	switch {
	case len(s.Path) == 0:
		return property.Name(s.Node)
	case s.Path[len(s.Path)-1] == s.Label():
		return s.Label()
	}
	return "an entry of " + s.Label()
}
