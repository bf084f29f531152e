package answers

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// Check finds the answers that nothing in a stack would ask for. With one of
// them, a test would pass without testing what it was meant to.
func (a File) Check(graph *ir.Graph) []ir.Diagnostic {
	deployments, faults := a.deployments.find(graph, "deployment", trait.Deployment)
	for i, entry := range a.deployments.entries {
		faults = append(faults, entry.checkOutputs(graph, deployments[i])...)
	}
	_, more := a.signals.find(graph, "wait condition", trait.Condition)
	return append(faults, more...)
}

// find returns the nodes that each entry is for, those under a false condition too.
func (s section) find(graph *ir.Graph, what string, part trait.Part) (nodes [][]*ir.Node, faults []ir.Diagnostic) {
	if s.entries == nil {
		return nil, nil
	}
	nodes = make([][]*ir.Node, len(s.entries))
	var addresses []ir.Address
	unexpanded := map[ir.Address]bool{} // the groups whose members are not known
	for n := range graph.AllNodes() {
		if n.Child != nil && n.Child.Symbolic {
			unexpanded[n.Address] = true
		}
		if types.Of(n.Type).Part == part {
			addresses = append(addresses, n.Address)
			for _, i := range s.covering(n.Address) {
				nodes[i] = append(nodes[i], n)
			}
		}
	}
	for i, a := range s.entries {
		group := a.pattern.Parent()
		for group != "" && !unexpanded[group] {
			group = group.Parent()
		}
		if nodes[i] == nil && group == "" {
			d := ir.Errorf(Rule, a.at, "the stack has no %s at %q", what, a.pattern).Helpf("write an address as hotc preview shows it")
			faults = append(faults, d.Suggest(string(a.pattern), spelling.Among(addresses, string(a.pattern), spelling.Itself)))
		}
	}
	return nodes, faults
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
	declared = collect.Union(declared, nil)
	for _, e := range a.body.OneOrMany() {
		outputs := e.Get("outputs")
		if outputs == nil || len(deployments) == 0 {
			continue
		}
		for _, pair := range outputs.Pairs {
			if _, found := slices.BinarySearch(declared, pair.Key); !found {
				d := ir.Errorf(Rule, pair.KeySpan, "the config of %q declares no output %q", a.pattern, pair.Key)
				faults = append(faults, d.Helpf("add it to the config's outputs, or take it out here").Suggest(pair.Key, spelling.Among(declared, pair.Key, spelling.Itself)))
			}
		}
	}
	return faults
}
