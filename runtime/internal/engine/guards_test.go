package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// guarded takes from a request its leave to lose stores.
func guarded(request runtime.ApplyRequest) runtime.ApplyRequest {
	request.AllowDataLoss = nil
	return request
}

// barred expects preview and apply to give the same error, and nothing to be touched.
func (c *cloud) barred(t *testing.T, request runtime.ApplyRequest, rule string) ir.Diagnostic {
	t.Helper()
	before := fmt.Sprintf("%s", c.store.Objects())
	preview, err := c.backend().Preview(t.Context(), request)
	_, fault := c.refused(t, request, rule)
	if !errors.Is(err, runtime.ErrFailed) || len(preview.Changes) == 0 || preview.Diagnostics[0].Message != fault.Message {
		t.Errorf("the preview has %v and %v (%v)", preview.Changes, preview.Diagnostics, err)
	}
	want(t, "calls", len(c.log), 0)
	want(t, "state", fmt.Sprintf("%s", c.store.Objects()), before)
	return fault
}

func group(count, definition string) string {
	return "g: {type: OS::Heat::ResourceGroup, properties: {count: " + count + ", resource_def: {type: VOLUME, properties: {size: 1, " + definition + "}}}}"
}

func TestLosingAStore(t *testing.T) {
	const zone, size = "availability_zone: z", "{get_attr: [n, display_description]}"
	boot := func(more string) string {
		return "vm: {type: OS::Nova::Server, properties: {flavor: f, block_device_mapping_v2: [{volume_id: {get_resource: a}, delete_on_termination: true}]" + more + "}}"
	}
	for name, test := range map[string]struct {
		before, after []string
		lost          ir.Address // "" if the run needs no leave
	}{
		"replaced":              {[]string{volume("a", "")}, []string{volume("a", zone)}, "a"},
		"mapped away":           {[]string{volume("a", "")}, []string{"a: {type: OS::Heat::None}"}, "a"},
		"renamed":               {[]string{volume("a", "")}, []string{volume("b", "")}, "a"},
		"moved into a group":    {[]string{volume("a", "")}, []string{group("1", "")}, "a"},
		"in a group":            {[]string{group("1", "")}, []string{group("1", zone)}, "g/0"},
		"restored over":         {[]string{volume("a", "")}, []string{volume("a", "backup_id: b")}, "a"},
		"with its server":       {[]string{volume("a", ""), boot("")}, []string{volume("a", "")}, "a"},
		"of unknown size":       {[]string{volume("n", "description: '1'"), group(size, "")}, []string{volume("n", "description: '2'"), group(size, zone)}, "g/0"},
		"into an unsized group": {[]string{volume("a", "")}, []string{"n: {type: OS::Heat::TestResource, properties: {value: '1'}}", group("{get_attr: [n, output]}", "")}, "a"},
		"onto a placeholder":    {[]string{volume("a", ""), "b: {type: OS::Heat::None}"}, []string{volume("b", "")}, "a"},
		"to a stack":            {[]string{volume("a", "")}, []string{"a: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: OS::Heat::None}}}"}, "a"},
		"removed":               {[]string{volume("a", ""), volume("b", "")}, []string{volume("b", "")}, ""},
		"retained late":         {[]string{volume("a", "")}, []string{volume("a", zone, "deletion_policy: Retain")}, ""},
		"backed up":             {[]string{volume("a", "")}, []string{volume("a", zone, "deletion_policy: Snapshot")}, ""},
		"scaled away":           {[]string{group("2", "")}, []string{group("1", ""), volume("b", "")}, ""},
		"scaled by unknown":     {[]string{volume("n", "description: '2'"), group(size, "")}, []string{volume("n", "description: '1'"), group(size, ""), volume("b", "")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c, request := newCloud(), guarded(resources(t, test.after...))
			c.apply(t, resources(t, test.before...))
			if test.lost != "" {
				fault := c.barred(t, request, "data-loss")
				want(t, "the help has the flag", strings.HasSuffix(fault.Help, "--allow-data-loss "+string(test.lost)), true)
				request.AllowDataLoss = []ir.Address{test.lost[:1]} // that of the group covers its members
			}
			c.apply(t, request)
			if test.lost != "" {
				c.converged(t, request)
			}
		})
	}
}

func TestTheSecondHalfOfAReplacementIsGuardedToo(t *testing.T) {
	old, moved := resources(t, volume("a", "")), resources(t, volume("a", "availability_zone: z"))
	c := newCloud()
	c.apply(t, old)
	c.objects["id-snapshot"] = &object{address: "snapshot", properties: ir.String(c.find("a"))}
	c.refused(t, moved, "resource-failed")
	c.barred(t, guarded(old), "data-loss") // the new volume has been in service

	delete(c.objects, "id-snapshot")
	careful := guarded(moved)
	careful.Forbid = []runtime.Action{runtime.Replace}
	c.barred(t, careful, "forbidden-change")
	_, calls := c.apply(t, guarded(moved)) // that loss was allowed before
	want(t, "calls", calls, "delete a")
}

func TestOnlyAQuestionThatNamesTheStoreAllowsItsLoss(t *testing.T) {
	c, request := newCloud(), guarded(resources(t, volume("b", "")))
	c.apply(t, resources(t, volume("a", "")))
	request.Confirm = func(runtime.Result) bool { return true }
	c.barred(t, request, "data-loss")
	for _, yes := range []bool{false, true} {
		request.ConfirmLoss = func(_ runtime.Result, stores []ir.Address) bool {
			return yes && slices.Equal(stores, []ir.Address{"a"})
		}
		_, err := c.backend().Apply(t.Context(), request)
		want(t, "declined", errors.Is(err, runtime.ErrDeclined), !yes)
		want(t, "deleted", c.find("a") == "", yes)
	}
}

func TestAFinishedReplacementCanBeUndone(t *testing.T) {
	c, user := newCloud(), volume("b", "metadata: {a: {get_resource: a}}")
	c.apply(t, resources(t, volume("a", ""), user))
	id := c.find("a")
	c.refused(t, resources(t, volume("a", "availability_zone: z"), user, volume("c", "description: bad", "depends_on: b")), "resource-failed")
	result, calls := c.apply(t, guarded(resources(t, volume("a", ""), user)))
	want(t, "calls", calls, "update b, delete a")
	want(t, "changes", actions(result), "delete a, update b, delete c")
	want(t, "id", c.find("a"), id)
}

func TestAnObjectThatAnotherResourceStandsForStays(t *testing.T) {
	const router = "r: {type: OS::Neutron::Router}"
	link := func(name string) string {
		return name + ": {type: OS::Neutron::RouterGateway, properties: {router_id: {get_resource: r}, network: public}}"
	}
	for name, test := range map[string]struct {
		before, after  []string
		calls, changes string
	}{
		"renamed link":   {[]string{router, link("a")}, []string{router, link("b")}, "", ""},
		"now a property": {[]string{router, link("a")}, []string{"r: {type: OS::Neutron::Router, properties: {external_gateway_info: {network: public}}}"}, "update r", "delete a, update r"},
		"now external":   {[]string{volume("a", "")}, []string{"b: {type: VOLUME, external_id: id-1}"}, "", "delete a, create b"},
		"renamed container": {
			[]string{"a: {type: OS::Swift::Container, properties: {name: logs}}"},
			[]string{"g: {type: OS::Heat::ResourceGroup, properties: {resource_def: {type: OS::Swift::Container, properties: {name: logs}}}}"}, "", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, request := newCloud(), guarded(resources(t, test.after...))
			c.apply(t, resources(t, test.before...))
			ids := slices.Sorted(maps.Keys(c.objects))
			result, calls := c.apply(t, request)
			want(t, "calls", calls, test.calls)
			want(t, "changes", actions(result), test.changes)
			want(t, "same objects", slices.Equal(ids, slices.Sorted(maps.Keys(c.objects))), true)
			result, _ = c.apply(t, request)
			want(t, "the next run", actions(result), "")
			want(t, "it moves again", slices.ContainsFunc(result.Changes, func(c runtime.Change) bool { return c.From != "" }), false)
		})
	}
}

func TestARunDoesNoMoreThanItsPlan(t *testing.T) {
	stack := func(description string) runtime.ApplyRequest {
		return guarded(resources(t, volume("a", "description: "+description), volume("b", "availability_zone: {get_attr: [a, display_name]}")))
	}
	c := newCloud()
	c.apply(t, stack("one"))
	// No update of its description should change a volume's name, but this cloud's does.
	inner := c.config.Providers
	c.config.Providers = func(s provider.Stack) contract.Set {
		return func(name string) (contract.Type, bool) {
			p, ok := inner(s)(name)
			return contract.Type{Provider: renaming{p.Provider}}, ok
		}
	}
	c.refused(t, stack("two"), "unforeseen-change")
	want(t, "calls", strings.Join(c.log, ", "), "update a")
	c.barred(t, stack("two"), "data-loss")
}

type renaming struct{ provider.Provider }

func (p renaming) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	err := p.Provider.Update(ctx, r, c)
	r.Attributes = r.Attributes.With("display_name", ir.String("other"))
	return err
}

func TestKeys(t *testing.T) {
	const long = "a key that is long enough"
	c, request := newCloud(), resources(t, "pw: {type: OS::Heat::RandomString}")
	c.config.StoreInCloud = true
	c.barred(t, request, "plain-state")
	c.apply(t, resources(t, volume("v", "")))
	c.barred(t, request, "plain-state") // its first secret
	plain := request
	plain.PlainState = true
	c.apply(t, plain)
	c.apply(t, request)

	c.config.Key = "x"
	c.barred(t, request, "state-key")
	c.config.Key = long
	result, _ := c.apply(t, plain)
	want(t, "encrypted against --plain-state", result.Encrypted, false)
	result, _ = c.apply(t, request)
	want(t, "encrypted", result.Encrypted, true)
	want(t, "said", result.Diagnostics[0].Rule, "state-key")
	result, _ = c.apply(t, plain)
	want(t, "encrypted again, or decrypted", result.Encrypted || result.PlainSecrets, false)

	c.config.Key = ""
	list, err := c.backend().Status(t.Context(), runtime.StatusRequest{})
	want(t, "error", err, nil)
	want(t, "condition with no key", list.Stacks[0].Condition, runtime.Unknown)
}

func TestAValueThatAPlainStateHasIsNoFirstSecret(t *testing.T) {
	request := func(hidden bool, value string) runtime.ApplyRequest {
		return files{"main.yaml": fmt.Sprintf("parameters: {p: {type: string, default: %s, hidden: %t}}\n", value, hidden) +
			"resources: {v: {type: OS::Heat::Value, properties: {value: {get_param: p}}}}\n"}.request(t)
	}
	c := newCloud()
	c.config.StoreInCloud = true
	c.apply(t, request(false, "old"))
	c.barred(t, request(true, "new"), "plain-state")
	result, _ := c.apply(t, request(true, "old"))
	want(t, "told of plain secrets", result.PlainSecrets, true)
}

// signing gives each resource what a temp URL leaves in the state.
type signing struct{ provider.Provider }

func (p signing) Create(ctx context.Context, r *provider.Resource) error {
	err := p.Provider.Create(ctx, r)
	r.Data = r.Data.With("key", ir.String("the box's key").Secret())
	r.Reference = ir.String("http://swift/box/signal?temp_url_sig=0123").Secret()
	return err
}

func TestATempURLIsNoFirstSecret(t *testing.T) {
	request := func(word, more string) runtime.ApplyRequest {
		return files{"main.yaml": "parameters: {p: {type: string, default: password, hidden: true}}\n" +
			"resources: {signed: {type: OS::Cinder::Volume, properties: {size: 1}},\n" +
			"  script: {type: OS::Heat::Value, properties: {value: {list_join: [' ', [{get_resource: signed}, " + word + "]]}}}}\n" + more}.request(t)
	}
	c := newCloud()
	c.config.StoreInCloud = true
	inner := c.config.Providers
	c.config.Providers = func(s provider.Stack) contract.Set {
		return func(name string) (contract.Type, bool) {
			p, ok := inner(s)(name)
			return contract.Type{Provider: signing{p.Provider}}, ok
		}
	}
	c.apply(t, request("one", ""))
	c.apply(t, request("two", ""))
	c.barred(t, request("two", "outputs: {p: {value: {get_param: p}}}\n"), "plain-state")
	first := request("{get_param: p}", "")
	c.barred(t, first, "plain-state")
	first.PlainState = true
	c.apply(t, first)
	c.apply(t, request("{get_param: p}", ""))
}
