package sim

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/stall"
	"github.com/hotc-project/hotc/runtime/provider"
)

// guests are servers that answer at once: as the user has said, or else with success.
type guests struct{ answers answers.File }

func (guests) Simulated() bool { return true }

func (guests) Publish(_ context.Context, r *provider.Resource, job software.Job) error {
	_, err := job.Entry(r, ir.String(urlOf(r)))
	return err
}

func (guests) Withdraw(context.Context, *provider.Resource) error { return nil }

func (guests) Explain(context.Context, *provider.Resource, stall.Wait) string { return "" }

func (g guests) Answer(_ context.Context, r *provider.Resource, job software.Job) (*software.Signal, error) {
	given := g.answers.ForJob(r.Address, job.Action)
	body := object("deploy_status_code", or(given.Get("exit_code"), ir.Int(0)),
		"deploy_stdout", or(given.Get("stdout"), ir.String("")), "deploy_stderr", or(given.Get("stderr"), ir.String("")))
	kinds := map[string]ir.TypeKind{"Number": ir.NumberType, "Boolean": ir.BooleanType, "Json": ir.MapType, "CommaDelimitedList": ir.ListType}
	var outputs []ir.Entry
	for _, output := range job.Outputs() {
		name := output.Get("name").Text()
		if value, ok := given.Get("outputs").Lookup(name); ok {
			outputs = append(outputs, ir.Entry{Key: name, Value: value})
		} else if !output.Get("error_output").Bool() {
			outputs = append(outputs, ir.Entry{Key: name, Value: invent(r, name, kinds[output.Get("type").Text()])})
		}
	}
	return &software.Signal{Body: body.WithAll(outputs).PythonJSON()}, nil
}

func (g guests) Listen(condition, _ *provider.Resource) func(context.Context) ([]software.Signal, error) {
	const mostSignals = 100_000
	given, ok := g.answers.ForCondition(condition.Address)
	var signals []software.Signal
	for _, e := range given {
		signals = append(signals, software.Signal{Body: e.Data().PythonJSON()})
	}
	if !ok {
		signals = slices.Repeat([]software.Signal{{Body: `{"data": "sim-data"}`}}, min(software.Count(condition), mostSignals))
	}
	return func(context.Context) ([]software.Signal, error) { return signals, nil }
}

// handle is OS::Heat::WaitConditionHandle, whose attributes go by its transport.
type handle struct{ dummy }

func (h handle) Fetch(_ context.Context, r *provider.Resource, name string) (ir.Value, error) {
	null := ir.Null()
	known := object("token", null, "endpoint", null, "curl_cli", null, "signal", object("alarm_url", urlOf(r)).PythonJSON())
	if r.Properties.Get("signal_transport").Text() == "TOKEN_SIGNAL" {
		token := strings.ReplaceAll(madeUpID(r.ID+"token"), "-", "")
		known = object("token", token, "endpoint", urlOf(r), "signal", null, "curl_cli",
			"curl -i -X POST -H 'X-Auth-Token: "+token+"' -H 'Content-Type: application/json' -H 'Accept: application/json' "+urlOf(r))
	}
	return h.answer(r, name, known), nil
}
