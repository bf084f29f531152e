package eval

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A node is an ir.Node under evaluation. It is declared (decide, resolveType),
// then linked, then resolved.
type node struct {
	*ir.Node
	stack  *Stack
	kind   *schemas.ResourceType // nil for a provider template, and when opaque
	child  *Stack
	always *ir.Guard // when it exists, for any values of the parameters
	early  *early    // nil if that pass is left out, and once the node is computed

	template *ir.Module // of an OS::Heat::Stack, if its text is known

	member                     bool // of a group: its properties are given, not written
	external, sorted, resolved bool
	rank                       int32 // see byRank

	// With a Memory:
	isSame                 bool // see isAsWritten
	isCompared, isAsBefore bool // see answersAsBefore
	linked, computed       *trace
}

// early is the outcome of the placeholder pass.
type early struct {
	properties ir.Value
	faults     []ir.Diagnostic
	final      bool // no resource is read and nothing is left to check, so the value stands
}

func (n *node) name() string { return n.Resource.Name }

func (n *node) traits() *trait.Type { return types.Of(n.Type) }

// opaque reports whether nothing is known of the node's type.
func (n *node) opaque() bool { return n.kind == nil && (n.Provider == nil || n.Provider.Broken) }

// takenFor returns the type that Heat's implicit dependencies take the node for.
func (n *node) takenFor() string {
	if n.Provider != nil && len(n.Mappings) > 0 {
		return n.Mappings[len(n.Mappings)-1].Name
	}
	return n.Type
}

// decide evaluates the node's condition.
func (n *node) decide() {
	if n.Resource.Condition != nil {
		n.Guard, n.always = n.stack.frame(n.Address, actual, function.Evaluated).decide(n.Resource.Condition)
		n.Exists = min(n.Exists, n.Guard.Truth())
	}
}

// frame returns the context for the node's own expressions.
func (n *node) frame(m mode) frame {
	f := n.stack.frame(n.Address, m, function.Evaluated)
	f.always = n.always
	switch {
	case n.Guard.Truth() == ir.No:
		f.mode, f.reach = noValues, function.Parsed
	case n.member && n.Exists != ir.Yes:
		f.reach = function.Ignored
	case n.external:
		f.guard, f.reach = n.Guard, function.Parsed
	case n.kind != nil && n.kind.Placeholder:
		f.guard, f.reach = n.Guard, function.Linked
	default:
		f.guard = n.Guard
	}
	return f
}

// link evaluates the node with placeholders, which gives its edges.
func (n *node) link() {
	if e := n.Resource.ExternalID; e != nil {
		id := n.frame(placeholders)
		if n.ExternalID = id.value(e); !n.ExternalID.IsHole() && !n.ExternalID.Truthy() {
			n.ExternalID = ir.Null()
		}
		n.external = !n.ExternalID.IsNull()
	}
	if n.Resource.DependsOn != nil {
		n.linkDependsOn(n.frame(placeholders))
	}
	if n.isSame = n.isAsWritten(); n.Guard.Truth() != ir.No && !n.resumeLink() {
		n.linked = n.stack.run.traced(n.linkValues)
	}
}

func (n *node) linkValues() {
	f := n.frame(placeholders)
	defer n.stack.release(f)
	f.unit.quiet = true
	n.early = &early{properties: f.value(n.Resource.Properties)}
	f.value(n.Resource.Metadata)
	n.early.faults, n.Omissions = f.unit.faults, f.unit.omissions
	n.early.final = !f.unit.sawNode && len(f.unit.faults) == 0 && !n.stack.first
	switch {
	case n.external:
	case n.Edges == nil:
		n.Edges = f.unit.edges
	default:
		n.Edges = append(n.Edges, f.unit.edges...)
	}
	if n.early.final || len(n.early.faults) > 0 || n.Resource.ExternalID != nil { // computing the node goes on from here
		n.stack.run.trace.spoil()
	}
}

func (n *node) linkDependsOn(f frame) {
	s := n.stack
	if n.external && len(n.Resource.DependsOn) > 0 {
		d := ir.Errorf(ruleDefinition, n.Resource.DependsOn[0].Span, "a resource with an external_id cannot have depends_on")
		if n.ExternalID.IsHole() || n.Guard.Truth() == ir.No { // an unknown id may turn out empty
			d = d.AtMost(ir.Warning)
		}
		f.fail(function.Parsed, d.Also(n.Resource.ExternalID.Span, "it exists already, so it waits for nothing"))
		return
	}
	for _, e := range n.Resource.DependsOn {
		name, _ := e.Text()
		switch to := s.named(name); {
		case to == nil && !s.module.isIncomplete():
			f.fail(function.Linked, s.unknownResource(e.Scalar, e.Span))
		case to != nil && to.Guard.Truth() != ir.No && n.Guard.Truth() != ir.No:
			n.Edges = append(n.Edges, ir.Edge{To: to.Node, Reason: ir.DependsOn, Span: e.Span})
		}
	}
}

// resolve computes the node's values, checks them and expands what is nested.
func (n *node) resolve() {
	if n.compute() {
		n.expand()
	}
}

// compute reports whether the node is yet to be expanded.
func (n *node) compute() bool {
	if n.resolved || n.stack.run.budget.spent {
		return false
	}
	if n.Exists == ir.No && !n.member && (!n.stack.first || n.stack.inLibrary()) { // nothing in it depends on this stack's values
		n.resolved = true
		return false
	}
	switch {
	case n.linked == nil && n.Guard.Truth() != ir.No, // the values depend on the link, or are a member's
		n.traits().Heat.Template != "": // expanding it changes them
		n.computeValues()
	case !n.resumeValues():
		n.computed = n.stack.run.traced(n.computeValues)
	}
	n.resolved = true
	return !n.external
}

func (n *node) computeValues() {
	f := n.frame(actual)
	defer n.stack.release(f)
	if !n.member {
		n.evaluate(f)
	}
	n.hideWritten()
	n.readTemplate()
	n.conform(f)
}

// nests reports whether the node's type makes a nested stack.
func (n *node) nests() bool {
	traits := n.traits()
	return n.Provider != nil || traits.Group != nil || traits.Heat.Template != ""
}

func (n *node) expand() {
	switch {
	case n.Provider != nil:
		n.expandProvider(n.frame(actual))
	case n.isGroup():
		n.expandGroup(n.frame(actual))
	case n.template != nil:
		n.expandTemplate(n.frame(actual))
	}
	n.hideUnexpanded()
}

func (n *node) evaluate(f frame) {
	r := n.Resource
	for _, d := range r.Faults {
		f.fail(function.Linked, d)
	}
	if n.early != nil && n.early.final {
		n.Given = n.early.properties
	} else {
		n.Given = f.value(r.Properties)
	}
	if n.Given.IsNull() {
		n.Given = ir.Map()
	}
	n.Metadata = f.value(r.Metadata)
	n.reportEarlyFaults(f)
	n.UpdatePolicy = f.value(r.UpdatePolicy)
	n.evaluateDeletionPolicy(f)
	if n.external {
		n.DeletionPolicy = "Retain"
	}
	n.early = nil
}

// reportEarlyFaults reports what fails only because resources do not exist yet.
func (n *node) reportEarlyFaults(f frame) {
	if n.early == nil || f.reach != function.Evaluated || len(f.unit.faults) > 0 || n.Given.IsPoisoned() {
		return
	}
	for _, d := range n.early.faults {
		d.Rule, d.Related = ruleTooEarly, nil
		d.Message = "before any resource exists: " + d.Message
		d.Effect = "Heat evaluates this while get_attr is still null, and refuses the stack"
		f.fail(function.Evaluated, d.Helpf("make it work on null, for instance with coalesce in YAQL, or move it to a nested template"))
	}
}

func (n *node) evaluateDeletionPolicy(f frame) {
	e := n.Resource.DeletionPolicy
	v := f.value(e)
	if v.IsNull() || v.IsHole() {
		return
	}
	allowed := n.stack.module.version.DeletionPolicies
	if !slices.Contains(allowed, v.Text()) {
		d := ir.Errorf(ruleDefinition, e.Span, "%s is not a deletion policy of this template version", v)
		f.fail(function.Parsed, suggest(d.Helpf("use %s", phrase.List(allowed)), v, allowed))
		return
	}
	n.DeletionPolicy = strings.ToUpper(v.Text()[:1]) + v.Text()[1:]
	if n.DeletionPolicy == "Snapshot" && !n.opaque() && (n.kind == nil || !n.kind.SnapshotPolicy) {
		d := ir.Errorf(ruleDefinition, e.Span, "%s cannot be deleted with a snapshot", n.Resource.Type)
		f.fail(function.Validated, d.Helpf("use Delete or Retain"))
	}
}
