package analyzer

import (
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// checkLinks holds each parameter that from_outputs sets to the output that sets it.
// The evaluator has reported a parameter that the template lacks.
func checkLinks(u *check.Unit, options eval.Options) (found []ir.Diagnostic) {
	if len(u.Deployment.Links) == 0 {
		return nil
	}
	graphs, given := map[*setup.Stack]*ir.Graph{}, ir.ByName(u.Program.Environment.Parameters)
	for _, l := range u.Deployment.Links {
		from, p := l.From, u.Program.Root.Parameter(l.Parameter.Value)
		if from == nil || p == nil || from.Program.Root.Broken || from.Program.Root.Partial {
			continue
		}
		declared := from.Program.Root.Output(l.Output)
		if declared == nil {
			names := spelling.Among(from.Program.Root.Outputs, l.Output, func(o *ir.Output) string { return o.Name })
			found = append(found, ir.Errorf(rulename.FromOutputs, l.Span, "stack %q has no output %q", l.Stack, l.Output).Suggest(l.Output, names))
			continue
		}
		if graphs[from] == nil { // its faults are reported with that stack
			graphs[from], _ = eval.Instantiate(from.Program, eval.Options{Target: from.Target, Stop: options.Stop})
		}
		if value, ok := graphs[from].Root.Outputs.Lookup(l.Output); ok {
			faults := exposed(l, p, value)
			// A run has the real value, which flags of the other stack may have set.
			if b := given[p.Name]; b != nil && b.Pending && !options.RequireValues {
				faults = append(faults, misfits(l, p, value)...)
			}
			for _, d := range faults {
				found = append(found, d.Also(declared.NameSpan, "the output is declared here").Also(p.NameSpan, "the parameter is declared here"))
			}
		}
	}
	return found
}

func misfits(l setup.Link, p *ir.Parameter, value ir.Value) (found []ir.Diagnostic) {
	if value.IsNull() {
		return []ir.Diagnostic{ir.Errorf(rulename.FromOutputs, l.Span, "output %q of stack %q is null, so %q would have no value", l.Output, l.Stack, p.Name)}
	}
	if kind := value.Type().Kind; p.Type.Kind == ir.StringType && (kind == ir.ListType || kind == ir.MapType) {
		found = append(found, ir.Warningf(rulename.FromOutputs, l.Span, "output %q is a list or a map, which the string parameter %q gets as text", l.Output, p.Name).
			Helpf("give the parameter the type comma_delimited_list or json"))
	}
	_, faults := conform.Parameter(p.Name, p.Type, value.SecretIf(p.Hidden))
	for _, fault := range faults {
		found = append(found, ir.Diagnostic{Rule: fault.Rule, Severity: fault.Severity, Span: l.Span, Message: fault.Message, Help: fault.Help})
	}
	return found
}

func exposed(l setup.Link, p *ir.Parameter, value ir.Value) []ir.Diagnostic {
	if !value.IsSecret() || p.Hidden {
		return nil
	}
	d := ir.Errorf(rulename.FromOutputs, l.Span, "output %q of stack %q is a secret, and parameter %q is not hidden", l.Output, l.Stack, p.Name)
	d.Effect = "all who can see this stack's parameters could read it"
	return []ir.Diagnostic{d.Helpf("give the parameter hidden: true")}
}
