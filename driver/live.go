package driver

import (
	"context"
	"maps"
	"slices"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// checkLive holds what a preview shows to what the cloud has now. A cloud that cannot be asked
// stops nothing, since the run will meet that itself if it matters.
//
// Only what the run is sure to ask for counts: the stack's resources have used
// their quota already, and may have outlived their image.
func (r *Run) checkLive(ctx context.Context, preview runtime.Result) []ir.Diagnostic {
	// Heat validates every name, even in an update that changes nothing.
	if r.Backend.Available == nil || isIdle(preview) && !r.Backend.support().UsesHeat {
		return nil
	}
	cloud, err := r.Backend.Available(ctx, r.Location, r.Checked.Graph)
	if err != nil {
		r.note("names and quotas are not checked: " + err.Error())
		return nil
	}
	r.available = cloud
	return analyzer.CheckLive(r.Checked, cloud, demandsOf(preview.Changes))
}

// isIdle reports whether a run would leave a stack as it is.
func isIdle(preview runtime.Result) bool {
	return len(preview.Changes) > 0 && len(preview.OutputDiff) == 0 && !slices.ContainsFunc(preview.Changes, runtime.Change.HasWork)
}

// withQuota adds to a preview what it takes of the quotas that the live check has read.
func (r *Run) withQuota(preview runtime.Result) runtime.Result {
	if r.available == nil {
		return preview
	}
	taken := analyzer.QuotaTaken(r.Checked, r.available, demandsOf(preview.Changes))
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if left, limited := r.available.Quotas[name]; limited && left >= 0 && taken[name] > 0 {
			preview.Quota = append(preview.Quota, runtime.QuotaUse{Name: name, Takes: taken[name], Left: left})
		}
	}
	return preview
}

// checkingFirst returns the settings with the live check before each question, which then shows the quota too.
func (r *Run) checkingFirst(passes func(preview runtime.Result) bool) runtime.ApplyRequest {
	settings, ask, askLoss := r.Settings, r.Settings.Confirm, r.Settings.ConfirmLoss
	if r.Backend.Available == nil {
		return settings
	}
	settings.Confirm = func(preview runtime.Result) bool { return passes(preview) && (ask == nil || ask(r.withQuota(preview))) }
	if askLoss != nil {
		settings.ConfirmLoss = func(preview runtime.Result, stores []ir.Address) bool {
			return passes(preview) && askLoss(r.withQuota(preview), stores)
		}
	}
	return settings
}

func demandsOf(changes []runtime.Change) func(*ir.Node, string) (names, quota bool) {
	byAddress := map[ir.Address]runtime.Change{}
	for _, c := range changes {
		byAddress[c.Address] = c
	}
	return func(n *ir.Node, property string) (names, quota bool) { return demandOf(byAddress[n.Address], property) }
}

func demandOf(c runtime.Change, property string) (names, quota bool) {
	if c.Possible {
		return false, false
	}
	names = c.Action == runtime.Create || c.Action == runtime.Replace || slices.ContainsFunc(c.Because, func(changed string) bool {
		return slices.Contains([]string{"flavor", "image", "networks", "external_gateway_info"}, changed) && (property == "" || property == changed)
	}) || c.Erases && c.Action == runtime.Update && (property == "" || property == "image") // a rebuild, whatever its cause
	// A replacement takes no quota for certain, since some begin by deleting the old resource.
	return names, c.Action == runtime.Create && !slices.Contains(c.Because, runtime.BecauseUnfinished)
}
