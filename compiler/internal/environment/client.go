package environment

import (
	"cmp"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/ir"
)

// asSent returns a value as the engine sees it. The client sends an environment
// as JSON and the engine reads that as YAML 1.1, where 1e-05 is a string.
func asSent(e *ir.Expr) ir.Value {
	if inspect.HasScalar(e, becomesText) {
		return reread(e.Data())
	}
	return e.Data()
}

func becomesText(v ir.Value) bool {
	return v.Kind() == ir.FloatKind && !strings.Contains(v.PythonJSON(), ".")
}

func reread(v ir.Value) ir.Value {
	if becomesText(v) {
		return ir.String(v.PythonJSON()).Like(v)
	}
	return v.MapChildren(reread)
}

// A slot is a key of all the files laid over each other.
type slot struct {
	other *ir.Pair // set while the key holds something that is neither a map nor null
	inner map[string]*slot
}

// checkClientMerge finds what makes the client fail. Before it sends the files
// it lays them over each other (heatclient's deep_update), and although Heat
// does not use the result, a map that lands on another kind of value stops it.
func (m *merger) checkClientMerge(files []*File) {
	if len(files) < 2 {
		return
	}
	top := &slot{}
	lists := map[string]ir.Span{}
	for _, file := range files {
		if file.document == nil || file.Partial {
			continue
		}
		for i := range file.document.Pairs {
			section := &file.document.Pairs[i]
			m.overlay(top, section, nil)
			m.checkSingleList(section, lists)
		}
	}
}

// overlay lays a pair over its slot. The owner is the pair of the section that
// it lies in, whose key is the only one that is sure not to be secret.
func (m *merger) overlay(parent *slot, pair, owner *ir.Pair) {
	s := collect.Cached(&parent.inner, pair.Key, func() *slot { return &slot{} })
	switch {
	case pair.Value.IsNull():
		s.other = nil
	case !shape.IsMap(pair.Value):
		*s = slot{other: pair}
	case s.other == nil:
		for i := range pair.Value.Pairs {
			inner := &pair.Value.Pairs[i]
			m.overlay(s, inner, cmp.Or(owner, inner))
		}
	case len(pair.Value.Pairs) > 0:
		owner = cmp.Or(owner, pair)
		m.faulty[owner.KeySpan] = true
		m.Add(ir.Errorf(ruleMerge, pair.KeySpan, "in %q a map replaces %s of an earlier file, on which Heat's client fails", owner.Key, shape.Describe(s.other.Value)).
			Also(s.other.KeySpan, "the earlier value").Helpf("make the earlier value a map, such as {}"))
		*s = slot{}
	}
}

// checkSingleList finds a list section in a second file. Heat 19 merges every
// section as a map, and fails on those.
func (m *merger) checkSingleList(section *ir.Pair, seen map[string]ir.Span) {
	if section.Key != encryptedKey && section.Key != sinksKey || len(section.Value.Items) == 0 {
		return
	}
	if first, ok := seen[section.Key]; ok {
		m.Add(ir.Errorf(ruleMerge, section.KeySpan, "Heat cannot merge the %s of two files", section.Key).
			Also(first, "the earlier list").Helpf("list them all in one file"))
		return
	}
	seen[section.Key] = section.KeySpan
}
