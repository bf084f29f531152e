package deploy

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "missing-hook",
	Summary:  "a config of a group for which its server has no hook",
	Severity: ir.Error,
	Run:      findMissingHooks,
})

// hooksKey is the key of a server's resource metadata that lists all its hooks.
const hooksKey = "software_config_hooks"

// installedHook finds a hook's file or package, and captures its group.
var installedHook = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:heat-config/hooks/|python3?-heat-agent-)([A-Za-z][\w-]*)`)
})

// hooks are what is known of the hooks on one server.
type hooks struct {
	names    []string
	at       ir.Span
	declared bool
}

// A hookFinder reads each text once, since the members of a group share theirs.
type hookFinder struct {
	pass   *rule.Pass
	inText map[string][]string
}

func findMissingHooks(pass *rule.Pass) {
	finder := hookFinder{pass, map[string][]string{}}
	for server := range pass.Nodes(guest.Servers()...) {
		deployments := guest.ByServer.Of(pass)[server]
		if len(deployments) == 0 || neverPolls(server) {
			continue
		}
		has, known := finder.hooksOf(server, deployments)
		for _, d := range deployments {
			if !known || d.Config == nil || d.IsIdle() {
				continue
			}
			for _, group := range groupsOf(d.Config) {
				if name := group.Text(); needsHook(name) && !slices.Contains(has.names, name) {
					reportMissingHook(pass, d, group, has)
				}
			}
		}
	}
}

// needsHook leaves out the groups that os-refresh-config handles by other means.
func needsHook(group string) bool {
	return group != "" && group != ungrouped && group != "os-apply-config"
}

func (h hookFinder) hooksOf(server *ir.Node, deployments []guest.Deployment) (has hooks, known bool) {
	if list := server.Metadata.Get(hooksKey); list.Kind() == ir.ListKind {
		at := server.UsersPlace(list.Origin()).Or(server.Resource.NameSpan)
		has = hooks{names: collect.Map(list.Items(), ir.Value.Text), at: at, declared: true}
		return has, list.IsKnown() && !list.IsSecret()
	}
	has.at = server.Place("user_data")
	add := func(text string) {
		for _, name := range h.scan(text) {
			has.names = collect.Add(has.names, name)
		}
	}
	if complete := guest.BootTexts(h.pass.Graph, server, add); !complete || len(has.names) == 0 {
		return has, false
	}
	for _, d := range deployments { // one deployment may install the hook for another
		if d.Config != nil {
			guest.Texts(d.Config.Given, add)
		}
	}
	return has, !slices.Contains(has.names, anyHook)
}

// anyHook stands for hooks that a text installs without naming them.
const anyHook = "*"

func (h hookFinder) scan(text string) []string {
	if !strings.Contains(text, "heat-") {
		return nil
	}
	return collect.Cached(&h.inText, text, func() (names []string) {
		for _, match := range installedHook().FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		if guest.Mentions(text, "openstack-heat-agents", "heat-agent-*", "heat-agent-$", "heat-agent-{", "hooks/$", "hooks/{") {
			names = append(names, anyHook)
		}
		return names
	})
}

func reportMissingHook(pass *rule.Pass, d guest.Deployment, group ir.Value, has hooks) {
	f := pass.Findingf(d.Place("config"), "server %q has no hook for group %s", guest.Name(d.Server), group)
	f = guest.Also(f, d.Config.UsersPlace(group.Origin()), "config %q is of this group", guest.Name(d.Config))
	if has.declared {
		f = guest.Also(f, has.at, "the server declares these hooks: %s", strings.Join(has.names, ", "))
	} else {
		f = guest.Also(f, has.at, "the server's user data installs hooks by name, but not this one")
	}
	f = guest.Mappings(guest.Mappings(f, d.Config), d.Server)
	if f.Effect = timesOut; !d.Waits() {
		f.Effect = "the config is never run"
	}
	// Which of a component's tools runs depends on the action.
	if !has.declared || !d.Waits() || d.Config.Type == heat.SoftwareComponent {
		f.Severity = ir.Warning
	}
	pass.Report(d.Node, f.Helpf("use a server that installs this hook, or a config for a tool that the server has"))
}
