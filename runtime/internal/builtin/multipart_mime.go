package builtin

import (
	"context"

	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// multipartMime is OS::Heat::MultipartMime.
type multipartMime struct {
	config
	stack provider.Stack
}

func (m multipartMime) Create(_ context.Context, r *provider.Resource) error {
	text, fault := userdata.Multipart(r.Properties, contract.Configs(m.stack))
	if fault != nil {
		return provider.At(fault, fault.Path...)
	}
	m.publish(r, text)
	return nil
}
