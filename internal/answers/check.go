package answers

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Check finds the answers that nothing in a stack would ask for. With one of
// them, a test would pass without testing what it was meant to.
func (a File) Check(graph *ir.Graph) (faults []ir.Diagnostic) {
	for _, entry := range a.deployments {
		nodes, fault := entry.find(graph, "deployment", trait.Deployment)
		faults = slices.Concat(faults, fault, entry.checkOutputs(graph, nodes))
	}
	for _, entry := range a.signals {
		_, fault := entry.find(graph, "wait condition", trait.Condition)
		faults = append(faults, fault...)
	}
	return faults
}

// find returns the nodes that an entry is for, those under a false condition too.
func (a answer) find(graph *ir.Graph, what string, part trait.Part) (nodes []*ir.Node, faults []ir.Diagnostic) {
	var others []string
	unexpanded := false // it may be for a member of a group whose members are not known
	for n := range graph.AllNodes() {
		unexpanded = unexpanded || n.Child != nil && n.Child.Symbolic && strings.HasPrefix(string(a.pattern), string(n.Address)+"/")
		switch {
		case types.Of(n.Type).Part != part:
		case a.pattern.Covers(n.Address):
			nodes = append(nodes, n)
		default:
			others = append(others, string(n.Address))
		}
	}
	if len(nodes) > 0 || unexpanded {
		return nodes, nil
	}
	d := ir.Errorf(Rule, a.at, "the stack has no %s at %q", what, a.pattern).Helpf("write an address as hotc preview shows it")
	return nil, []ir.Diagnostic{d.Suggest(string(a.pattern), others)}
}

// checkOutputs finds the outputs that none of the deployments' configs declares.
func (a answer) checkOutputs(graph *ir.Graph, deployments []*ir.Node) (faults []ir.Diagnostic) {
	var declared []string
	for _, n := range deployments {
		id := n.Properties.Get("config")
		if id.Kind() != ir.ReferenceKind || graph.Node(id.Referent()) == nil {
			return nil
		}
		config := graph.Node(id.Referent())
		if config.Type == "" || !config.Properties.Get("outputs").IsKnown() {
			return nil
		}
		for _, output := range config.Properties.Get("outputs").Items() {
			declared = append(declared, output.Get("name").Text())
		}
	}
	for _, e := range a.body.OneOrMany() {
		outputs := e.Get("outputs")
		if outputs == nil || len(deployments) == 0 {
			continue
		}
		for _, pair := range outputs.Pairs {
			if !slices.Contains(declared, pair.Key) {
				d := ir.Errorf(Rule, pair.KeySpan, "the config of %q declares no output %q", a.pattern, pair.Key)
				faults = append(faults, d.Helpf("add it to the config's outputs, or take it out here").Suggest(pair.Key, declared))
			}
		}
	}
	return faults
}
