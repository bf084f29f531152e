package engine

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir/catalog"
)

// defaults returns the property defaults that a new stack is launched with.
func (c *Config) defaults(target *catalog.Target) catalog.Defaults {
	d := defaultsIn(schemas.For(target))
	d.SoftwareConfigTransport = cmp.Or(c.ConfigTransport, d.SoftwareConfigTransport)
	d.SignalTransport = cmp.Or(c.SignalTransport, d.SignalTransport)
	return d
}

func defaultsIn(c *schemas.Catalog) catalog.Defaults {
	of := func(typeName, property string) string {
		return c.Type(typeName).Properties.Field(property).Default.Text()
	}
	return catalog.Defaults{
		SoftwareConfigTransport: of(nova.Server, "software_config_transport"),
		SignalTransport:         of(heat.SoftwareDeployment, "signal_transport"),
		UserDataFormat:          of(nova.Server, "user_data_format"),
	}
}

// pinned returns the target with the defaults that the stack was launched with.
func pinned(target *catalog.Target, defaults catalog.Defaults) *catalog.Target {
	if defaultsIn(schemas.For(target)) == defaults {
		return target
	}
	t := *cmp.Or(target, &catalog.Target{})
	t.Defaults = defaults
	return &t
}
