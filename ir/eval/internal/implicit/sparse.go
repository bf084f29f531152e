package implicit

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// maxPairs is the most pairs of resources that one rule compares. Heat's edges
// grow with ports times subnets, so beyond it only resources that have something
// in common are compared. That keeps the edges that the cloud needs, and drops
// those that come only from references comparing equal.
const maxPairs = 250_000

// A tie is something that two resources may have in common.
type tie struct {
	node *ir.Node // that both wait for
	name string   // that both give
	read ir.Span  // the origin of an unknown that both read
}

// candidates returns a function that picks, among targets, those that one of so
// many resources may have to wait for.
func (s stack) candidates(count int, targets []Resource) func(Resource) []Resource {
	if count*len(targets) <= maxPairs {
		return func(Resource) []Resource { return targets }
	}
	index := map[tie][]int{}
	for i, target := range targets {
		for _, t := range s.ties(target) {
			index[t] = append(index[t], i)
		}
	}
	return func(from Resource) []Resource {
		tied := collect.Flat(s.ties(from), func(t tie) []int { return index[t] })
		slices.Sort(tied)
		return collect.Map(slices.Compact(tied), func(i int) Resource { return targets[i] })
	}
}

// ties returns what a resource names, itself and through its ports.
func (s stack) ties(r Resource) []tie {
	ties := ownTies(r)
	for _, port := range s.portsOf(r) {
		ties = append(ties, ownTies(port)...)
	}
	return ties
}

func ownTies(r Resource) []tie {
	var ties []tie
	for _, e := range r.Node.Edges {
		if e.Reason != ir.Implicit {
			ties = append(ties, tie{node: e.To})
		}
	}
	p := r.Properties
	for _, holder := range slices.Concat([]ir.Value{p, p.Get("external_gateway_info")}, p.Get("networks").Items(), p.Get("fixed_ips").Items()) {
		for _, key := range []string{"network", "network_id", "uuid", "floating_network", "floating_network_id", "router", "router_id", "subnet", "subnet_id", "VpcId"} {
			switch v := holder.Get(key); {
			case v.Text() != "":
				ties = append(ties, tie{name: v.Text()})
			case v.Kind() == ir.UnknownKind:
				ties = append(ties, tie{read: v.Origin()})
			}
		}
	}
	return ties
}
