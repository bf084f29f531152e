package fingerprint

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
)

// keyOf returns the key of a finding at the text between « and ».
func keyOf(marked string) Key {
	before, rest, _ := strings.Cut(marked, "«")
	within, after, _ := strings.Cut(rest, "»")
	span := ir.Span{File: ir.NewFile("/p/a/b.yaml", before+within+after), Start: len(before), End: len(before + within)}
	return Keys("/p", report.Findings{List: []ir.Diagnostic{ir.Errorf("r", span, "%s", marked)}})[0]
}

func TestPaths(t *testing.T) {
	for _, c := range []struct {
		text, path string
		hasDigest  bool
	}{
		{"«»a: 1", "", false},
		{"a: {b: {c: «x»}}", "a.b.c", true},
		{"a:\n  «b»: {c: x}", "a.b", false},
		{"a:\n  b:\n  - c: 1\n  - d: «x»", "a.b.d", true},
		{"a:\n  b: [x, «y»]", "a.b", true},
		{"a:\n  b: |\n    one\n    «two»\n", "a.b", false},
		{"a:\n  b: 1\n«# comment»\nc: 2", "", false},
		{"a: &x {b: «1»}\nc: *x\nd: {<<: *x}", "a.b", true},
		{"a: &x {b: 1}\nc: {<<: *x, d: «2»}", "c.d", true},
		{"é:\r\n  ü: «1»\r\n", "é.ü", true},
		{`{"a":{"b":«1»}}`, "a.b", true},
		{"parameters: {password: «hunter2»}", "parameters.password", false},
		{"parameter_defaults: {users: {«bob»: hunter2}}", "parameter_defaults.users", false},
		{"Parameters: {Password: {Default: «hunter2»}}", "Parameters.Password", false},
		{"stacks: {web: {parameters: {password: «hunter2»}}}", "stacks.web.parameters.password", false},
	} {
		if k := keyOf(c.text); k.File != "a/b.yaml" || k.Path != c.path || (k.Digest != "") != c.hasDigest {
			t.Errorf("%q: got %+v", c.text, k)
		}
	}
}

func TestWhatMakesAFindingNew(t *testing.T) {
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{"a: {b: «x»}", "# new\nz: 1\na:\n    c: 2\n    b: «'x'»\n", true},
		{"a: {b: «x»}", "a: {«b»: x}", true},
		{"a: {b: [«x»]}", "a: {b: [w, «x»]}", true},
		{"a:\n  b:\n    «c: 1»", "a:\n  b:\n    «z: 0\n    c: 1»", true},
		{"a:\n  b: «{c: 1}»", "a:\n  b:\n    «c: 1»", true},
		{"a: {b: «x»}", "a: {b: «y»}", false},
		{"a: {b: «x»}", "a: {c: «x»}", false},
	} {
		if before, after := keyOf(c.before), keyOf(c.after); (before == after) != c.same || (before.Sum() == after.Sum()) != c.same {
			t.Errorf("%q gives %+v, and %q gives %+v", c.before, before, c.after, after)
		}
	}
}

// Users' baselines and alerts are stored by these.
func TestKeysNeverChange(t *testing.T) {
	k := keyOf("a: {b: «x»}")
	if want := (Key{"a/b.yaml", "a.b", "r", "2d711642"}); k != want || k.Sum() != "dcce6aa3e32ac661" {
		t.Errorf("got %+v, with the sum %s", k, k.Sum())
	}
}
