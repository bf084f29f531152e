package heat

import (
	"regexp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// Heat's events have a resource's old properties with the secrets in them, unmarked. The
// note says which properties may hold one. Without a note that can be trusted any may, if
// the stack has secrets at all. In those, only what is written elsewhere in the open is shown.

// concealAll marks what may be secret among the old properties.
func (w *world) concealAll() {
	w.suspects = w.findSuspects()
	for _, r := range w.rows {
		var now ir.Value
		if n := w.graph.Node(r.address); n != nil {
			now = n.Given
		}
		for _, e := range r.given.Entries() {
			if concealed := w.conceal(r, e.Key, e.Value, now.Get(e.Key)); concealed.IsSecret() {
				r.given = r.given.With(e.Key, concealed)
			}
		}
		if r.given.IsSecret() {
			r.Properties = state.Of(converted(w.catalog, r.Type, r.given))
		}
	}
}

var mentionsHidden = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(hidden|NoEcho)\\*"?\s*:`) })

// findSuspects returns a test of whether a part of a resource may hold a secret.
func (w *world) findSuspects() func(r *row, part string) bool {
	n := w.note()
	parts, noted := n.Lookup(noteSecretParts)
	if !noted || !n.whole || !isComplete(w.status()) || n.Get(noteOpaque).Truthy() {
		hasSecrets := w.blindRedactor().blind || parts.Len() > 0 || mentionsHidden().MatchString(ir.List(w.template, w.files).PythonJSON()) ||
			slices.ContainsFunc(w.leaves(), func(r *resource) bool { return types.Of(r.typeName).SecretAttribute != "" })
		return func(*row, string) bool { return hasSecrets }
	}
	return func(r *row, part string) bool {
		listed := slices.Concat(parts.Get(partsKey(r.typeName, r.address.Name())).Items(), parts.Get(partsKey(r.typeName, "*")).Items())
		return slices.ContainsFunc(listed, func(v ir.Value) bool { return v.Text() == part || v.Text() == "*" })
	}
}

// conceal marks what may be secret in the old value of one part of a resource. now is the new value.
func (w *world) conceal(r *row, part string, old, now ir.Value) ir.Value {
	if !w.suspects(r, part) {
		return old
	}
	if w.plain == nil {
		w.plain = w.inTheOpen()
	}
	own := words{}
	own.add(now)
	isPlain := func(text string) bool { return own[text] || w.plain[text] }
	var mark func(v ir.Value) ir.Value
	mark = func(v ir.Value) ir.Value {
		if v.Kind() == ir.ListKind || v.Kind() == ir.MapKind {
			return v.MapChildren(mark).SecretIf(slices.ContainsFunc(v.Keys(), func(key string) bool { return !isPlain(key) }))
		}
		return v.SecretIf(!v.IsNull() && !isPlain(v.PythonText()))
	}
	return mark(old)
}

// words is a set of keys and scalars that are no secret.
type words map[string]bool

func (set words) add(v ir.Value) {
	switch {
	case v.IsWhollySecret(), v.IsHole():
	case v.Kind() == ir.ListKind:
		for _, item := range v.Items() {
			set.add(item)
		}
	case v.Kind() == ir.MapKind:
		for _, e := range v.Entries() {
			set[e.Key] = true
			set.add(e.Value)
		}
	default:
		set[v.PythonText()] = true
	}
}

// inTheOpen returns generated ids, what the root template has under resources, and the parameters that are no secret.
func (w *world) inTheOpen() words {
	set, d := words{}, dialectOf(w.template)
	for _, r := range w.rows {
		if isGenerated(r.id) && !w.note().hidesID(r.resource) {
			set[r.id] = true
		}
	}
	set.add(w.template.Get(d.resources))
	for _, e := range w.graph.Root.Parameters.Entries() {
		declared := w.template.Get(d.parameters, e.Key)
		if !e.Value.IsSecret() && !declared.Get("hidden").Truthy() && !declared.Get("NoEcho").Truthy() && !w.note().lists(noteSecretFlags, e.Key) {
			set.add(ir.List(declared.Get("default"), w.environment.Get("parameters", e.Key), w.environment.Get("parameter_defaults", e.Key)))
		}
	}
	return set
}
