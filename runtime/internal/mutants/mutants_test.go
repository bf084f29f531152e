package mutants_test

import (
	"io/fs"
	"path"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/mutants"
)

// A lone is a source that has one template, and no other file.
type lone string

func (l lone) ReadFile(name string) ([]byte, error) {
	if path.Base(name) != "mutant.yaml" {
		return nil, fs.ErrNotExist
	}
	return []byte(l), nil
}

// builder returns what `hotc build` finds in a template, with no target.
func builder(t *testing.T) func(template string) []ir.Diagnostic {
	return func(template string) []ir.Diagnostic {
		d := must(driver.New(driver.Options{Source: lone(template)}))(t)
		checked := d.Check(must(d.Load("", compiler.Inputs{Template: "mutant.yaml"}))(t))[0]
		_, more := driver.Plan(checked)
		return ir.Merge(checked.Diagnostics, more)
	}
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func TestASeedGivesTheSameStacks(t *testing.T) {
	changes := func(stacks []mutants.Stack) map[string]bool {
		set := map[string]bool{}
		for _, s := range stacks {
			set[s.Service+" "+s.Base+" "+s.Change] = true
		}
		return set
	}
	first, again, other := must(mutants.Generate(1, 300))(t), must(mutants.Generate(1, 300))(t), must(mutants.Generate(2, 300))(t)
	if !reflect.DeepEqual(first, again) {
		t.Error("one seed gave different stacks")
	}
	if got := len(changes(first)); got != 300 {
		t.Errorf("%d of 300 stacks differ", got)
	}
	if got := len(changes(append(first, other...))); got < 450 {
		t.Errorf("two seeds give only %d different stacks", got)
	}
}

func TestTheBasesBuild(t *testing.T) {
	build, seen := builder(t), map[string]bool{}
	for _, s := range must(mutants.Generate(1, 2000))(t) {
		if strings.Contains(s.Template, "SECONDARY") {
			t.Errorf("%s makes a zone that asks other hosts", s.Change)
		}
		if name := s.Service + "/" + s.Base; s.Change == "" {
			seen[name] = true
			if findings := build(s.Template); ir.HasErrors(findings) {
				t.Errorf("%s: %v", name, findings)
			}
		} else if !seen[name] {
			t.Errorf("%s comes before its base %s", s.Change, name)
		}
	}
}

func TestTrialsAreJudged(t *testing.T) {
	folder := t.TempDir()
	cases := []struct {
		change, findings string
		verdict          mutants.Verdict
		reason           string
		want             mutants.Outcome
	}{
		{"", "usual", mutants.Deployed, "", mutants.Quiet},
		{"a", "usual", mutants.Failed, "too\nlong", mutants.Missed},
		{"b", "usual odd", mutants.Failed, "too long", mutants.ByWarning},
		{"c", "odd wrong", mutants.Failed, "too long", mutants.ByError},
		{"d", "wrong", mutants.Deployed, "", mutants.FalseError},
		{"e", "odd", mutants.Deployed, "", mutants.Warned},
		{"f", "wrong", mutants.Failed, "it is disallowed by policy", mutants.Undecidable},
		{"g", "wrong", mutants.Refused, "too long", mutants.RefusedToo},
		{"h", "", mutants.Refused, "too long", mutants.RefusedMissed},
		{"i", "wrong", mutants.Failed, "too long", mutants.ByError},
	}
	for i, c := range cases {
		s := mutants.Stack{ID: strconv.Itoa(i), Service: "nova", Base: "server", Change: c.change, Template: c.findings}
		if err := mutants.Save(folder, s, c.verdict, c.reason); err != nil {
			t.Fatal(err)
		}
	}
	results := mutants.Score(must(mutants.Load(folder, "*"))(t), func(template string) (findings []ir.Diagnostic) {
		for rule, severity := range map[string]ir.Severity{"usual": ir.Warning, "odd": ir.Warning, "wrong": ir.Error} {
			if strings.Contains(template, rule) {
				findings = append(findings, ir.Diagnostic{Rule: rule, Severity: severity})
			}
		}
		return findings
	})
	for i, c := range cases {
		if results[i].Outcome != c.want {
			t.Errorf("want %s, got %s", c.want, results[i])
		}
	}
	if got := results.Foretold(); got != 0.75 {
		t.Errorf("the share is %v, want 0.75", got)
	}
}
