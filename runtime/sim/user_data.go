package sim

import (
	"context"

	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// checkUserData packs a server's user data as the openstack backend does, to refuse the same.
func (d dummy) checkUserData(r *provider.Resource) error {
	_, err := userdata.Build(userdata.InputOf(r.Properties, r.Metadata, contract.Configs(d.cloud.stack)))
	return provider.At(err, userdata.Property(r.Properties))
}

// instance is AWS::EC2::Instance.
type instance struct{ dummy }

func (i instance) Create(ctx context.Context, r *provider.Resource) error {
	if err := i.checkUserData(r); err != nil {
		return err
	}
	return i.dummy.Create(ctx, r)
}
