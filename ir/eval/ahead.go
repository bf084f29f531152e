package eval

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/yaql"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// cold is spent by the first check of a process. A later one finds the caches
// filled, or shares the cores with other checks.
var cold sync.Once

// workAhead fills, on another core, the caches that the evaluator's one thread
// will ask: a third of a small check is decoding types, and a tenth of a large
// one parsing YAQL. It goes against the evaluator's order, so that they seldom
// do the same thing.
func workAhead(c *catalog.Catalog, program *ir.Program) {
	defer func() { _ = recover() }() // the evaluator meets the same panic, where it can be reported
	for _, m := range program.Modules {
		if m != program.Root {
			decodeTypes(c, m)
		}
	}
	catalog.Versions()
	decodeTypes(c, program.Root)
	for _, m := range program.Modules {
		for _, e := range m.Calls {
			if call := e.Call(); function.Is(call, function.YAQL) {
				_, _ = yaql.Parse(call.Args.Get("expression").Data().Text())
			}
		}
	}
}

func decodeTypes(c *catalog.Catalog, m *ir.Module) {
	for _, resource := range slices.Backward(m.Resources) {
		c.Type(resource.Type)
	}
}
