package software

import (
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A Job is one action of a deployment. A guest runs each id once.
type Job struct {
	ID     string
	Action string // CREATE, UPDATE or DELETE

	created string
	config  config
}

// A config is what a deployment keeps of its software config: a map of name,
// group, config, options, inputs and outputs.
type config struct{ ir.Value }

func configOf(r *provider.Resource) config {
	v := ir.Map(text("name", r.Name), ir.Entry{Key: "config", Value: r.Data.Get(contract.ConfigKey)})
	for _, key := range []string{"group", "options", "inputs", "outputs"} {
		v = v.With(key, r.Properties.Get(key))
	}
	if r.Type == heat.SoftwareComponent {
		v = v.With("group", ir.String("component"))
	}
	return config{v}
}

// runs reports whether a deployment with these properties does anything for an action.
func (c config) runs(action string, properties ir.Value) bool {
	lists := func(v ir.Value) bool { return heat.ListsAction(v, action) }
	if c.Get("group").Text() == "component" {
		return slices.ContainsFunc(c.Get("config", "configs").Items(), lists)
	}
	return lists(properties)
}

// valueOf returns what a declared input is set to.
func valueOf(input, properties ir.Value) ir.Value {
	given := properties.Get("input_values")
	if given.IsHole() {
		return given
	}
	if v, ok := given.Lookup(input.Get("name").Text()); ok {
		return v
	}
	return input.Get("default")
}

// Outputs returns the declarations of the outputs that the job may send.
func (j Job) Outputs() []ir.Value { return j.config.Get("outputs").Items() }

// Awaited reports whether a deployment waits for its server's answer.
func Awaited(deployment *provider.Resource) bool {
	return deployment.Properties.Get("signal_transport").Text() != "NO_SIGNAL"
}

// Entry returns the job as the server's metadata lists it, for heat-config. The
// answer is to be sent to the URL with a PUT.
func (j Job) Entry(r *provider.Resource, url ir.Value) (ir.Value, error) {
	inputs := j.inputs(r, url)
	body := or(j.config.Get("config"), ir.String(""))
	if r.Type == heat.StructuredDeployment {
		var err error
		if body, err = substitute(or(body, ir.Map()), inputs, r.Properties); err != nil {
			return ir.Null(), err
		}
	}
	return ir.Map(
		text("id", j.ID), text("creation_time", j.created),
		ir.Entry{Key: "name", Value: or(r.Properties.Get("name"), or(j.config.Get("name"), ir.String(r.Name)))},
		ir.Entry{Key: "group", Value: or(j.config.Get("group"), ir.String("Heat::Ungrouped"))},
		ir.Entry{Key: "config", Value: body},
		ir.Entry{Key: "options", Value: or(j.config.Get("options"), ir.Map())},
		ir.Entry{Key: "inputs", Value: ir.List(inputs...)},
		ir.Entry{Key: "outputs", Value: ir.List(j.Outputs()...).MapChildren(withoutNulls)},
	), nil
}

func withoutNulls(v ir.Value) ir.Value {
	return ir.Map(slices.DeleteFunc(slices.Clone(v.Entries()), func(e ir.Entry) bool { return e.Value.IsNull() })...)
}

// inputs lists the declared inputs, then the undeclared, then those that every job has.
func (j Job) inputs(r *provider.Resource, url ir.Value) (all []ir.Value) {
	declared := map[string]bool{}
	for _, input := range j.config.Get("inputs").Items() {
		declared[input.Get("name").Text()] = true
		all = append(all, withoutNulls(input.Without("replace_on_change")).With("value", valueOf(input, r.Properties)))
	}
	add := func(name string, value ir.Value) {
		all = append(all, ir.Map(text("name", name), text("type", "String"), ir.Entry{Key: "value", Value: value}))
	}
	for _, e := range r.Properties.Get("input_values").Entries() {
		if !declared[e.Key] {
			add(e.Key, e.Value)
		}
	}
	add("deploy_server_id", r.Properties.Get("server"))
	add("deploy_action", ir.String(j.Action))
	add("deploy_stack_id", ir.String(r.StackName+"/"+r.StackID))
	add("deploy_resource_name", ir.String(r.Address.Name()))
	add("deploy_signal_transport", r.Properties.Get("signal_transport"))
	if Awaited(r) {
		add("deploy_signal_id", url)
		add("deploy_signal_verb", ir.String("PUT"))
	}
	return all
}

// substitute replaces each {get_input: name} in a structured config.
func substitute(body ir.Value, inputs []ir.Value, properties ir.Value) (result ir.Value, err error) {
	values := map[string]ir.Value{}
	for _, input := range inputs {
		values[input.Get("name").Text()] = input.Get("value")
	}
	key, strict := properties.Get("input_key").Text(), properties.Get("input_values_validate").Text() == "STRICT"
	var walk func(ir.Value) ir.Value
	walk = func(v ir.Value) ir.Value {
		name := v.Get(key)
		if v.Len() != 1 || name.Kind() != ir.StringKind {
			return v.MapChildren(walk)
		}
		value, ok := values[name.Text()]
		if !ok && strict && err == nil {
			err = provider.At(fmt.Errorf("its config reads the input %s, which has no value", name), "input_values")
		}
		return value
	}
	result = walk(body)
	return result, err
}
