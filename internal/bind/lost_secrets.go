package bind

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// secretDefaults are the places of the defaults of a template's hidden parameters.
// They include one under a misspelt key, and one that is given twice.
var secretDefaults = inspect.Written[[]ir.Span]{Compute: func(m *ir.Module) (places []ir.Span) {
	var bodies []ir.Span
	for _, p := range m.Parameters {
		if p.Hidden {
			others := collect.Where(p.Body.Entries(), func(pair ir.Pair) bool { return pair.Value != p.Default })
			places = append(append(places, p.Default.Place()), defaultsIn(others)...)
			bodies = append(bodies, p.Body.Place())
		}
	}
	bodies = inspect.Joined(bodies)
	isInside := func(lost ir.Pair) bool { return len(inspect.Overlapping(bodies, lost.KeySpan)) > 0 }
	return append(places, defaultsIn(collect.Where(m.Lost, isInside))...)
}}

func defaultsIn(declaration []ir.Pair) (places []ir.Span) {
	for _, pair := range declaration {
		if meansDefault(pair.Key) {
			places = append(places, pair.Value.Place())
		}
	}
	return places
}

func meansDefault(key string) bool {
	keys := []string{"default", "value"}
	meant, _ := spelling.Nearest(key, keys)
	return meant != "" || slices.Contains(keys, key)
}

// lost finds the secrets in an entry that a duplicate key has replaced. Nothing reads it, so its keys must tell.
func (t *tracer) lost(entry ir.Pair) {
	takesSecret := func(traits *trait.Type) bool { return cmp.Or(traits.SecretKey, traits.SecretProperty) == entry.Key }
	switch value := entry.Value; {
	case !collect.IsNew(t.seen, step{expr: value, key: "lost " + entry.Key}):
	case DeclaresHidden(entry):
		t.found.Places = append(t.found.Places, defaultsIn(value.Entries())...)
	case value.Kind == ir.ScalarExpr:
		if entry.Key != "" && (t.found.Parameters[entry.Key] != nil || slices.ContainsFunc(types.All(), takesSecret)) {
			t.found.Places = append(t.found.Places, value.Span)
		}
	default:
		for _, item := range value.Items {
			t.lost(ir.Pair{Key: entry.Key, Value: item})
		}
		for _, pair := range value.Pairs {
			t.lost(pair)
		}
	}
}
