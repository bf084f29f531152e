package engine

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// getsFirstSecret reports whether a run would put a secret into a state that exists and has none.
// The key and the signatures of temp URLs do not count: all who can read the state can make those URLs.
func (s *session) getsFirstSecret(request runtime.ApplyRequest, plan *planner.Plan) bool {
	written := request.Program.Secrets
	if !plan.HoldsSecrets && len(written.Places)+len(written.Files)+len(bind.SecretBindings(request.Program)) == 0 ||
		slices.ContainsFunc(s.state.All(), hasPassword) {
		return false
	}
	// This graph has no URLs yet, so it tells whether a text that has one is secret for another reason too.
	graph, _ := eval.Instantiate(request.Program, eval.Options{Target: request.Target, StackName: s.name, ProjectID: s.config.Project})
	var gets, had bool
	compare := func(old state.Value, now, unsigned ir.Value) {
		gets = gets || now.IsHole() && now.IsSecret()
		for _, e := range now.Entries() {
			if unsigned.Get(e.Key).IsSecret() || secret.BeyondSignatures(e.Value) {
				// A secret may be unmarked, if an earlier release wrote it or its parameter was not hidden then.
				gets, had = true, had || ir.Equal(e.Value, old.Get(e.Key))
			}
		}
	}
	root := s.state.Get(state.Root).Stack
	immutable, _ := planner.Immutable(nil, graph.Root)
	compare(root.Flags, plan.Flags, plan.Flags)
	compare(root.Immutable, immutable, immutable)
	compare(root.Outputs, graph.Root.Outputs, graph.Root.Outputs)
	for _, step := range plan.All {
		n, old := step.Node, cmp.Or(step.Have, step.Old, &state.Record{})
		unsigned := cmp.Or(graph.Node(n.Address), &ir.Node{})
		compare(old.Properties, n.Properties, unsigned.Properties)
		compare(old.Metadata, n.Metadata, unsigned.Metadata)
		gets = gets || planner.KeepsSecret(n.Type, n.Properties)
	}
	return gets && !had
}

func hasPassword(r *state.Record) bool {
	values := []ir.Value{types.WithSecret(r.Type, r.Properties.Value), r.Metadata.Value, r.Unfinished.Value}
	if r.Stack != nil {
		values = append(values, r.Stack.Flags.Value, r.Stack.Immutable.Value, r.Stack.Outputs.Value)
	}
	return planner.KeepsSecret(r.Type, r.Properties.Value) || slices.ContainsFunc(values, secret.BeyondSignatures)
}
