package alarm

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/aodh"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "alarm-query",
	Summary:  "an alarm that selects none of the stack's servers",
	Severity: ir.Warning,
	Run: func(pass *rule.Pass) {
		for _, threshold := range thresholds(pass) {
			checkQuery(pass, threshold)
			checkResource(pass, threshold)
		}
	},
})

// groupKey is the metadata from which Ceilometer takes a server's server_group.
const groupKey = "metering.server_group"

// A label is equal for two values that are the same. It is zero for one of which too little is known.
type label struct {
	inspect.Identity
	// stackOf is the template that asks for its own stack's id. Offline, that is all that tells one stack's from another's.
	stackOf *ir.File
}

func labelOf(v ir.Value) label {
	if aodh.IsStackID(v) {
		return label{stackOf: v.Origin().File}
	}
	return label{Identity: inspect.Identify(v)}
}

// A fleet is what the stack's servers can be selected by.
type fleet struct {
	labels map[label]bool // the zero label stands for any
	sample *ir.Node       // a server, with a label if one has
}

var fleets = rule.Fact[fleet]{Compute: func(pass *rule.Pass) fleet {
	f := fleet{labels: map[label]bool{{}: property.HasHiddenParts.Of(pass)}}
	for n := range pass.Graph.AllNodes() { // a group that starts empty has only an absent member
		traits := types.Of(n.Type)
		switch group := n.Properties.Get("metadata", groupKey); {
		case n.Type != nova.Server:
			f.labels[label{}] = f.labels[label{}] || traits.Part == trait.Server || traits.Part == trait.Launcher
		case !group.IsNull():
			own := labelOf(group)
			f.labels[own], f.labels[label{}], f.sample = true, f.labels[label{}] || own == label{} || own.Parameter != "", n
		case f.sample == nil:
			f.sample = n
		}
	}
	return f
}}

// wantedGroup returns the server_group that a search demands, or null.
func wantedGroup(search ir.Value) ir.Value {
	for _, part := range search.Get("and").Items() {
		if group := wantedGroup(part); !group.IsNull() {
			return group
		}
	}
	for _, operator := range []string{"=", "==", "eq"} {
		if group := search.Get(operator, "server_group"); !group.IsNull() {
			return group
		}
	}
	return ir.Null()
}

func checkQuery(pass *rule.Pass, threshold property.Field) {
	query := threshold.Key("query")
	wanted := labelOf(wantedGroup(aodh.Search(query.Value)))
	// list_join makes JSON of a map, and the result tells only what it waits for.
	if written := query.Origin(); wanted == (label{}) && slices.Equal(query.Sources(), []ir.Source{{Name: bind.StackID}}) &&
		strings.Contains(written.Text(), "server_group") && strings.Contains(written.Text(), bind.StackID) {
		wanted.stackOf = written.File
	}
	// A name may be that of servers elsewhere, unless the alarm scales a group here.
	if wanted == (label{}) || wanted.stackOf == nil && wanted.Node == "" && policiesOf(pass.Graph, property.Of(threshold.Node), "alarm") == nil {
		return
	}
	f := fleets.Of(pass)
	if f.sample == nil || f.labels[wanted] || f.labels[label{}] {
		return
	}
	d := query.Findingf("the query selects servers by server_group, and no server has the metadata %s", groupKey)
	d = d.Also(f.sample.Resource.NameSpan, "this server lacks it")
	if given := property.Of(f.sample).Key("metadata").Key(groupKey); !given.IsNull() {
		if wanted.Parameter != "" {
			return
		}
		d = given.Note(query.Findingf("the query selects a server_group that no server has as its %s", groupKey), "this server has another")
	}
	d.Effect = neverFires
	pass.Report(threshold.Node, d.Helpf("give the servers that metadata, with the query's value; a nested template has an OS::stack_id of its own, so pass the value in"))
}

func checkResource(pass *rule.Pass, threshold property.Field) {
	id := threshold.Key("resource_id")
	if id.Referent() == "" || threshold.Get("resource_type").Text() != "instance" {
		return
	}
	if n := pass.Graph.Node(id.Referent()); n != nil && (types.Of(n.Type).Scales || types.HasOwnID(n.Type) == ir.Yes && types.Of(n.Type).Part != trait.Server) {
		d := id.Findingf("resource_id needs the id of a server, and %s is an %s", property.Name(n), n.Type)
		d.Effect = neverFires
		pass.Report(threshold.Node, d.Helpf("for several servers, use an %s with a query", aodh.ResourcesAlarm))
	}
}
