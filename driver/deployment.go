package driver

import (
	"slices"

	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// with adds a deployment's moves, imports and ignored drift to those from flags.
func with(r runtime.ApplyRequest, d setup.Deployment) runtime.ApplyRequest {
	var own runtime.ApplyRequest
	for _, m := range d.Moves {
		own.Moves = append(own.Moves, runtime.Move{From: ir.Address(m.Key.Value), To: ir.Address(m.Value.Value), Span: m.Key.Span})
	}
	for _, i := range d.Imports {
		own.Imports = append(own.Imports, runtime.Import{Address: ir.Address(i.Key.Value), ID: i.Value.Value, Span: i.Key.Span})
	}
	for _, i := range d.IgnoreDrift {
		own.IgnoreDrift = append(own.IgnoreDrift, runtime.IgnoredDrift{Address: ir.Address(i.Address.Value), Properties: i.Properties, Span: i.Address.Span})
	}
	r.Moves, r.Imports = slices.Concat(own.Moves, r.Moves), slices.Concat(own.Imports, r.Imports)
	r.IgnoreDrift = slices.Concat(own.IgnoreDrift, r.IgnoreDrift)
	return r
}
