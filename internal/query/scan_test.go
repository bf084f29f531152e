package query_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/query"
	"github.com/hotc-project/hotc/ir"
)

// fleet returns a stack of servers and networks. The servers' metadata take turns.
func fleet(t *testing.T, count int, metadata ...string) *ir.Graph {
	var text strings.Builder
	text.WriteString("heat_template_version: 2021-04-16\nparameters:\n  open: {type: string}\n  hidden: {type: string, hidden: true, default: a}\nresources:\n")
	for i := range count {
		fmt.Fprintf(&text, "  s%d: {type: OS::Nova::Server, metadata: %s, properties: {name: n%d, image: i, flavor: f%d}}\n", i, metadata[i%len(metadata)], i/2, i%2)
		fmt.Fprintf(&text, "  n%d: {type: OS::Neutron::Net}\n", i)
	}
	return instantiate(t, text.String())
}

var scans = []string{
	`resources.filter(r, r.kind == resource.kind).size() <= 2`,
	`resources.filter(r, r.name == resource.name).size() == 1`,
	`resources.exists_one(r, resource.address == r.address)`,
	`resources.filter(r, r.kind == resource.kind && r.properties.name == properties.name).size() == 1`,
	`resources.all(r, r.address == resource.address || r.kind != 'OS::Nova::Server' || r.properties.name != properties.name)`,
	`!resources.exists(r, dyn(r) != resource && !(r.properties.name != properties.name))`,
	`resources.exists(r, r.properties.flavor == resource.name)`,
	`resources.exists(r, r.kind == resource.kind && r.name != resource.name)`,
	`resources.filter(r, r.kind == resource.kind).exists(r, r.name == properties.name)`,
	`resources.filter(r, r.kind == 'OS::Neutron::Net').map(r, r.name).exists(name, name == properties.name)`,
	`properties.name in resources.map(r, r.name)`,
	`resource.name != 's3' && resources.exists(r, r.kind == 'x') || resource.properties.flavor.endsWith('0')`,
	`[resource].all(own, resources.exists(r, r.name == own.properties.name))`,
	`resources.all(a, resources.filter(b, b.name == a.name).size() == 1)`,
	`resources.all(r, r.name == resource.name || !has(r.metadata.k) || r.metadata.k != resource.metadata.k)`,
	`resources.exists(r, r.metadata.k == resource.metadata.k && r.name == properties.name)`,
	`resources.exists(r, r.metadata.k == resource.metadata.k)`,
	`resources.all(r, r.name != resource.name || r.metadata.k)`,
	`resources.filter(r, r.metadata.k && r.name == resource.name).size() == 0`,
	`resources.size() > 0 && has(resource.metadata.k)`,
	`resources.size() > 0 && resource.metadata.k[0] == 'b'`,
	`resources.size() > 0 && resource.metadata['k'] == 'a'`,
	`resources.filter(resource, resource.name == properties.name).size() == 1`,
}

func eachServer(graph *ir.Graph, do func(*ir.Node)) {
	for n := range graph.Nodes() {
		if n.Type == "OS::Nova::Server" {
			do(n)
		}
	}
}

func TestAScopeGivesTheAnswersOfAPlainLoop(t *testing.T) {
	known := []string{"{}", "{k: a}", "{k: a, other: 1}", "{k: b}", "{k: null}", "{k: [a]}", "{k: 1}", "{k: 1.0}", "{k: {get_param: hidden}}"}
	for _, metadata := range [][]string{known, append(known, "{k: {get_param: open}}"), {"{k: {get_param: open}}"}, {"{k: a}"}} {
		graph := fleet(t, 22, metadata...)
		for _, expression := range scans {
			q, _ := query.Compile(expression, ir.Span{}, server())
			plain, _ := query.Compile(strings.ReplaceAll(expression, "resources", "(resources + [])"), ir.Span{}, server()) // which is not indexed
			scope := query.NewScope(graph.Root)
			eachServer(graph, func(n *ir.Node) {
				got, alone, want := q.Ask(n, scope), q.Ask(n, query.NewScope(graph.Root)), plain.Ask(n, query.NewScope(graph.Root))
				// A plain loop doubts a failure once it has met a hole, even in an item that has no effect.
				isSurer := want.Truth == ir.Maybe && got.Err != nil
				if !isSurer && (got.Truth != want.Truth || (got.Err == nil) != (want.Err == nil)) {
					t.Errorf("%s of %s, with %v: got %v, want %v", expression, n.Address, metadata, got, want)
				}
				if got.Cost = alone.Cost; fmt.Sprint(got) != fmt.Sprint(alone) || got.Value.Origin() != alone.Value.Origin() {
					t.Errorf("%s of %s: got %v after others, and %v alone", expression, n.Address, got, alone)
				}
			})
		}
	}
}

func TestLoopsOverResourcesTakeLinearSteps(t *testing.T) {
	for _, metadata := range []string{"{k: a}", "{k: {get_param: open}}"} {
		small, large := fleet(t, 30, metadata), fleet(t, 300, metadata)
		for _, expression := range scans {
			q, _ := query.Compile(expression, ir.Span{}, server())
			steps := func(graph *ir.Graph) (sum uint64) {
				scope := query.NewScope(graph.Root)
				eachServer(graph, func(n *ir.Node) { sum += q.Ask(n, scope).Cost })
				return sum
			}
			if tenth, whole := steps(small), steps(large); whole > 12*tenth {
				t.Errorf("%s, with %s, takes %d steps, and %d for a tenth", expression, metadata, whole, tenth)
			}
		}
	}
}
