package analyzer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

// TestOutsideRule uses nothing that another module could not.
func TestOutsideRule(t *testing.T) {
	file, stack := ir.NewFile("main.yaml", "abcd"), &ir.Stack{Module: &ir.Module{}}
	for i, exists := range []ir.Truth{ir.Yes, ir.Maybe, ir.No} {
		name := ir.Span{File: file, Start: i, End: i + 1}
		stack.Nodes = append(stack.Nodes, &ir.Node{
			Address: ir.Address(name.Text()), Stack: stack, Type: "My::Thing", Exists: exists,
			Resource: &ir.Resource{Declaration: ir.Declaration{Name: name.Text(), NameSpan: name}},
		})
	}
	graph := &ir.Graph{Program: &ir.Program{Root: stack.Module}, Root: stack}
	extra := &rule.Rule{Name: "no-things", Run: func(pass *rule.Pass) {
		for n := range pass.Nodes("My::Thing") {
			pass.Report(n, ir.Diagnostic{Message: n.Resource.Name})
			pass.Report(n, ir.Diagnostic{Message: n.Resource.Name})
		}
	}}
	earlier := ir.Warningf("early", ir.Span{File: file, Start: 3, End: 4}, "d")

	for _, test := range []struct {
		settings map[string]analyzer.Setting
		want     []string
	}{
		{nil, []string{"error no-things a", "warning no-things b", "warning early d"}},
		{map[string]analyzer.Setting{"no-things": analyzer.Off, "early": analyzer.Error}, []string{"error early d"}},
		{map[string]analyzer.Setting{"no-things": analyzer.Info, "early": analyzer.Off}, []string{"info no-things a", "info no-things b"}},
	} {
		var got []string
		for _, d := range analyzer.Run(graph, analyzer.Config{Settings: test.settings, Extra: []*rule.Rule{extra}}, earlier) {
			got = append(got, fmt.Sprint(d.Severity, " ", d.Rule, " ", d.Message))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("with %v: got %q, want %q", test.settings, got, test.want)
		}
	}
}

func TestFactIsComputedOncePerSubject(t *testing.T) {
	calls := 0
	fact := rule.Fact[int]{Compute: func(*rule.Pass) int { calls++; return calls }}
	var seen []int
	asks := &rule.Rule{Run: func(pass *rule.Pass) { seen = append(seen, fact.Of(pass)) }}
	rule.Apply(rule.Subject{}, asks, asks)
	rule.Apply(rule.Subject{}, asks)
	if want := []int{1, 1, 2}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}
