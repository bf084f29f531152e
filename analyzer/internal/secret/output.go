package secret

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "secret-output",
	Summary:  "a hidden parameter's value in an output of the root stack",
	Severity: ir.Warning,
	Run:      findSecretOutputs,
})

// maxShownDepth parts outputs that people read from the deep maps of settings
// that a template hands to another, which need their passwords.
const maxShownDepth = 1

func findSecretOutputs(pass *rule.Pass) {
	root := pass.Graph.Root
	for _, o := range root.Module.Outputs {
		leak, depth := findLeak(pass.Graph, root.Outputs.Get(o.Name), 0)
		if depth < 0 {
			continue
		}
		d := pass.Findingf(o.Value.Place().Or(o.NameSpan), "output %q shows the value of a hidden parameter", o.Name)
		for step := leak.Trail(); step != nil; step = step.Previous {
			if p := step.Parameter; p != nil && p.Hidden {
				d = d.Also(p.NameSpan, "%q is hidden", p.Name)
				break
			}
		}
		// All of what YAQL makes from a secret is marked, whether or not it is in there.
		computed := len(d.Related) == 0 && leak.Type().Kind != ir.StringType
		if depth > maxShownDepth || computed {
			d = d.AtMost(ir.Info)
		}
		d.Effect = "anyone who can read the stack can read it"
		pass.Report(nil, d.Helpf("leave it out of the output: whoever gave the value has it already"))
	}
}

// findLeak returns the shallowest part of v that comes from a hidden parameter,
// with its depth, which is negative if there is none.
func findLeak(g *ir.Graph, v ir.Value, depth int) (leak ir.Value, at int) {
	at = -1
	if !v.IsSecret() {
		return leak, at
	}
	if v.IsWhollySecret() {
		// An output is the only way to learn what the stack generates.
		generated := slices.ContainsFunc(v.Sources(), func(s ir.Source) bool { return generatesSecret(g.Node(s.Node)) })
		if generated || v.IsKnown() && !v.Truthy() && v.Kind() != ir.StringKind {
			return leak, at
		}
		return v, depth
	}
	for _, child := range inspect.Children(v) {
		if found, d := findLeak(g, child, depth+1); d >= 0 && (at < 0 || d < at) {
			leak, at = found, d
		}
	}
	return leak, at
}

func generatesSecret(n *ir.Node) bool {
	return n != nil && types.Of(n.Type).SecretAttribute != ""
}
