package secret

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "password-not-hidden",
	Summary:  "a parameter that holds a password and is not hidden",
	Severity: ir.Warning,
	Run:      findNotHidden,
})

func findNotHidden(pass *rule.Pass) {
	uses := map[*ir.Parameter]ir.Span{}
	for n := range pass.Graph.Nodes() {
		if n.Type == "" || n.Schema == nil {
			continue
		}
		for _, e := range n.Properties.Entries() {
			if namesPassword(e.Key) || isSecretProperty(n, e.Key) {
				for step := e.Value.Trail(); step != nil; step = step.Previous {
					uses[step.Parameter] = n.Place(e.Key)
				}
			}
		}
	}
	for _, t := range calls.Templates.Of(pass) {
		for _, p := range shownTexts.Of(t.Module) {
			use, used := uses[p.Parameter]
			if !used && !p.namesPassword {
				continue
			}
			d := pass.Findingf(p.NameSpan, "parameter %q holds a password, but is not hidden", p.Name).Also(use, "it is used as one here")
			if !used && t.Module != pass.Graph.Root.Module { // few people look at a nested stack's parameters
				d = d.AtMost(ir.Info)
			}
			if d.Effect = "Heat shows its value with the stack"; len(pass.Graph.Program.Secrets.Parameters[p.Name]) == 0 {
				d.Effect += ", and hotc writes it into plans"
			}
			pass.Report(nil, d.Helpf("add %s: true", bind.Version(t.Module).Word("hidden")))
		}
	}
}

// A shownText is a parameter that could hold a password, and is not hidden.
type shownText struct {
	*ir.Parameter
	namesPassword bool
}

var shownTexts = inspect.Ahead(&inspect.Written[[]shownText]{Compute: func(m *ir.Module) (all []shownText) {
	for _, p := range m.Parameters {
		if !p.Hidden && p.Type.Kind == ir.StringType && !isChoice(p) {
			all = append(all, shownText{p, namesPassword(p.Name)})
		}
	}
	return all
}})

func isSecretProperty(n *ir.Node, key string) bool {
	traits := types.Of(n.Type)
	return key == traits.SecretProperty && (traits.IsPublic == nil || !traits.IsPublic(n.Properties))
}

func namesPassword(name string) bool {
	name = strings.ToLower(name)
	endsIn := func(word string) bool { return strings.HasSuffix(name, word) }
	startsAs := func(word string) bool { return strings.HasPrefix(name, word) }
	return slices.ContainsFunc([]string{"password", "passwd", "_pass", "passphrase", "secret_key", "secretkey", "private_key", "privatekey",
		"_pwd", "api_key", "apikey", "_token", "client_secret", "shared_secret"}, endsIn) &&
		!slices.ContainsFunc([]string{"enable", "disable", "allow", "use_", "generate", "require"}, startsAs)
}

func isChoice(p *ir.Parameter) bool {
	return slices.ContainsFunc(p.Type.Constraints, func(c ir.Constraint) bool { return c.Kind == ir.AllowedValues })
}
