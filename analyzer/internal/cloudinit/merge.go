package cloudinit

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A Loss is a list or a map of one part that gives way to that of another.
type Loss struct {
	Key        string // "" if the whole part is lost, since its merge_how says nothing of maps
	Lost, Kept int    // the parts
}

// Merge returns the cloud-config that the parts make together, and what is lost on
// the way. A scalar that a later part replaces is no loss: that is how one overrides it.
func Merge(parts []ir.Value) (merged ir.Value, losses []Loss) {
	var entries []ir.Entry
	type holder struct{ entry, part int }
	holders := map[string]holder{}
	for i, part := range parts {
		how := mergersOf(part)
		if how != nil && how["dict"] == nil {
			losses = append(losses, Loss{Lost: i, Kept: i})
			continue
		}
		for _, e := range part.Entries() {
			h, has := holders[e.Key]
			if e.Key == "merge_how" || e.Key == "merge_type" {
				continue
			}
			if !has {
				holders[e.Key], entries = holder{len(entries), i}, append(entries, e)
				continue
			}
			old := entries[h.entry].Value
			switch how.outcome(old, e.Value) {
			case keepsNew:
				if lacks(e.Value, old) {
					losses = append(losses, Loss{e.Key, h.part, i})
				}
				holders[e.Key], entries[h.entry] = holder{h.entry, i}, e
			case keepsOld:
				if lacks(old, e.Value) {
					losses = append(losses, Loss{e.Key, i, h.part})
				}
			case joins:
				entries[h.entry].Value = ir.List(slices.Concat(old.Items(), e.Value.Items())...).Like(old)
			case blends:
				entries[h.entry].Value = ir.Unknown(ir.AnyType.Plain())
			}
		}
	}
	return ir.Map(entries...), losses
}

// lacks reports whether kept is sure to be without an item or a key that lost has.
func lacks(kept, lost ir.Value) bool {
	if kept.IsHole() || kept.Len() == 0 { // an empty one is meant to take the other away
		return false
	}
	if lost.Kind() == ir.MapKind {
		return slices.ContainsFunc(lost.Keys(), func(key string) bool { _, has := kept.Lookup(key); return !has })
	}
	items := collect.Set(collect.Map(kept.Items(), spelt))
	missing := collect.Where(lost.Items(), func(item ir.Value) bool { return !items[spelt(item)] })
	return len(missing) > len(collect.Where(kept.Items(), func(item ir.Value) bool { return item.IsHole() && len(item.Parts()) == 1 }))
}

// spelt returns the known parts of a value, to tell it from another.
func spelt(v ir.Value) string { return ir.List(v.Parts()...).PythonJSON() }

// mergers holds the settings of each merger that a part names. It is nil for the default.
type mergers map[string]map[string]bool

type outcome uint8

const (
	keepsNew outcome = iota
	keepsOld
	joins  // two lists
	blends // in a way that is not followed here
)

func (m mergers) outcome(old, later ir.Value) outcome {
	dict, list := m["dict"], m["list"]
	switch {
	case m == nil || dict["replace"]:
		return keepsNew
	case dict[unknownSetting] || old.IsHole() || later.IsHole() || later.Kind() == ir.MapKind:
		return blends
	case later.Kind() != ir.ListKind || old.Kind() != ir.ListKind || !dict["recurse_list"] && !dict["recurse_array"] || list == nil:
		return keepsOld
	case list["append"] || list["prepend"]:
		return joins
	case list["no_replace"]:
		return keepsOld
	}
	return keepsNew // item by item
}

const unknownSetting = "?"

// MergeKey returns the key under which a part says how it is merged.
func MergeKey(part ir.Value) string {
	if part.Get("merge_how").IsNull() {
		return "merge_type"
	}
	return "merge_how"
}

func mergersOf(part ir.Value) (m mergers) {
	how := part.Get(MergeKey(part))
	if !how.IsKnown() {
		return mergers{"dict": {unknownSetting: true}}
	}
	add := func(name string, settings ...string) {
		if name = strings.TrimPrefix(strings.TrimSpace(name), "m_"); name != "" {
			set := map[string]bool{}
			for _, setting := range settings {
				set[strings.TrimSpace(setting)] = true
			}
			collect.Put(&m, name, set)
		}
	}
	for call := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(how.Text()), "-", "_"), "+") {
		name, settings, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(call), ")"), "(")
		add(name, strings.Split(settings, ",")...)
	}
	for _, item := range how.Items() {
		if words := collect.Map(item.Items(), ir.Value.Text); len(words) > 0 {
			add(words[0], words[1:]...)
			continue
		}
		settings := item.Get("settings")
		add(item.Get("name").Text(), append(collect.Map(settings.Items(), ir.Value.Text), strings.Split(settings.Text(), ",")...)...)
	}
	return m
}
