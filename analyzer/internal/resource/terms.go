package resource

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// A term is a statement about a map of properties, with words for it.
type term struct {
	text  string
	keys  []string // the properties that it reads
	holds func(scope) ir.Truth
}

// given holds when the property is not None in Heat, which turns a written null
// into an empty value. So it holds for any key that is written.
func given(key string) term {
	return term{key, []string{key}, func(s scope) ir.Truth {
		if s.lacks(key) {
			return ir.No
		}
		v := s.key(key)
		fromParameter := v.Trail() != nil && v.Trail().Parameter != nil
		switch _, exact := v.Written(); {
		case v.Kind() == ir.UnknownKind && !fromParameter && v.early() != ir.Yes: // an if may drop the key
			return ir.Maybe
		case !exact && v.early() != ir.No && v.Referent() == "":
			return ir.Maybe
		}
		return ir.TruthOf(!v.IsNull())
	}}
}

// filled holds when Python takes the property for true.
func filled(key string) term {
	return term{key, []string{key}, func(s scope) ir.Truth {
		if s.lacks(key) {
			return ir.No
		}
		v := s.key(key)
		if early := v.early(); early != ir.No {
			return early.Not()
		}
		return v.Filled()
	}}
}

// on holds when a boolean property is true.
func on(key string) term { return filled(key).called(key + ": true") }

// is holds when the property has one of the values.
func is(key string, values ...string) term {
	return test(key, key+": "+phrase.Join(values, "or"), func(v ir.Value) bool {
		return !v.IsNull() && slices.Contains(values, v.PythonText())
	})
}

// test holds when the function accepts the property's known value.
func test(key, text string, accepts func(ir.Value) bool) term {
	return term{text, []string{key}, func(s scope) ir.Truth {
		if v := s.key(key); v.known() && (v.IsKnown() || v.Kind() == ir.ListKind) {
			return ir.TruthOf(accepts(v.Value))
		}
		return ir.Maybe
	}}
}

// several holds when a list has more than one item.
func several(key string) term {
	return test(key, "more than one entry in "+key, func(v ir.Value) bool { return v.Len() > 1 })
}

func (t term) called(text string) term { return term{text, t.keys, t.holds} }

func not(t term) term {
	return term{"no " + t.text, t.keys, func(s scope) ir.Truth { return t.holds(s).Not() }}
}

func either(terms ...term) term {
	return combine(terms, "or", ir.No, func(a, b ir.Truth) ir.Truth { return max(a, b) })
}

func both(terms ...term) term {
	return combine(terms, "and", ir.Yes, func(a, b ir.Truth) ir.Truth { return min(a, b) })
}

func combine(terms []term, word string, start ir.Truth, join func(a, b ir.Truth) ir.Truth) term {
	var texts, keys []string
	for _, t := range terms {
		texts, keys = append(texts, t.text), append(keys, t.keys...)
	}
	return term{phrase.Join(texts, word), keys, func(s scope) ir.Truth {
		answer := start
		for _, t := range terms {
			answer = join(answer, t.holds(s))
		}
		return answer
	}}
}

// each makes one term for each key.
func each(kind func(string) term, keys ...string) []term {
	return collect.Map(keys, kind)
}
