package planner

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// outputDiff returns how the run changes the stack's outputs, and the new values of at least those that change.
func (t *describer) outputDiff() (diff []runtime.Difference, next ir.Value) {
	if t.stack == nil || t.broken {
		return nil, next
	}
	var names []string
	var old ir.Value
	switch {
	case t.isNew:
	case t.Delegate == nil:
		old = t.Have.Get(state.Root).Stack.Outputs.Value
	default:
		if names, old = t.Delegate.Outputs(); len(names) == 0 {
			return nil, next
		}
	}
	t.inOutputs = true
	now, _ := t.stack.Outputs() // the run warns of one that is faulty, and makes it null
	if t.inOutputs = false; names == nil {
		names = slices.Concat(old.Keys(), now.Keys())
	}
	pick := func(outputs ir.Value) ir.Value {
		var entries []ir.Entry
		for _, name := range names {
			if v, has := outputs.Lookup(name); v.IsPoisoned() {
				entries = append(entries, ir.Entry{Key: name})
			} else if has {
				entries = append(entries, ir.Entry{Key: name, Value: v})
			}
		}
		return ir.Map(entries...)
	}
	now = pick(now)
	return t.show(slices.DeleteFunc(deltas([]ir.Value{}, nil, pick(old), now), t.isAsItWas)), t.withoutUnmarked(now)
}

// withoutUnmarked makes an unknown of each text that holds a secret and is not marked as one.
func (t *describer) withoutUnmarked(v ir.Value) ir.Value {
	isMasked := func(text string) bool { return t.mask(text) != text }
	switch {
	case v.IsWhollySecret():
		return v
	case v.Kind() == ir.StringKind && isMasked(v.Text()), slices.ContainsFunc(v.Keys(), isMasked):
		return ir.Unknown(ir.AnyType.Plain())
	}
	return v.MapChildren(t.withoutUnmarked)
}

// readsAnew reports whether an output reads an attribute that an executor asks the cloud for in
// each run. Some of those, such as a console's URL, differ each time, which is no change.
func (f *forecast) readsAnew(have *state.Record, attribute string) bool {
	_, recorded := have.Attributes.Lookup(attribute)
	return f.inOutputs && f.Delegate == nil && f.Settled == nil && !recorded
}

// isAsItWas reports whether a value is unknown only for what the run leaves alone, and fits the old one.
func (t *describer) isAsItWas(d delta) bool {
	changes := func(source ir.Source) bool {
		if source.Node == "" { // a parameter, which another stack may be about to change
			return slices.ContainsFunc(t.Program.Environment.Parameters, func(b *ir.Binding) bool { return b.Pending && b.Name == source.Name })
		}
		s := t.Step(source.Node)
		return s != nil && s.Action != runtime.Keep
	}
	if t.isNew || t.Settled != nil || d.after == nil || d.after.IsKnown() || slices.ContainsFunc(d.after.Sources(), changes) {
		return false
	}
	if t.Delegate == nil && t.isRewritten(d.path[0].Text()) {
		return false
	}
	if d.before == nil { // it was null, unless it is new
		_, had := t.Have.Get(state.Root).Stack.Outputs.Lookup(d.path[0].Text())
		return had
	}
	return d.after.IsHole() && len(d.after.Parts()) == 1 || t.fills(t.printable(*d.after), t.printable(*d.before))
}

// isRewritten reports whether an output is written otherwise than at the last apply.
func (t *describer) isRewritten(name string) bool {
	if t.outputTexts == nil {
		t.outputTexts = OutputTexts(t.Program, t.stack.Instance())
	}
	old, noted := t.Have.Get(state.Root).Stack.OutputTexts[name]
	return noted && old != t.outputTexts[name]
}

// OutputTexts returns a digest of what each output that reads an attribute is written as, with the
// parameters, the conditions and the nested outputs that it names.
func OutputTexts(program *ir.Program, root *ir.Stack) (digests map[string]string) {
	nested := sync.OnceValue(func() string { return nestedOutputs(program) })
	isStack := map[*ir.Resource]bool{}
	for _, n := range root.Nodes {
		if n.Child != nil {
			isStack[n.Resource] = true
		}
	}
	for _, o := range root.Module.Outputs {
		texts, reads, seen := []string{o.Value.Data().PythonJSON()}, false, map[*ir.Condition]bool{}
		var visit func(e *ir.Expr) bool
		visit = func(e *ir.Expr) bool {
			switch term := e.Term.(type) {
			case *ir.ParameterRef:
				if p := term.Parameter; p != nil && !root.Parameters.Get(p.Name).IsSecret() {
					texts = append(texts, root.Parameters.Get(p.Name).PythonJSON())
				}
			case *ir.ConditionRef:
				if c := term.Condition; c != nil && collect.IsNew(seen, c) {
					texts = append(texts, c.Body.Data().PythonJSON())
					c.Body.Walk(visit)
				}
			case *ir.AttributeRef:
				if reads = true; isStack[term.Resource] {
					texts = append(texts, nested())
				}
			}
			return true
		}
		if o.Value.Walk(visit); reads {
			collect.Put(&digests, o.Name, digest(texts))
		}
	}
	return digests
}

// nestedOutputs leaves the names of the files out, which are others in a plan.
func nestedOutputs(program *ir.Program) string {
	var texts []string
	for _, m := range program.Modules {
		if m != program.Root && !ir.InLibrary(m.File) {
			for _, o := range m.Outputs {
				texts = append(texts, o.Name+" "+o.Value.Data().PythonJSON())
			}
		}
	}
	return digest(collect.Union(texts, nil))
}

func digest(texts []string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	return hex.EncodeToString(sum[:8])
}
