package boot

import (
	"path"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

// isNoText reports a section that has a name or an id in the place of a config.
func (r *reader) isNoText(s userdata.Section) bool {
	const effect = "the guest gets that in the place of the config, and the stack completes"
	if named := guest.Sibling(r.Graph, s.Holder, s.Given.Text()); guest.Configs.Has(named) && !s.Given.IsSecret() {
		r.wrongPart(s, "config", "this is a config's name, and not its id", effect, "write {get_resource: "+named.Resource.Name+"}")
		return true
	}
	to := guest.Referent(r.Graph, s.Given)
	if to == nil || to.Child == nil || to.Provider != nil && (to.Provider.Partial || to.Provider.Broken) {
		return false
	}
	d := ir.Warningf("", placeOf(s, "config"), "this is the id of the nested stack %q, and not that of a config", guest.Name(to))
	d.Effect, d.Help = effect, "use get_attr to give the id of a config in it"
	if to.Provider != nil {
		d = guest.Also(d, to.Resource.TypeSpan, "%q is a provider template with no OS::stack_id output", guest.Name(to))
		d = d.Helpf("add an output OS::stack_id to %s, whose value is get_resource of its config", path.Base(to.Provider.File.Name()))
	}
	r.report(typeRule, s.Holder, guest.OwnMappings(guest.Trail(d, s.Given, "the reference"), to))
	return true
}

// checkPastedIDs reports a config's id that has a line to itself. Heat looks an id up only if it is the whole text.
func (r *reader) checkPastedIDs(n *ir.Node, t *traced.Text) {
	for _, hole := range t.Holes {
		config := guest.Referent(r.Graph, hole.Value)
		if guest.Configs.Has(config) && t.String != traced.Filler && standsAlone(t, hole.Range) {
			d := t.Place(hole.Range).Findingf("this puts the id of config %q into the text, and not the config", guest.Name(config))
			d.Effect = "the guest gets a line with that id, and the stack completes"
			r.report(typeRule, n, d.Helpf("read its attribute config, or make it a part of an OS::Heat::MultipartMime"))
		}
	}
}

// checkInputs reports a script in user data that reads an input of its config, which only a deployment sets.
func (r *reader) checkInputs(p part) {
	if p.Config == nil {
		return
	}
	inputs := p.Config.Properties.Get("inputs").Items()
	for i, input := range capped(inputs) {
		name, text := input.Get("name"), p.text.String
		if name.Text() == "" || !guest.Mentions(text, "$"+name.Text(), "${"+name.Text()+"}") || strings.Contains(text, name.Text()+"=") {
			continue
		}
		d := ir.Warningf("", p.Config.Place("inputs", strconv.Itoa(i), "name"), "nothing sets the input %s when its config is user data", name)
		d = guest.Also(d, placeOf(p.Section, "config"), "it is user data here")
		d.Effect = "the variable is empty, whatever its default"
		r.report(typeRule, p.Config, d.Helpf("paste the value in with str_replace, or run the config in a deployment"))
	}
}
