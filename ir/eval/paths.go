package eval

import (
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A miss is the step at which a path leads nowhere.
type miss struct {
	in, key ir.Value
	step    int
}

// follow walks a path as Python's indexing does. It returns a miss where there
// is none to be had. lenient takes "0" for an index, as only get_param does.
func follow(v ir.Value, path []ir.Value, lenient bool) (ir.Value, *miss) {
	for i, key := range path {
		next, found := element(v, key, lenient)
		if !found {
			return ir.Null(), &miss{v, key, i}
		}
		v = next.SecretIf(key.IsSecret() || v.IsWhollySecret())
	}
	return v, nil
}

func element(v, key ir.Value, lenient bool) (ir.Value, bool) {
	switch {
	case v.Kind() == ir.UnknownKind && key.IsKnown():
		return elementOfUnknown(v, key, lenient)
	case v.IsHole() || key.IsHole():
		return ir.Derived(ir.AnyType.Plain(), v, key), true
	case v.Kind() == ir.MapKind && key.Kind() == ir.StringKind:
		return v.Lookup(key.Text())
	}
	i, isIndex := asIndex(key, lenient)
	items := v.Items()
	for _, r := range v.Text() { // Python indexes a string too
		items = append(items, ir.String(string(r)))
	}
	if i < 0 {
		i += int64(len(items))
	}
	if !isIndex || i < 0 || i >= int64(len(items)) {
		return ir.Null(), false
	}
	return items[i], true
}

func elementOfUnknown(v, key ir.Value, lenient bool) (ir.Value, bool) {
	t, next := v.Type(), ir.AnyType.Plain()
	_, isIndex := asIndex(key, lenient)
	switch {
	case t.Fields != nil:
		field := t.Field(key.Text())
		if field == nil {
			return ir.Null(), false
		}
		next = field.Type
	case (t.Kind == ir.StringType || t.Kind == ir.ListType) && !isIndex:
		return ir.Null(), false
	case t.Kind == ir.MapType && t.Elem != nil && key.Kind() != ir.StringKind:
		return ir.Null(), false
	case t.Elem != nil:
		next = t.Elem
	}
	return ir.Derived(next, v), true
}

func asIndex(key ir.Value, lenient bool) (int64, bool) {
	switch key.Kind() {
	case ir.IntKind:
		return key.Int(), true
	case ir.BoolKind:
		if key.Bool() {
			return 1, true
		}
		return 0, true
	default:
		i, err := strconv.ParseInt(strings.TrimSpace(key.Text()), 10, 64)
		return i, lenient && err == nil
	}
}

// parameterPath follows get_param's path, which gives "" where it misses.
func (f frame) parameterPath(v ir.Value, path []ir.Value, call *ir.Expr) ir.Value {
	found, missed := follow(v, path, true)
	if missed == nil {
		if found.Trail() == nil {
			return found.At(call.Span)
		}
		return found.Via(call.Span, v.Trail().Parameter)
	}
	f.warnOfMiss(missed, call, 1, `""`)
	if missed.in.IsHole() {
		return ir.Derived(ir.StringType.Plain(), v).At(call.Span)
	}
	return ir.String("").At(call.Span)
}

// attributePath follows get_attr's path, which gives null where it misses.
func (f frame) attributePath(v ir.Value, path []ir.Value, call *ir.Expr) ir.Value {
	found, missed := follow(v, path, false)
	if missed == nil {
		return found
	}
	f.warnOfMiss(missed, call, len(call.Pairs[0].Value.Items)-len(path), "null")
	if missed.in.IsHole() {
		return ir.Derived(ir.AnyType.Plain(), v)
	}
	return ir.Null()
}

// warnOfMiss speaks up where a path is surely not meant to miss. A condition may
// test a map for an optional key, and a parent may read one from a child's output,
// so there it takes a key that is nearly right.
// first is the place of the path's first key among the call's arguments.
func (f frame) warnOfMiss(m *miss, call *ir.Expr, first int, result string) {
	at, written := call.Pairs[0].Value.Descend(strconv.Itoa(first + m.step))
	if !written || f.mode == placeholders || m.in.IsKnown() && !m.in.Truthy() {
		return
	}
	d := ir.Warningf(ruleAttributePath, at.Span, "%s finds no %s in %s", call.Pairs[0].Key, m.key, describe(m.in))
	d.Effect = "the result is " + result + ", with no error"
	d = d.Also(m.in.Origin(), "the value is set here")
	var keys []string
	if f.stack.run.mayCompare(m.in.Len()) {
		keys = m.in.Keys()
	}
	if m.in.Type().Fields != nil {
		keys = m.in.Type().FieldNames()
		d = d.Helpf("its keys are %s", list(keys))
	}
	if !m.in.IsWhollySecret() {
		d = suggest(d, m.key, keys)
	}
	_, quotedIndex := asIndex(m.key, true)
	switch text := m.key.Text(); {
	case strings.Contains(text, "%index%"):
		d = d.Helpf("a group replaces %%index%% only after this has run: pass the index and the whole value to a provider template, and look it up there")
	case m.in.Type().Kind == ir.ListType && quotedIndex && text != "":
		d = d.Helpf("get_attr takes an index only as a number: remove the quotes")
	case m.in.Kind() == ir.MapKind && f.isComputed(at):
		return
	case m.in.Kind() == ir.MapKind && d.Help == "" && (f.inCondition || call.Pairs[0].Key == "get_attr"):
		d.Severity = ir.Info
	}
	f.warn(d)
}
