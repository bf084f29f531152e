package eval

import (
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// parameterPath follows get_param's path, which gives "" where it misses.
func (f frame) parameterPath(v ir.Value, path []ir.Value, call *ir.Expr) ir.Value {
	if f.missesInAttribute(v, path, call, 1, `""`) {
		return ir.String("").At(call.Span)
	}
	found, missed := f.follow(v, path, true)
	if missed == nil {
		if found.Trail() == nil {
			return found.At(call.Span)
		}
		return found.Via(call.Span, v.Trail().Parameter)
	}
	f.warnOfMiss(missed, call, 1, `""`)
	if missed.In.IsHole() {
		return ir.Derived(ir.StringType.Plain(), v).At(call.Span)
	}
	return ir.String("").At(call.Span)
}

// attributePath follows get_attr's path, which gives null where it misses.
func (f frame) attributePath(v ir.Value, path []ir.Value, call *ir.Expr) ir.Value {
	first := len(call.Call().Args.Items) - len(path)
	if f.missesInAttribute(v, path, call, first, "null") {
		return ir.Null()
	}
	found, missed := f.follow(v, path, false)
	if missed == nil {
		return found
	}
	f.warnOfMiss(missed, call, first, "null")
	if missed.In.IsHole() && !inspect.IsDetailed(missed.In.Type()) {
		return ir.Derived(ir.AnyType.Plain(), v)
	}
	return ir.Null()
}

// follow is [function.Follow] with the guesses of a backend that makes values up.
func (f frame) follow(v ir.Value, path []ir.Value, lenient bool) (ir.Value, *function.Miss) {
	found, missed := function.Follow(v, path, lenient)
	guess := f.stack.run.options.Guess
	if missed == nil || guess == nil || missed.In.Kind() != ir.MapKind {
		return found, missed
	}
	if guessed := guess(missed.In, missed.Key); !guessed.IsNull() {
		if further, again := f.follow(guessed, path[missed.Step+1:], lenient); again == nil {
			return further, nil
		}
	}
	return found, missed
}

// warnOfMiss speaks up where a path is surely not meant to miss. A condition may
// test a map for an optional key, and a parent may read one from a child's output,
// so there it takes a key that is nearly right.
// first is the place of the path's first key among the call's arguments.
func (f frame) warnOfMiss(m *function.Miss, call *ir.Expr, first int, result string) {
	at, written := call.Call().Args.Descend(strconv.Itoa(first + m.Step))
	if !written || f.mode == placeholders || m.In.IsKnown() && !m.In.Truthy() {
		return
	}
	// The members of a group would each say the same, and only the first of the worst is shown.
	if last := f.unit.missed; last.key == at && m.In.Kind() == ir.MapKind && (last.severity == ir.Warning || !f.stack.run.resemblesKey(m)) {
		return
	}
	d := ir.Warningf(rulename.MissingPath, at.Span, "%s finds no %s in %s", call.Call().Function, m.Key, describe(m.In))
	d.Effect = "the result is " + result + ", with no error"
	d = d.Also(m.In.Origin(), "the value is set here")
	var keys []string
	if f.stack.run.mayCompare(m.In.Len()) {
		keys = m.In.Keys()
	}
	if m.In.Type().Fields != nil {
		keys = m.In.Type().FieldNames()
		d = d.Helpf("its keys are %s", phrase.List(keys))
	}
	if !m.In.IsWhollySecret() {
		d = suggest(d, m.Key, keys)
	}
	_, ofAttribute := call.Term.(*ir.AttributeRef)
	_, notAnIndex := strconv.ParseInt(strings.TrimSpace(m.Key.Text()), 10, 64)
	switch text := m.Key.Text(); {
	case m.In.IsHole() && m.In.Type().Kind == ir.ListType && (m.Key.Kind() == ir.IntKind || notAnIndex == nil && !ofAttribute):
		d = d.Helpf("its length is at most %s, and indexes start at 0", conform.First(m.In.Type(), ir.Length).Max)
	case strings.Contains(text, "%index%"):
		d = d.Helpf("a group replaces %%index%% only after this has run: pass the index and the whole value to a provider template, and look it up there")
	case m.In.Type().Kind == ir.ListType && notAnIndex == nil:
		d = d.Helpf("get_attr takes an index only as a number: remove the quotes")
	case m.In.Type().Elem.Field(text) != nil && m.In.Type().Kind == ir.ListType:
		d = d.Helpf("put an index such as 0 before %s", m.Key)
	case m.In.Kind() == ir.MapKind && at.IsComputed():
		return
	case m.In.Kind() == ir.MapKind && d.Help == "" && (f.inCondition || ofAttribute):
		d.Severity = ir.Info
	}
	if m.In.Kind() == ir.MapKind {
		f.unit.missed = miss{at, d.Severity}
	}
	f.warn(d)
}

type miss struct {
	key      *ir.Expr
	severity ir.Severity
}

// resemblesKey reports whether the key that a map lacks is close to one that it has.
func (r *run) resemblesKey(m *function.Miss) bool {
	if !r.mayCompare(m.In.Len()) {
		return false
	}
	near, _ := spelling.Nearest(m.Key.Text(), m.In.Keys())
	return near != ""
}
