package analyzer_test

import (
	"fmt"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// TestOutsideRule uses nothing that another module could not.
func TestOutsideRule(t *testing.T) {
	files := fixture{txtar.Parse([]byte(`-- main.yaml --
heat_template_version: 2021-04-16
parameters:
  open: {type: boolean}
resources:
  certain: {type: OS::Heat::RandomString}
  possible: {type: OS::Heat::RandomString, condition: {get_param: open}}
  absent: {type: OS::Heat::RandomString, condition: false}
  excused: {type: OS::Heat::RandomString} # hotc:ignore no-random
  other: {type: OS::Heat::None} # hotc:ignore no-random
`))}
	extra := &rule.Rule{Name: "no-random", Run: func(pass *rule.Pass) {
		for n := range pass.Nodes("OS::Heat::RandomString") {
			pass.Report(n, ir.Diagnostic{Message: n.Resource.Name})
			pass.Report(n, ir.Diagnostic{Message: n.Resource.Name})
		}
	}}
	const unused = `warning unused-suppression: rule "no-random" finds nothing here to silence`
	for level, want := range map[setup.Level][]string{
		"":          {"error no-random: certain", "warning no-random: possible", unused},
		setup.Info:  {"info no-random: certain", "info no-random: possible", unused},
		setup.Error: {"error no-random: certain", "error no-random: possible", unused},
		setup.Off:   nil,
	} {
		u := project.Open(files, "/", project.Options{}).Compile(compiler.Inputs{Template: "/main.yaml"})
		u.Settings = []setup.Setting{{Rule: extra.Name, Level: level}}
		results := analyzer.CheckAll([]*check.Unit{u}, analyzer.Options{Extra: []*rule.Rule{extra}})
		var got []string
		for _, d := range analyzer.Combine(results, nil) {
			got = append(got, fmt.Sprintf("%s %s: %s", d.Severity, d.Rule, d.Message))
		}
		if !slices.Equal(got, want) {
			t.Errorf("at level %q: got %q, want %q", level, got, want)
		}
		alone := setup.Settle(u.Directives, rule.Apply(rule.Subject{Graph: results[0].Graph}, extra))
		if !slices.EqualFunc(alone, results[0].Diagnostics, func(a, b ir.Diagnostic) bool { return describe(a) == describe(b) }) {
			t.Errorf("at level %q: Settle gives %v, and Check %v", level, alone, results[0].Diagnostics)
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
