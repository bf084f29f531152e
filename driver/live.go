package driver

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// checkLive holds the stack to what the cloud has now. A cloud that cannot be asked
// stops nothing, since the run will meet that itself if it matters.
//
// It first checks the whole stack, which mostly passes and needs no preview. If it
// does not, only what the run is sure to ask for counts: the stack's resources have
// used their quota already, and may have outlived their image.
func (r *Run) checkLive(ctx context.Context, preview func() []runtime.Change) []ir.Diagnostic {
	if r.Backend.Available == nil {
		return nil
	}
	cloud, err := r.Backend.Available(ctx, r.Location, r.Checked.Graph)
	if err != nil {
		r.note("names and quotas are not checked: " + err.Error())
		return nil
	}
	everything := func(*ir.Node) rule.Demand { return rule.Demand{Names: true, Quota: true} }
	if len(analyzer.CheckLive(r.Checked, cloud, everything)) == 0 {
		return nil
	}
	demands := map[ir.Address]rule.Demand{}
	for _, c := range preview() {
		demands[c.Address] = demandOf(c)
	}
	return analyzer.CheckLive(r.Checked, cloud, func(n *ir.Node) rule.Demand { return demands[n.Address] })
}

func demandOf(c runtime.Change) rule.Demand {
	if c.Possible {
		return rule.Demand{}
	}
	return rule.Demand{
		Names: c.Action == runtime.Create || c.Action == runtime.Replace || slices.ContainsFunc(c.Because, func(property string) bool {
			return slices.Contains([]string{"flavor", "image", "networks", "external_gateway_info"}, property)
		}),
		// Not a replacement, since some begin by deleting the old resource.
		Quota: c.Action == runtime.Create && !slices.Contains(c.Because, runtime.BecauseUnfinished),
	}
}
