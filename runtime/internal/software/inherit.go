package software

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Inherit keeps the outputs, and takes the last action for one of hotc's jobs, so that the server does not run it again.
func (d deployment) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	source, ok := d.find(r.Properties)
	if !ok {
		return provider.Invalid("config", "%s is not a software config of this stack", r.Properties.Get("config"))
	}
	r.Data = r.Data.With(sourceKey, source.Value)
	if r.ID == "" { // it has had nothing to run yet
		r.ID = builtin.NewUUID()
		return nil
	}
	last, err := heat("show")
	r.Attributes = guard(last.Get("output_values"))
	r.Data = r.Data.With(jobKey, ir.Map(
		text("id", last.Get("config_id").Text()), text("action", last.Get("action").Text()), text("time", last.Get("creation_time").Text())))
	return err
}

// Inherit keeps what the signals have said.
func (condition) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	data, err := heat(field(r, "data"))
	r.Attributes = ir.Map(ir.Entry{Key: field(r, "data"), Value: guard(data)})
	return err
}

// HandleOf returns what a condition knows its handle by.
func HandleOf(condition *provider.Resource) ir.Value {
	return condition.Properties.Get(field(condition, "handle"))
}

// LastJob returns the id of a deployment's last job, from its Data. Heat's is that of the config which it derived.
func LastJob(data ir.Value) string { return data.Get(jobKey, "id").Text() }
