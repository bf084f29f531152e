package resource

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/cinder"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

var notInCloud = builtin.Define(rule.Rule{
	Name:     "not-in-cloud",
	Summary:  "a flavor, an image, a network or the like that the target does not list",
	Severity: ir.Error,
	Run:      offline.findUnlisted,
})

var imageTooLarge = builtin.Define(rule.Rule{
	Name:     "image-too-large",
	Summary:  "an image that needs more memory or disk than its flavor or volume has",
	Severity: ir.Error,
	Run:      offline.findLargeImages,
})

// An inventory is the target's list of one kind of thing.
type inventory struct {
	kind
	items   map[string]*catalog.Item // by name and by id; nil where two share a name
	names   []string
	made    map[string]bool // the names that the stack gives to its own
	anyName bool            // there are names that are not known
	anyID   bool
	anyCase bool
}

// caseless lists the kinds whose names a database looks up, which may ignore case.
var caseless = []string{"cinder.vtype", "designate.zone", "neutron.qos_policy", "neutron.subnetpool", "octavia.availabilityzone", "octavia.flavor"}

// inventories has the values of ir.Type.Identifies as keys, and only the lists that the target gives.
var inventories = rule.Fact[map[string]*inventory]{Compute: func(pass *rule.Pass) map[string]*inventory {
	all := map[string]*inventory{}
	if t := pass.Target; t != nil {
		for name, items := range schemas.Lists(t) {
			if *items != nil {
				all[name] = newInventory(pass, kinds()[name], *items)
				all[name].anyCase = slices.Contains(caseless, name)
			}
		}
	}
	return all
}}

func newInventory(pass *rule.Pass, k kind, items []catalog.Item) *inventory {
	list := &inventory{kind: k, items: map[string]*catalog.Item{}, made: map[string]bool{}}
	for i, item := range items {
		if _, twice := list.items[item.Name]; twice {
			list.items[item.Name] = nil
		} else {
			list.items[item.Name], list.names = &items[i], append(list.names, item.Name)
		}
		list.anyName = list.anyName || item.Name == ""
		list.anyID = list.anyID || item.ID == "" && k.noun != "key pair"
	}
	for i, item := range items {
		list.items[item.ID] = &items[i]
	}
	delete(list.items, "")
	for p := range property.Made(pass, k.makers...) {
		for _, key := range []string{"name", "flavorid", "id"} {
			list.made[p.Get(key).Text()] = true
			list.anyName = list.anyName || p.Get(key).IsHole()
		}
	}
	return list
}

// find returns the item that a value names, or one that states nothing.
func (list *inventory) find(v ir.Value) catalog.Item {
	if list == nil || list.items[v.Text()] == nil {
		return catalog.Item{}
	}
	return *list.items[v.Text()]
}

// lacks reports whether the cloud is sure to have nothing with this name or id, even once the stack is made.
func (list *inventory) lacks(name string) bool {
	_, listed := list.items[name]
	if !listed && list.anyCase {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		listed = slices.ContainsFunc(list.names, same) || slices.ContainsFunc(slices.Collect(maps.Keys(list.made)), same)
	}
	isID := strings.Trim(name, "0123456789") == "" || accept.LooksLikeID(name) // a flavor's id may be a number
	return name != "" && !listed && !list.made[name] && !list.anyName && (!isID || !list.anyID)
}

// unlisted remembers its findings, since many nodes share one value and a suggestion is costly.
type unlisted struct {
	pass   *rule.Pass
	demand Demand
	seen   map[unlistedKey]bool
}

type unlistedKey struct {
	list   *inventory
	name   string
	at     ir.Span
	exists ir.Truth
}

func (demand Demand) findUnlisted(pass *rule.Pass) {
	lists := inventories.Of(pass)
	if len(lists) == 0 {
		return
	}
	u := unlisted{pass, demand, map[unlistedKey]bool{}}
	outlived := map[[2]string]bool{} // the names that resources have, and the run does not need
	for _, use := range namings.Of(pass) {
		if demand.looksUp(pass, use.Field) {
			u.check(use.Node, lists[use.identifies], use.Value, use.Place())
		} else if !property.OnHeat(pass) {
			outlived[[2]string{use.identifies, use.Text()}] = true
		}
	}
	u.checkConstraints(lists, outlived)
}

// checkConstraints is for the parameters that must name an object.
func (u unlisted) checkConstraints(lists map[string]*inventory, outlived map[[2]string]bool) {
	for stack := range u.pass.Graph.Stacks() {
		if stack.Module == nil || stack.Exists() == ir.No {
			continue
		}
		for _, p := range stack.Module.Parameters {
			for _, c := range p.Type.Constraints {
				if v := stack.Parameters.Get(p.Name); c.Kind == ir.Custom {
					for _, item := range append(v.Items(), v) {
						if !outlived[[2]string{c.Text, item.Text()}] {
							u.check(stack.Parent, lists[c.Text], item, c.Span)
						}
					}
				}
			}
		}
	}
}

// check reports a name where it is written, so that all its uses give one finding.
// A name from a flag is written nowhere, and is reported at its first use.
func (u unlisted) check(n *ir.Node, list *inventory, v ir.Value, usedAt ir.Span) {
	if list == nil || !list.lacks(v.Text()) || !u.demand.names(n) {
		return
	}
	key := unlistedKey{list, v.Text(), writtenAt(v), ir.Yes}
	if n != nil {
		key.exists = n.Exists
	}
	if !collect.IsNew(u.seen, key) {
		return
	}
	at := v.Origin().Or(usedAt)
	holder, help, orPull := "target", "if the cloud has it by now, run hotc target pull again", ", or run hotc target pull again"
	if u.demand != nil {
		holder, help, orPull = "cloud", "", ""
	}
	d := u.pass.Findingf(at, "the %s has no %s %s", holder, list.noun, v)
	for _, span := range inspect.Way(v) {
		if span != at && span != usedAt {
			d = d.Also(span, "passed on here")
		}
	}
	if usedAt != at {
		d = d.Also(usedAt, "it must name %s here", phrase.A(list.noun))
	}
	d.Effect, d.Help = "the look-up fails, and so does the stack", help
	if count := len(list.names); count > 0 && count <= 8 {
		d = d.Helpf("use %s%s", phrase.Join(slices.Sorted(slices.Values(list.names)), "or"), orPull)
	}
	if !v.IsSecret() {
		d = d.Suggest(v.Text(), spelling.Among(list.names, v.Text(), spelling.Itself))
		d.Edits = nil // names such as ubuntu-22 and ubuntu-24 are one slip apart
	}
	u.pass.Report(n, d)
}

// writtenAt is a value's origin, or nowhere if that only reads a parameter which a flag set.
func writtenAt(v ir.Value) ir.Span {
	origin := v.Origin()
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Span == origin && step.Parameter != nil {
			return ir.Span{}
		}
	}
	return origin
}

func (demand Demand) findLargeImages(pass *rule.Pass) {
	lists := inventories.Of(pass)
	images, flavors := lists["glance.image"], lists["nova.flavor"]
	if images == nil {
		return
	}
	check := func(image, holder property.Field, needs, has int, unit string) {
		if has > 0 && has < needs && demand.looksUp(pass, image) {
			d := holder.Findingf("image %s needs %d %s, and %s %s gives less", image.Value, needs, unit, holder.Label(), holder.Value)
			d.Effect, d.Help = "the cloud refuses to make it", "choose a larger "+holder.Label()
			pass.Report(holder.Node, image.Note(d, "the image is chosen here"))
		}
	}
	for p := range property.Made(pass, nova.Server) {
		image, flavor := p.Key("image"), p.Key("flavor")
		needs, has := images.find(image.Value), flavors.find(flavor.Value)
		if has.RAM > 0 && has.RAM < needs.MinRAM {
			check(image, flavor, needs.MinRAM, has.RAM, "MiB of memory")
		} else if has.Disk != nil {
			check(image, flavor, needs.MinDisk, *has.Disk, "GiB of disk")
		}
		for _, disk := range p.Key("block_device_mapping_v2").Elements() {
			size := disk.Key("volume_size")
			check(disk.Key("image"), size, images.find(disk.Get("image")).MinDisk, int(size.Int()), "GiB of disk")
		}
	}
	for p := range property.Made(pass, cinder.Volume) {
		check(p.Key("image"), p.Key("size"), images.find(p.Get("image")).MinDisk, int(p.Get("size").Int()), "GiB of disk")
	}
}
