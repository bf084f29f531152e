package network

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/edit"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/internal/service"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Objections.Define(rule.Rule{
	Name:     neutron.RuleFilter,
	Summary:  "a security group rule that Neutron refuses",
	Severity: ir.Error,
	Run:      findBadRules,
})

var _ = builtin.Define(rule.Rule{
	Name:     "ignored-remote",
	Summary:  "a security group rule whose remote_mode drops the remote that it names",
	Severity: ir.Warning,
	Run:      findIgnoredRemotes,
})

var _ = builtin.Define(rule.Rule{
	Name:     "wiped-rule",
	Summary:  "a separate security group rule that a change of its group's own rules deletes",
	Severity: ir.Warning,
	Run:      findWipedRules,
})

// findBadRules adds to Neutron's checks the rule that a group's next member would make again.
func findBadRules(pass *rule.Pass) {
	service.Report(neutron.RuleFilter)(pass)
	var claims []property.Claim
	for p := range property.Made(pass, neutron.SecurityGroupRule) {
		if signature := neutron.Filters(property.ForChecks(p))[0].Signature(); signature != "" {
			claims = append(claims, property.Claim{Field: p, Of: string(signature), Thing: p.Key("security_group").Identity()})
		}
	}
	for _, c := range property.Clashes(claims) {
		if c.Group != nil {
			property.ReportClash(pass, c, "the same rule in security group "+property.Describe(pass.Graph, c.Key("security_group")),
				"Neutron refuses a rule that the group has already", "keep one of them")
		}
	}
}

func findWipedRules(pass *rule.Pass) {
	if pass.Backend != nil {
		return // each of hotc's backends keeps such a rule, or makes it again
	}
	reported := map[*ir.Node]bool{}
	for p := range property.Made(pass, neutron.SecurityGroupRule) {
		named := p.Key("security_group")
		group := named.Target(pass.Graph, neutron.SecurityGroup)
		if group == nil || property.Of(group).Key("rules").Filled() != ir.Yes || !collect.IsNew(reported, group) {
			continue
		}
		d := named.Findingf("security group %s has rules of its own beside separate ones, such as %s", property.Name(group), property.Name(p.Node))
		d.Effect = "when an update changes its rules, Heat deletes the separate ones too, and does not make them again"
		d = d.Also(property.Of(group).Key("rules").KeyPlace(), "its own rules")
		pass.Report(p.Node, d.Helpf("write all of the group's rules in one way"))
	}
}

func findIgnoredRemotes(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.SecurityGroup) {
		for _, r := range p.Key("rules").Elements() {
			group, prefix := r.Key("remote_group_id"), r.Key("remote_ip_prefix")
			switch mode := r.Get("remote_mode").Text(); {
			case mode == "remote_ip_prefix" && (group.Filled() == ir.Yes || group.Filled() == ir.Maybe && prefix.IsNull() && r.Get("remote_mode").Trail() == nil):
				d := group.Findingf("remote_group_id is ignored without remote_mode: remote_group_id")
				if d.Effect = "only remote_ip_prefix limits the rule"; prefix.Filled() == ir.No {
					d.Effect = "the rule applies to every address"
					d.Edits = addMode(r)
				}
				pass.Report(p.Node, d.Helpf("add remote_mode: remote_group_id"))
			case mode == "remote_group_id" && prefix.Filled() == ir.Yes && prefix.Text() != "0.0.0.0/0":
				d := prefix.Findingf("remote_ip_prefix is ignored with remote_mode: remote_group_id")
				d.Effect = "the rule applies to the group's ports, not to these addresses"
				pass.Report(p.Node, d.Helpf("remove one of them, or write two rules"))
			}
		}
	}
}

// addMode returns the edit that puts remote_mode before remote_group_id, in a
// rule that is written out in YAML's block style.
func addMode(r property.Field) []ir.Edit {
	e, exact := r.Written()
	pair := e.Pair("remote_group_id")
	if !exact || pair == nil || e.Pair("remote_mode") != nil || strings.HasPrefix(e.Span.Text(), "{") || !e.Span.Contains(pair.KeySpan) {
		return nil
	}
	return edit.Before(pair.KeySpan, "remote_mode: remote_group_id")
}
