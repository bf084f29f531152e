package boot

import (
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/cloudinit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// mergedByHeader is the subtype of no real part. It marks a message whose merging is not followed.
const mergedByHeader = "?"

// merge reports what the parts lose to each other, and returns their cloud-config, which may be unknown.
func (r *reader) merge(parts []part) ir.Value {
	r.checkFileNames(parts)
	if slices.ContainsFunc(parts, func(p part) bool { return p.subtype == mergedByHeader }) {
		return unknown
	}
	configs := collect.Where(parts, func(p part) bool { return p.config.Kind() == ir.MapKind })
	merged, losses := cloudinit.Merge(collect.Map(configs, func(p part) ir.Value { return p.config }))
	for _, loss := range capped(losses) {
		r.lost(loss, configs[loss.Lost], configs[loss.Kept])
	}
	mayConfigure := func(p part) bool {
		return p.config.IsHole() || !slices.Contains([]string{cloudinit.Config, cloudinit.Script, cloudinit.BootHook, cloudinit.Plain, cloudinit.HeatData}, p.subtype)
	}
	if slices.ContainsFunc(parts, mayConfigure) {
		return unknown
	}
	return merged
}

func (r *reader) lost(loss cloudinit.Loss, lost, kept part) {
	const appending = "merge_how: list(append)+dict(no_replace,recurse_list)"
	var d ir.Diagnostic
	switch {
	case lost.config.IsWhollySecret() || kept.config.IsWhollySecret():
		return
	case loss.Key == "":
		key := cloudinit.MergeKey(lost.config)
		d = r.Key(lost.config, key).Findingf("%s does not say how maps are merged", key).Helpf("write %s", appending)
		d.Effect = dropped
	default:
		d = r.Key(lost.config, loss.Key).Findingf("this %s gives way to that of another part", loss.Key)
		d = guest.Also(d, r.Key(kept.config, loss.Key).Span, "cloud-init keeps this one")
		d = guest.Also(d, placeOf(kept.Section, "config"), "both are parts of this message")
		d.Effect, d.Help = "what only this one has is lost, and the stack completes", "give the later part "+appending
	}
	r.report(mergeRule, lost.use(false).node, d)
}

// checkFileNames knows that cloud-init saves each script under its name before it runs any.
func (r *reader) checkFileNames(parts []part) {
	var earlier map[[2]string]part
	for _, p := range parts {
		if p.subtype != cloudinit.Script || p.name == "" || p.text == nil || p.FileName.IsSecret() {
			continue
		}
		key := [2]string{p.name, ""}
		if declared := p.declared.Text(); declared != cloudinit.Plain && declared != cloudinit.Script { // each frequency has a folder
			key[1] = declared
		}
		if first, has := earlier[key]; has && first.text.String != p.text.String && !guest.Mentions(p.name, traced.Filler) {
			d := ir.Warningf("", placeOf(p.Section, "filename"), "an earlier script has the same file name")
			d = guest.Also(d, placeOf(first.Section, "filename"), "this one is overwritten")
			d.Effect = "cloud-init runs only the last, and the stack completes"
			r.report(mergeRule, p.Holder, d.Helpf("give each script a name of its own, or none"))
		}
		collect.Put(&earlier, key, p)
	}
}

func (r *reader) checkDefaultUser(server *ir.Node, config ir.Value) {
	key := server.Properties.Get("key_name")
	if python.Truth(key) == ir.No || config.IsWhollySecret() || !cloudinit.DropsDefaultUser(config) {
		return
	}
	d := r.Key(config, "users").Findingf("this list of users leaves out default, who gets the server's key")
	d = guest.Also(d, server.Place("key_name"), "this key is given to nobody who may log in")
	d.Effect = "the image's own user is not made"
	// The author may want no other way in than one that the user data makes.
	if slices.ContainsFunc(config.Get("users").Items(), cloudinit.CanLogIn) || guest.BootMentions(r.Graph, server, "authorized_keys") {
		d = d.AtMost(ir.Info)
	}
	r.report(userRule, server, d.Helpf("make default the first item"))
}
