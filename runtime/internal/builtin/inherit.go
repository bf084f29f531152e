package builtin

import (
	"context"
	"errors"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Inherit keeps the text that Heat has drawn.
func (randomString) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	text, err := heat("value")
	if err == nil && text.Text() == "" {
		return errors.New("Heat does not show its value") //nolint:staticcheck // Heat is a name
	}
	r.Reference = text.Secret()
	r.Attributes = ir.Map(ir.Entry{Key: "value", Value: r.Reference})
	return err
}

// Inherit keeps Heat's own text, which differs from hotc's in a message's boundary.
func (config) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	text, err := heat("config")
	if text.IsNull() {
		text = r.Properties.Get("config")
	}
	r.Data = ir.Map(ir.Entry{Key: contract.ConfigKey, Value: text.SecretIf(r.Properties.IsSecret())})
	return err
}

// Inherit keeps the id. All else follows from the properties.
func (c softwareComponent) Inherit(ctx context.Context, r *provider.Resource, _ contract.Legacy) error {
	id := r.ID
	err := c.Create(ctx, r)
	r.ID = id
	return err
}

// Inherit keeps the value that Heat has stored.
func (testResource) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	output, err := heat("output")
	r.Attributes = ir.Map(ir.Entry{Key: "output", Value: output})
	return err
}
