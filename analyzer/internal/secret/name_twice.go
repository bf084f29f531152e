package secret

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/barbican"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "secret-name-twice",
	Summary:  "two secrets with one name in a Barbican container",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for container := range property.Made(pass, barbican.GenericContainer) {
			seen := map[string]property.Field{}
			for _, secret := range container.Key("secrets").Elements() {
				name := secret.Key("name")
				key := strings.ToLower(name.Text())
				if first, has := seen[key]; has && name.Kind() == ir.StringKind {
					d := first.Note(name.Findingf("the container has two secrets with the name %s", name), "this one is left out")
					d.Effect = "only the last of them is put into the container"
					pass.Report(container.Node, d.Helpf("give each a name of its own, in more than its case"))
				}
				if name.Kind() == ir.StringKind {
					seen[key] = name
				}
			}
		}
	},
})
