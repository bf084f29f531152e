package builtin

import (
	"context"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/builtin/pyyaml"
	"github.com/hotc-project/hotc/runtime/provider"
)

// cloudConfig is OS::Heat::CloudConfig.
type cloudConfig struct{ config }

func (c cloudConfig) Create(_ context.Context, r *provider.Resource) error {
	data := r.Properties.Get("cloud_config")
	c.publish(r, ir.String("#cloud-config\n"+pyyaml.Dump(data)).SecretIf(data.IsSecret()))
	return nil
}
