package deploy

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "deployment-output",
	Summary:  "a read of an output that the deployment's config does not declare",
	Severity: ir.Error,
	Run:      findUndeclaredOutputs,
})

// An attributeRead is a get_attr on a deployment.
type attributeRead struct {
	name    string
	at      ir.Span
	reader  *ir.Node // nil for an output
	certain bool     // a resource that is made needs the value
}

// attributeReads holds the reads of each deployment. An edge has the exact place
// and says whether it is in a branch, but only values leave a stack or a group.
var attributeReads = rule.Fact[map[*ir.Node][]attributeRead]{Compute: func(pass *rule.Pass) map[*ir.Node][]attributeRead {
	if len(guest.Deployments.Of(pass)) == 0 {
		return nil
	}
	reads := map[*ir.Node][]attributeRead{}
	for n := range pass.Graph.Nodes() {
		for _, e := range n.Edges {
			if e.Reason == ir.UsesAttribute && e.Detail != "" && e.Detail != ir.Mask && guest.Deployers.Has(e.To) {
				reads[e.To] = append(reads[e.To], attributeRead{e.Detail, e.Span, n, e.Guard == nil && needsValues(n)})
			}
		}
	}
	for _, d := range guest.Deployments.Of(pass) {
		reads[d.Node] = addValueReads(reads[d.Node], guest.Reads.Of(pass)[d.Node])
	}
	return reads
}}

// needsValues reports whether n is certain to compute its properties.
func needsValues(n *ir.Node) bool { return n != nil && n.Exists == ir.Yes && n.Schema != nil }

// addValueReads adds the direct reads, and one other for each name that has none.
func addValueReads(known []attributeRead, reads []guest.Read) []attributeRead {
	placed := map[string]bool{"": true}
	for _, r := range known {
		placed[r.name] = true
	}
	for _, r := range reads {
		if r.Direct && r.Attribute != "" {
			known = append(known, attributeRead{r.Attribute, r.Span, r.Reader, needsValues(r.Reader)})
			placed[r.Attribute] = true
		}
	}
	for _, r := range reads {
		if collect.IsNew(placed, r.Attribute) {
			known = append(known, attributeRead{r.Attribute, r.Span, r.Reader, false})
		}
	}
	return known
}

func isStandardOutput(name string) bool {
	return name == "deploy_stdout" || name == "deploy_stderr" || name == "deploy_status_code"
}

func findUndeclaredOutputs(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		reads := attributeReads.Of(pass)[d.Node]
		if d.Config == nil || len(reads) == 0 {
			continue
		}
		outputs, known := declarations(d.Config, "outputs")
		names := sync.OnceValue(func() *spelling.Index {
			return spelling.NewIndex(append(slices.Sorted(maps.Keys(outputs)), "deploy_stdout", "deploy_stderr", "deploy_status_code"))
		})
		for _, r := range reads {
			if _, declared := outputs[r.name]; known && !declared && !isStandardOutput(r.name) && r.name != "show" {
				pass.Report(d.Node, undeclaredOutput(pass, d, r, names().Candidates(r.name)))
			}
		}
	}
}

func undeclaredOutput(pass *rule.Pass, d guest.Deployment, r attributeRead, candidates []string) ir.Diagnostic {
	f := pass.Findingf(r.at, "deployment %q has no output %q", guest.Name(d.Node), r.name)
	f.Effect = "what reads it fails, after the deployment has run"
	if r.reader == nil {
		f.Effect = "the output cannot be computed"
	}
	if !r.certain {
		f.Severity = ir.Warning
	}
	f = guest.Also(f, d.Config.Place("outputs"), "config %q does not declare it", guest.Name(d.Config))
	f = guest.Mappings(f, d.Config).Helpf("add {name: %s} to the config's outputs", r.name)
	if near, _ := spelling.Nearest(r.name, candidates); near != "" {
		f = f.Helpf("did you mean %q?", near)
	}
	return f
}
