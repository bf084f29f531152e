package planner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A sketch is a value with a gap for each part that is not known yet.

const idOf = "id of "

var gaps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`«([^«»]*)»`) })

// awaited returns the names in a sketch's gaps.
func awaited(sketch ir.Value) map[string]bool {
	names := map[string]bool{}
	for v := range sketch.Scalars() {
		for _, found := range gaps().FindAllStringSubmatch(v.Text(), -1) {
			for name := range strings.SplitSeq(found[1], ", ") {
				names[name] = true
			}
		}
	}
	return names
}

func isGap(v ir.Value) bool { return v.Text() != "" && gaps().FindString(v.Text()) == v.Text() }

// fills reports whether a value is a sketch with some or all of its gaps filled.
func (f *forecast) fills(sketch, v ir.Value) bool {
	switch {
	case sameValue(sketch, v):
		return true
	case isGap(sketch) && v.Kind() != ir.StringKind:
		return !f.staysOpen(sketch.Text())
	case sketch.Kind() != v.Kind() || sketch.Len() != v.Len():
		return false
	case sketch.Kind() == ir.StringKind:
		return f.fillsText(sketch.Text(), v.Text())
	case sketch.Kind() == ir.MapKind:
		return !slices.ContainsFunc(sketch.Entries(), func(e ir.Entry) bool {
			other, has := v.Lookup(e.Key)
			return !has || !f.fills(e.Value, other)
		})
	}
	return sketch.Kind() == ir.ListKind && slices.EqualFunc(sketch.Items(), v.Items(), f.fills)
}

// staysOpen reports whether a gap waits only for resources that this run is still to make, so that no value can have filled it.
func (f *forecast) staysOpen(gap string) bool {
	for name := range strings.SplitSeq(strings.Trim(gap, "«»"), ", ") {
		if !f.isToCome(name) {
			return false
		}
	}
	return true
}

func (f *forecast) isToCome(name string) bool {
	if address, isID := strings.CutPrefix(name, idOf); isID {
		s := f.Step(ir.Address(address))
		return s != nil && s.Makes() && !f.referenceAfter(s).IsKnown()
	}
	for i := range name { // both an address and an attribute may have dots
		if name[i] != '.' {
			continue
		}
		if s := f.Step(ir.Address(name[:i])); s != nil && s.Node.Child == nil {
			return s.Makes()
		}
	}
	return false
}

// fillsText lets any text fill the gap of an attribute that can be known by now, but that of an id only the resource's own.
func (f *forecast) fillsText(sketch, text string) bool {
	sketch = gaps().ReplaceAllStringFunc(sketch, func(gap string) string {
		address, isID := strings.CutPrefix(strings.Trim(gap, "«»"), idOf)
		s := f.Step(ir.Address(address))
		switch {
		case f.staysOpen(gap):
			return gap
		case !isID || s == nil:
			return anyText
		}
		return cmp.Or(f.referenceAfter(s).Text(), anyText)
	})
	runs := strings.Split(sketch, anyText)
	return sketch == text || len(runs) > 1 && Matches(text, runs)
}

// Matches reports whether a text consists of the runs, in order, with any text between one and the next.
// There must be at least two.
func Matches(text string, runs []string) bool {
	rest, ok := strings.CutPrefix(text, runs[0])
	for i := 1; ok && i < len(runs)-1; i++ {
		_, rest, ok = strings.Cut(rest, runs[i])
	}
	return ok && strings.HasSuffix(rest, runs[len(runs)-1])
}

// anyText is no UTF-8, and so in no value that is shown.
const anyText = "\xff"

// sameValue compares two values as JSON holds them.
func sameValue(a, b ir.Value) bool {
	if ir.Equal(a, b) {
		return true
	}
	x, _ := a.MarshalJSON() // both are known
	y, _ := b.MarshalJSON()
	return string(x) == string(y)
}
