package neutron

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

type securityGroup struct{ object }

func newSecurityGroup(c *cloud.Cloud, stack provider.Stack) securityGroup {
	g := securityGroup{object{cloud: c, request: types.GroupRequest, stack: stack, shared: ownGroups}}
	g.finish, g.amend = g.setRules, g.readRules
	return g
}

// wantedRules returns the group's rules as Neutron takes them, in the template's order.
func (g securityGroup) wantedRules(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	return lookup.Build(ctx, g.cloud, r, func(in trait.Input) []ir.Value { return types.Rules(in, ir.String(r.ID)) })
}

// cloudsChoice is the key of Data for the rules in which a new group differed from a
// stock one, since an operator can choose what groups start with. They are no drift.
const cloudsChoice = "clouds_choice"

// tolerate notes the rules that pass the test as the cloud's choice, and returns the others.
func tolerate(r *provider.Resource, rules []ir.Value, test func(ir.Value) bool) []ir.Value {
	for _, rule := range fields.Where(rules, test) {
		r.Data = r.Data.With(cloudsChoice, r.Data.Get(cloudsChoice).With(ruleText(rule), ir.Bool(true)))
	}
	return slices.DeleteFunc(rules, test)
}

// untolerated returns the rules that are not the cloud's choice.
func untolerated(r *provider.Resource, rules []ir.Value) []ir.Value {
	return fields.Where(rules, func(rule ir.Value) bool { return !r.Data.Get(cloudsChoice, ruleText(rule)).Bool() })
}

// inherited is the key of Data for the ids of the rules that were resources of the
// stack, and that the group has as its own since. They keep their marks.
const inherited = "inherited"

// anyMark stands in where only the presence of a mark counts.
const anyMark = "hotc:.........................."

// withInherited returns the group with the marks taken off those rules, and their ids.
func (g securityGroup) withInherited(r *provider.Resource, group ir.Value, wanted []ir.Value) (_ ir.Value, ids []string) {
	texts, earlier := map[string]bool{}, fields.Texts(r.Data.Get(inherited))
	for _, rule := range wanted {
		texts[ruleText(rule)] = true
	}
	rules := group.Get("security_group_rules").MapChildren(func(rule ir.Value) ir.Value {
		id := fields.ID(rule)
		if _, isResource := g.stack.Find(id); isResource && texts[ruleText(rule)] || !isResource && slices.Contains(earlier, id) {
			ids = append(ids, id)
			return mark.Strip(rule)
		} else if isResource && mark.Of(rule) == "" { // it was imported, or has no room for one
			return rule.With("description", ir.String(anyMark))
		}
		return rule
	})
	return group.With("security_group_rules", rules), ids
}

// setRules changes only the rules that differ, so that traffic under the others goes on.
func (g securityGroup) setRules(ctx context.Context, r *provider.Resource, group ir.Value, c provider.Change) error {
	if r.Created && !c.Has("rules") {
		return nil
	}
	wanted, err := g.wantedRules(ctx, r)
	if err != nil {
		return err
	}
	group, ids := g.withInherited(r, group, wanted)
	if r.Data = r.Data.Without(inherited); len(ids) > 0 {
		if err := r.Remember(ctx, inherited, fields.Strings(ids...)); err != nil {
			return err
		}
	}
	extra, missing := compare(group, wanted)
	same := func(other ir.Value) bool {
		return other.IsNull() || ir.Equal(other.Get("rules"), r.Properties.Get("rules"))
	}
	if r.Created && same(c.Before) && same(c.Unfinished) { // only drift is undone
		extra, missing = untolerated(r, extra), untolerated(r, missing)
	} else if r.Data = r.Data.Without(cloudsChoice); !r.Created { // a new group keeps the rules that the cloud gives it
		ownEgress := slices.ContainsFunc(wanted, isEgress)
		extra = tolerate(r, extra, func(rule ir.Value) bool { return !ownEgress || !isEgress(rule) })
		missing = tolerate(r, missing, func(rule ir.Value) bool { return !ownEgress && isEgress(rule) })
	}
	for _, rule := range extra {
		if err := newRule(g.cloud, g.stack).Remove(ctx, fields.ID(rule)); err != nil {
			return provider.At(err, "rules")
		}
	}
	return g.addRules(ctx, missing, wanted)
}

// addRules sends the rules together and, if that is refused, one by one to find the culprit.
func (g securityGroup) addRules(ctx context.Context, missing, wanted []ir.Value) error {
	add := func(key string, body ir.Value) error {
		request := cloud.Request{Method: http.MethodPost, Path: newRule(g.cloud, g.stack).path(), Body: fields.Wrap(key, body), Repeatable: true}
		_, err := g.api().Do(ctx, request) // a repeat is refused as a duplicate
		return err
	}
	if len(missing) > 1 {
		err := add(types.RuleRequest.Key+"s", ir.List(missing...))
		if !cloud.HasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusConflict) {
			return provider.At(err, "rules")
		}
	}
	for _, rule := range missing {
		err := add(types.RuleRequest.Key, rule)
		// A full quota is a conflict too.
		if err != nil && (!cloud.HasStatus(err, http.StatusConflict) || !strings.Contains(err.Error(), "already exists")) {
			index := slices.IndexFunc(wanted, func(w ir.Value) bool { return ir.Equal(w, rule) })
			return provider.At(err, "rules", strconv.Itoa(index))
		}
	}
	return nil
}
