package builtin

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// config is what the kinds of config share: an id, and a text that
// [contract.Configs] and the config attribute give.
type config struct{ Inert }

func (config) publish(r *provider.Resource, text ir.Value) {
	r.ID, r.Data = NewUUID(), ir.Map(ir.Entry{Key: contract.ConfigKey, Value: text})
}

func (config) Fetch(_ context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	if attribute == "config" {
		return r.Data.Get(contract.ConfigKey), nil
	}
	return ir.Null(), nil
}

// softwareConfig is OS::Heat::SoftwareConfig and OS::Heat::StructuredConfig.
type softwareConfig struct{ config }

func (c softwareConfig) Create(_ context.Context, r *provider.Resource) error {
	c.publish(r, r.Properties.Get("config"))
	return nil
}

// softwareComponent is OS::Heat::SoftwareComponent.
type softwareComponent struct{ config }

func (c softwareComponent) Create(_ context.Context, r *provider.Resource) error {
	c.publish(r, ir.Map(ir.Entry{Key: "configs", Value: r.Properties.Get("configs")}))
	r.Attributes = ir.Map(ir.Entry{Key: "config"}) // null, as in Heat
	return nil
}
