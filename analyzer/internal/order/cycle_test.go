package order

import (
	"flag"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// nodes returns a stack of n nodes, named by number, with no edges.
func nodes(n int) *ir.Stack {
	stack, file := &ir.Stack{}, ir.NewFile("main.yaml", "")
	for i := range n {
		resource := &ir.Resource{Declaration: ir.Declaration{NameSpan: ir.Span{File: file}}, Position: i}
		stack.Nodes = append(stack.Nodes, &ir.Node{
			Address: ir.Address(strconv.Itoa(i)), Stack: stack, Resource: resource, Exists: ir.Yes,
		})
	}
	return stack
}

func join(stack *ir.Stack, from, to int, guard *ir.Guard) {
	n := stack.Nodes[from]
	n.Edges = append(n.Edges, ir.Edge{To: stack.Nodes[to], Reason: ir.DependsOn, Guard: guard})
}

func ring(n int) *ir.Stack {
	stack := nodes(n)
	for i := range n {
		join(stack, i, (i+1)%n, nil)
	}
	return stack
}

func check(stack *ir.Stack) []ir.Diagnostic {
	return rule.Apply(rule.Subject{Graph: &ir.Graph{Root: stack}}, cycle)
}

// girth returns the length of the shortest cycle among the edges that are kept,
// or 0, by Floyd and Warshall's algorithm.
func girth(stack *ir.Stack, keep func(ir.Edge) bool) int {
	const far = 1000
	distance := make([][]int, len(stack.Nodes))
	for i, n := range stack.Nodes {
		distance[i] = slices.Repeat([]int{far}, len(stack.Nodes))
		for _, e := range n.Edges {
			if keep(e) {
				distance[i][slices.Index(stack.Nodes, e.To)] = 1
			}
		}
	}
	least := far
	for via := range distance {
		for from := range distance {
			for to := range distance {
				distance[from][to] = min(distance[from][to], distance[from][via]+distance[via][to])
			}
			least = min(least, distance[from][from])
		}
	}
	return least % far
}

func TestAgreesWithBruteForce(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // the same cases on every run, unless another seed is asked for
	}
	a, b := ir.GuardTest("a", "true"), ir.GuardTest("b", "true")
	guards := []*ir.Guard{nil, nil, a, a.Not(), b, b.Not()}
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(2, 8).Draw(t, "size")
		stack := nodes(size)
		for range rapid.IntRange(0, 14).Draw(t, "edges") {
			from := rapid.IntRange(0, size-1).Draw(t, "from")
			to := (from + rapid.IntRange(1, size-1).Draw(t, "step")) % size
			join(stack, from, to, rapid.SampledFrom(guards).Draw(t, "guard"))
		}
		var girths []int // one for each outcome of the two tests
		for _, first := range guards[2:4] {
			for _, second := range guards[4:] {
				girths = append(girths, girth(stack, func(e ir.Edge) bool {
					return e.Guard == nil || e.Guard == first || e.Guard == second
				}))
			}
		}
		found := check(stack)
		if possible := slices.Max(girths) > 0; possible != (len(found) > 0) {
			t.Fatalf("girths %v, but found %v", girths, found)
		}
		if ir.HasErrors(found) && slices.Min(girths) == 0 {
			t.Fatalf("an error, though some outcome has no cycle: %v", found)
		}
		if want := girth(stack, func(e ir.Edge) bool { return e.Guard == nil }); want > 0 {
			short := func(d ir.Diagnostic) bool { return d.Severity == ir.Error && len(d.Related) < want }
			if !slices.ContainsFunc(found, short) {
				t.Fatalf("no error with at most %d edges in %v", want, found)
			}
		}
	})
}

func TestHugeRing(t *testing.T) {
	stack := ring(100_000)
	found := check(stack)
	if len(found) != 1 || !strings.Contains(found[0].Message, "99997 more") || len(found[0].Related) != maxShown {
		t.Fatalf("got %d findings, the first %q", len(found), found[0].Message)
	}
	join(stack, 90_001, 90_000, nil)
	if found = check(stack); len(found) != 1 || len(found[0].Related) != 1 {
		t.Fatalf("missed the short cycle: %q", found[0].Message)
	}
}

func TestWorkOnConditionsIsBounded(t *testing.T) {
	const diamonds = 60 // each doubles the ways round, and none of them closes
	stack, gate := nodes(3*diamonds+2), ir.GuardTest("gate", "open")
	last := len(stack.Nodes) - 1
	join(stack, last, 0, gate)
	for i := range diamonds {
		test := ir.GuardTest(strconv.Itoa(i), "true")
		for side, guard := range []*ir.Guard{test, test.Not()} {
			join(stack, 3*i, 3*i+1+side, guard)
			join(stack, 3*i+1+side, 3*i+3, nil)
		}
	}
	join(stack, last-1, last, gate.Not())
	if found := check(stack); len(found) != 0 {
		t.Fatalf("found %v", found)
	}
}

func BenchmarkRing(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		stack := ring(size)
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				check(stack)
			}
		})
	}
}
