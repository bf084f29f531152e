package balancer

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/octavia"
	"github.com/hotc-project/hotc/ir"
)

// findUnmatchableRules reports the layer 7 rules that keep their policy from matching any request.
func findUnmatchableRules(pass *rule.Pass) {
	type demand struct {
		policy    ir.Address
		kind, how string
	}
	earlier := map[demand]property.Field{}
	for p := range property.Made(pass, octavia.L7Rule) {
		value, own := p.Key("value"), demand{p.Get("l7policy").Referent(), p.Get("type").Text(), p.Get("compare_type").Text()}
		if value.Text() == "" || !p.Get("invert").IsKnown() || p.Get("invert").Truthy() || !p.Get("admin_state_up").Truthy() ||
			own.kind != "PATH" && own.kind != "HOST_NAME" || own.how != "EQUAL_TO" && own.how != "STARTS_WITH" {
			continue
		}
		var d ir.Diagnostic
		switch other, has := earlier[own]; {
		case own.kind == "PATH" && value.Text()[0] != '/':
			d = value.Findingf("every request's path starts with /, and %s does not", value).Helpf("put a / before it")
		case strings.Contains(value.Text(), "*") || own.kind == "HOST_NAME" && strings.Contains(value.Text(), "/"):
			d = value.Findingf("%s is compared letter by letter, and no request has it", value).Helpf("give a plain path or host name, or compare by REGEX")
		case has && own.policy != "" && property.Together(other.Node, p.Node) == ir.Yes && excludes(own.how, value.Text(), other.Text()):
			d = other.Note(value.Findingf("a request must match all the rules of a policy, and none has both %s and %s", other, value), "the other rule asks for this").
				Helpf("give each rule a policy of its own")
		default:
			earlier[own] = value
			continue
		}
		d.Effect = neverApplied
		pass.Report(p.Node, d)
	}
}

func excludes(how, a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return a != b && (how == "EQUAL_TO" || !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a))
}
