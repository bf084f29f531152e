package yaql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// input converts template data.
func (m *machine) input(v ir.Value) value {
	defer m.enter().leave()
	switch v.Kind() {
	case ir.NullKind:
		return null{}
	case ir.BoolKind:
		return boolean(v.Bool())
	case ir.IntKind:
		return integer{v.BigInt()}
	case ir.FloatKind:
		return float(v.Float())
	case ir.StringKind:
		return text(v.Text())
	case ir.ListKind:
		return m.tuple(collect.Map(v.Items(), m.input)...)
	case ir.MapKind:
		return m.inputMap(v)
	default:
		return &hole{v}
	}
}

// isQuickToConvert reports whether a value may be converted at each read. A list is
// converted whole, with all the lists in it.
func isQuickToConvert(v ir.Value) bool {
	const short = 8
	isList := func(item ir.Value) bool { return item.Kind() == ir.ListKind }
	return len(v.Items()) <= short && !slices.ContainsFunc(v.Items(), isList)
}

// A Cache keeps the maps that have been converted, since large stacks run many
// expressions over the same data. It is not safe for concurrent use.
type Cache struct{ dicts map[mapKey]*dict }

type mapKey struct {
	first *ir.Entry // which no other map shares
	trail *ir.Step
}

// inputMap leaves the entries as they are, since most maps are only passed on or asked for one key.
func (m *machine) inputMap(v ir.Value) *dict {
	if m.Cache == nil || v.Len() == 0 {
		return &dict{data: v}
	}
	return collect.Cached(&m.Cache.dicts, mapKey{&v.Entries()[0], v.Trail()}, func() *dict { return &dict{data: v} })
}

// filled returns a dict with its keys and values set.
func (m *machine) filled(d *dict) *dict {
	if entries := d.data.Entries(); len(d.keys) < len(entries) {
		m.allocate(len(entries), entrySize)
		keys, values := make([]value, len(entries)), make([]value, len(entries))
		for i, e := range entries {
			keys[i], values[i] = text(e.Key), m.input(e.Value)
		}
		d.keys, d.values = keys, values
	}
	return d
}

// output converts a result to the data that it becomes in Heat's JSON.
func (m *machine) output(v value) ir.Value {
	const valueSize = 160 // an ir.Value, and the room that a growing slice leaves behind
	defer m.enter().leave()
	m.allocate(1, valueSize)
	switch v := v.(type) {
	case *hole:
		return v.Value
	case *dict:
		return m.outputDict(v)
	case datetime:
		return ir.String(strconv.Itoa(v.Year()) + v.Format("-01-02T15:04:05.000000"))
	}
	if is(v, iterableKind) {
		return m.outputList(v)
	}
	return m.scalar(v)
}

// outputDict gives back what has come from the data unchanged, unless its
// collections have to be counted.
func (m *machine) outputDict(d *dict) ir.Value {
	if !d.data.IsNull() && m.MaxItems <= 0 {
		m.allocate(d.data.Size(), 1) // it is shared here, but not when it is written out
		return d.data
	}
	m.checkCount(len(m.filled(d).keys))
	entries := make([]ir.Entry, len(d.keys))
	for i, key := range d.keys {
		entries[i] = ir.Entry{Key: m.outputKey(key), Value: m.output(d.values[i])}
	}
	return ir.Map(entries...)
}

func (m *machine) outputList(v value) ir.Value {
	if s, ok := v.(*set); ok && !s.view {
		v = m.newSet(m.items(s)) // the library copies it, which can change the order
	}
	var items []ir.Value
	for item := range m.items(m.limited(v)) {
		if v.kind() == setKind && item.kind()&(iterableKind|dictKind) != 0 {
			m.fail("a set that holds lists or maps, as items() gives, cannot be a result: add .toList()")
		}
		items = append(items, m.output(item))
	}
	return ir.List(items...)
}

func (m *machine) outputKey(key value) string {
	if t, ok := key.(text); ok {
		m.allocate(len(t), 1)
		return string(t)
	}
	if !is(key, nullKind|boolKind|numberKind) {
		m.fail("%s cannot be a key in the result", key.kind())
	}
	return m.scalar(key).PythonJSON()
}

func (m *machine) scalar(v value) ir.Value {
	switch v := v.(type) {
	case null:
		return ir.Null()
	case boolean:
		return ir.Bool(bool(v))
	case integer:
		m.checkDigits(v)
		return ir.BigInt(v.Int)
	case float:
		return ir.Float(float64(v))
	case text:
		m.allocate(len(v), 1)
		return ir.String(string(v))
	case gap:
		panic(m.at.errorf("the result holds an item that was left out: look for two commas in a row"))
	case *scope:
		panic(m.at.errorf("the result is a context, which is not data: follow let, with, def or unpack by -> and an expression"))
	}
	panic(m.at.errorf("the result holds %s, which is not data: turn it into a string or a number", v.kind()))
}

// str is YAQL's str, which spells null and booleans in its own way at the top.
func (m *machine) str(v value) string {
	if is(v, nullKind|boolKind) {
		return m.scalar(v).PythonJSON()
	}
	return m.pythonStr(v)
}

// pythonStr is Python's str.
func (m *machine) pythonStr(v value) string {
	switch v := v.(type) {
	case text:
		return string(v)
	case datetime:
		return v.text()
	case timespan:
		return v.text()
	}
	return m.repr(v)
}

// repr is Python's repr.
func (m *machine) repr(v value) string {
	defer m.enter().leave()
	m.weigh(v)
	switch v := v.(type) {
	case text:
		m.step(len(v) / 4)
		quoted := ir.List(m.scalar(v)).PythonText()
		return quoted[1 : len(quoted)-1]
	case *list:
		return m.reprList(v)
	case *set:
		if len(v.items) == 0 {
			return "frozenset()"
		}
		return "frozenset({" + m.reprItems(v.items) + "})"
	case *dict:
		parts := make([]string, len(m.filled(v).keys))
		for i, key := range v.keys {
			parts[i] = m.repr(key) + ": " + m.repr(v.values[i])
		}
		return "{" + m.join(parts, ", ") + "}"
	case datetime:
		return v.repr()
	case timespan:
		return v.repr()
	case gap:
		return "<NoValue>"
	case *regex:
		return "re.compile(" + m.repr(text(v.source)) + ")"
	}
	if is(v, nullKind|boolKind|numberKind) {
		return m.scalar(v).PythonText()
	}
	return "<" + v.kind().String() + ">" // Python shows a class and an address
}

func (m *machine) reprList(l *list) string {
	switch items := m.reprItems(l.items); {
	case l.mutable:
		return "[" + items + "]"
	case len(l.items) == 1:
		return "(" + items + ",)"
	default:
		return "(" + items + ")"
	}
}

func (m *machine) reprItems(items []value) string {
	return m.join(collect.Map(items, m.repr), ", ")
}

// join is strings.Join within the memory limit.
func (m *machine) join(parts []string, separator string) string {
	for _, part := range parts {
		m.allocate(len(part)+len(separator), 1)
	}
	return strings.Join(parts, separator)
}

// show names a value in a message, unless it may be secret.
func (m *machine) show(v value) string {
	switch {
	case m.secret:
		return ir.String("").Secret().String()
	case is(v, nullKind|boolKind|numberKind|textKind):
		return m.scalar(v).String()
	}
	return "(" + v.kind().String() + ")"
}

func (f float) text() string { return ir.Float(float64(f)).PythonText() }
