package engine

import "github.com/hotc-project/hotc/runtime/provider"

// A Checker refuses requests in the place of a cloud's services, for a backend that has none.
type Checker interface {
	// Check calls send, which creates or updates the resource, unless its service would refuse that.
	Check(r *provider.Resource, send func() error) error
	// Forget is told of a resource that has been deleted.
	Forget(mark string)
}

// unchecked leaves it to a real cloud.
type unchecked struct{}

func (unchecked) Check(_ *provider.Resource, send func() error) error { return send() }
func (unchecked) Forget(string)                                       {}
