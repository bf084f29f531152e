package boot

import (
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/cloudinit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

type finding struct {
	ir.Diagnostic
	node *ir.Node
}

var findings = rule.Fact[map[string][]finding]{Compute: read}

type reader struct {
	*traced.Tracer
	pass  *rule.Pass
	found map[string][]finding

	reached map[*ir.Node]bool // the configs that have been read as a part of something
	scripts map[reading]bool
	valid   map[string]bool // by script
	configs map[reading]ir.Value
}

// A reading is one text from one place. The members of a group often share it.
type reading struct {
	origin ir.Span
	text   string
	dash   bool
}

// A use is what a text is read for.
type use struct {
	node *ir.Node // which has the text
	dash bool     // /bin/sh is known to be dash
	// atBoot is set if cloud-init itself takes the text, so that nothing else fills it in or sets its variables.
	atBoot bool
}

func read(pass *rule.Pass) map[string][]finding {
	r := &reader{Tracer: &traced.Tracer{Assembler: &userdata.Assembler{Graph: pass.Graph}}, pass: pass, scripts: map[reading]bool{}, reached: map[*ir.Node]bool{}}
	for server := range property.Made(pass, nova.Server, aws.Instance, aws.LaunchConfiguration) {
		r.server(server.Node)
	}
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config != nil && !d.IsIdle() && d.Config.Type == heat.SoftwareConfig && d.Config.Properties.Get("group").Text() == "script" {
			r.deployed(use{node: d.Config, dash: hasDash(d.Server)})
		}
	}
	// What nothing here boots with is for the stack around this one.
	for message := range property.Made(pass, heat.MultipartMime) {
		if isUngrouped(message.Node) && collect.IsNew(r.reached, message.Node) {
			r.message(r.Parts(message.Node), false)
		}
	}
	for config := range property.Made(pass, heat.CloudConfig, heat.SoftwareConfig, heat.SoftwareComponent) {
		if !r.reached[config.Node] {
			r.alone(config.Node)
		}
	}
	return r.found
}

func (r *reader) report(rule string, n *ir.Node, d ir.Diagnostic) {
	collect.Put(&r.found, rule, append(r.found[rule], finding{d, n}))
}

func isUngrouped(config *ir.Node) bool {
	group := config.Properties.Get("group")
	return !group.IsHole() && (group.Text() == "" || strings.HasSuffix(strings.ToLower(group.Text()), "ungrouped"))
}

// hasDash goes by the image's name. On other distributions /bin/sh is bash, or takes much of it.
func hasDash(server *ir.Node) bool {
	return server != nil && guest.Mentions(strings.ToLower(server.Properties.Get("image").Text()), "debian", "ubuntu")
}

func (r *reader) server(n *ir.Node) {
	format, sections := r.Sections(n)
	if format.IsHole() {
		return
	}
	r.checkSize(n, sections)
	if config := guest.Referent(r.Graph, guest.UserData(n)); config != nil && format.Text() != userdata.CFNTools {
		r.reached[config] = true
	}
	if format.Text() != userdata.CFNTools {
		r.checkDefaultUser(n, r.message(sections, hasDash(n)))
	} else if len(sections) > 0 && !r.isNoText(sections[0]) && sections[0].Content.Kind() != ir.MapKind {
		t := r.Text(sections[0].Content)
		r.checkPastedIDs(n, t)
		r.wholeProgram(use{n, hasDash(n), true}, t)
	}
}

// alone reads a config by what it says of itself.
func (r *reader) alone(n *ir.Node) {
	u := use{node: n}
	switch config := n.Properties.Get("config"); {
	case n.Type == heat.CloudConfig:
		r.cloudConfig(u, n.Properties.Get("cloud_config"))
	case n.Type == heat.SoftwareComponent:
		for _, item := range n.Properties.Get("configs").Items() {
			if item.Get("tool").Text() == "script" {
				r.script(u, r.Text(item.Get("config")))
			}
		}
	case !isUngrouped(n) && n.Properties.Get("group").Text() != "script":
	case cloudinit.Marked(config.Parts()[0].Text()) == cloudinit.Config:
		r.cloudConfigText(u, r.Text(config))
	case strings.HasPrefix(config.Parts()[0].Text(), "#!"):
		r.script(u, r.Text(config))
	}
}

// placeOf returns where a section is asked for: a server's property, or an item of parts.
func placeOf(s userdata.Section, key string) ir.Span {
	if s.Holder.Type != heat.MultipartMime {
		return s.Holder.Place(userdata.Property(s.Holder.Properties))
	}
	return s.Holder.Place("parts", strconv.Itoa(s.Index), key)
}
