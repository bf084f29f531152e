package builtin

import (
	"context"

	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/runtime/provider"
)

// cloudConfig is OS::Heat::CloudConfig.
type cloudConfig struct{ config }

func (c cloudConfig) Create(_ context.Context, r *provider.Resource) error {
	c.publish(r, userdata.CloudConfig(r.Properties))
	return nil
}
