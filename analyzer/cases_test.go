package analyzer_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/ir"
)

// casesDir has a README that gives the form of a case.
const casesDir = "../testdata/analyzer"

func TestCases(t *testing.T) {
	paths, err := filepath.Glob(casesDir + "/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			runCase(t, fixture{archive})
		})
	}
}

func runCase(t *testing.T, p fixture) {
	t.Helper()
	wanted := expectations(t, p)
	for _, d := range p.build(t) {
		t.Log(describe(d))
		if p.rule(d.Rule) == nil {
			t.Errorf("rule %s is in no family's list", d.Rule)
		}
		if i := slices.IndexFunc(wanted, func(e expectation) bool { return e.matches(d) }); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else if d.Severity != ir.Info {
			t.Errorf("unexpected: %s", describe(d))
		}
	}
	for _, e := range wanted {
		t.Errorf("%s:%d: missing: %s %s %q", e.file, e.line, e.severity, e.rule, e.phrases)
	}
}

type expectation struct {
	file           string
	line           int
	severity, rule string
	phrases        []string
}

var (
	wantComment = regexp.MustCompile("# want (?:(error|warning|info) )?([a-z0-9-]+)((?: +`[^`]*`)*)")
	phrase      = regexp.MustCompile("`([^`]*)`")
)

func expectations(t *testing.T, p fixture) (all []expectation) {
	t.Helper()
	for _, f := range p.Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			for _, match := range wantComment.FindAllStringSubmatch(line, -1) {
				e := expectation{file: "/" + f.Name, line: i + 1, severity: match[1], rule: match[2]}
				if r := p.rule(e.rule); r == nil {
					t.Fatalf("%s:%d: there is no rule %s", e.file, e.line, e.rule)
				} else if e.severity == "" {
					e.severity = r.Severity.String()
				}
				for _, quoted := range phrase.FindAllStringSubmatch(match[3], -1) {
					e.phrases = append(e.phrases, quoted[1])
				}
				all = append(all, e)
			}
		}
	}
	return all
}

func (e expectation) matches(d ir.Diagnostic) bool {
	return d.Span.IsValid() && strings.HasSuffix(d.Span.File.Name(), e.file) && d.Span.File.Position(d.Span.Start).Line == e.line &&
		d.Rule == e.rule && d.Severity.String() == e.severity &&
		!slices.ContainsFunc(e.phrases, func(phrase string) bool { return !strings.Contains(describe(d), phrase) })
}
