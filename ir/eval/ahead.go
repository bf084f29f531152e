package eval

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/yaql"
	"github.com/hotc-project/hotc/ir"
)

// cold is spent by the first check of a process. A later one finds the caches
// filled, or shares the cores with other checks.
var cold sync.Once

// workAhead fills, on another core, the caches that the evaluator's one thread
// will ask: a third of a small check is decoding types, and a tenth of a large
// one parsing YAQL. It goes against the evaluator's order, so that they seldom
// do the same thing. Then it goes on to what the rules will ask of each template.
// The function that it returns ends that work.
func workAhead(c *schemas.Catalog, program *ir.Program) (stop func()) {
	var stopped atomic.Bool
	group := parallel.NewGroup()
	cold.Do(func() { group.Go(func() { fillCaches(c, program, &stopped) }) })
	return func() {
		stopped.Store(true)
		group.Wait()
	}
}

func fillCaches(c *schemas.Catalog, program *ir.Program, stopped *atomic.Bool) {
	for _, m := range program.Modules {
		if m != program.Root && !stopped.Load() {
			decodeTypes(c, m)
		}
	}
	decodeTypes(c, program.Root)
	for _, m := range program.Modules {
		for _, e := range m.Calls {
			if call := e.Call(); function.Is(call, function.YAQL) && !stopped.Load() {
				_, _ = yaql.Parse(call.Args.Get("expression").Data().Text())
			}
		}
	}
	for _, m := range program.Modules {
		if !stopped.Load() {
			inspect.ComputeAhead(m)
		}
	}
}

func decodeTypes(c *schemas.Catalog, m *ir.Module) {
	for _, resource := range slices.Backward(m.Resources) {
		c.Type(resource.Type)
	}
}
