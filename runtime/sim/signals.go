package sim

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

// deployment is a software deployment whose server answers at once, with success.
type deployment struct{ dummy }

func (d deployment) Fetch(_ context.Context, r *provider.Resource, name string) (ir.Value, error) {
	config, found := d.cloud.stack.Find(r.Properties.Get("config").Text())
	switch {
	case name == "deploy_status_code":
		return ir.Int(0), nil
	case name == "deploy_stdout" || name == "deploy_stderr":
		return ir.String(""), nil
	case name == "show" || !found:
		return d.attribute(r, name), nil
	}
	for _, output := range config.Properties.Get("outputs").Items() {
		if output.Get("name").Text() != name {
			continue
		}
		if output.Get("error_output").Bool() {
			return ir.Null(), nil
		}
		kinds := map[string]ir.TypeKind{"Number": ir.NumberType, "Boolean": ir.BooleanType, "Json": ir.MapType, "CommaDelimitedList": ir.ListType}
		return invent(r, name, kinds[output.Get("type").Text()]), nil
	}
	return ir.Null(), fmt.Errorf("its config %q declares no such output", config.Address)
}

// signalAttribute answers for wait conditions, which have had all their signals, and for their handles.
func signalAttribute(r *provider.Resource, name string) (ir.Value, bool) {
	const mostSignals = 100_000
	switch r.Type + " " + name {
	case "OS::Heat::WaitCondition data", "OS::Heat::SwiftSignal data", "AWS::CloudFormation::WaitCondition Data":
		count := or(r.Properties.Get("count"), r.Properties.Get("Count")).Float()
		signals := make([]ir.Entry, int(min(max(count, 1), mostSignals)))
		for i := range signals {
			signals[i] = ir.Entry{Key: strconv.Itoa(i + 1), Value: ir.String("sim-data")}
		}
		return ir.String(ir.Map(signals...).PythonJSON()), true
	case "OS::Heat::SwiftSignalHandle curl_cli":
		return ir.String("curl -i -X PUT '" + urlOf(r) + "'"), true
	case "OS::Heat::SwiftSignalHandle token":
		return ir.String(""), true
	}
	if r.Type != "OS::Heat::WaitConditionHandle" {
		return ir.Null(), false
	}
	if r.Properties.Get("signal_transport").Text() != "TOKEN_SIGNAL" {
		if name == "signal" {
			return ir.String(object("alarm_url", urlOf(r)).PythonJSON()), true
		}
		return ir.Null(), true
	}
	token := strings.ReplaceAll(madeUpID(r.ID+"token"), "-", "")
	return object("token", token, "endpoint", urlOf(r), "curl_cli",
		"curl -i -X POST -H 'X-Auth-Token: "+token+"' -H 'Content-Type: application/json' -H 'Accept: application/json' "+urlOf(r)).Get(name), true
}
