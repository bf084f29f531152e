package nova

import (
	"cmp"
	"context"
	"net/http"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/swift"
	"github.com/hotc-project/hotc/runtime/provider"
)

// bootRequest returns the request that creates the server, after making the
// ports that it needs.
func (s server) bootRequest(ctx context.Context, r *provider.Resource) (cloud.Request, error) {
	p := r.Properties
	version, versionErr := s.api.Version(ctx)
	_, namesErr := lookup.Build(ctx, s.cloud, r, types.ServerRequest.Create)
	userData, userDataErr := s.userData(r)
	if err := cmp.Or(versionErr, namesErr, userDataErr); err != nil {
		return cloud.Request{}, err
	}
	networks, err := s.withPorts(ctx, r)
	if err != nil {
		return cloud.Request{}, err
	}
	m, err := lookup.Build(ctx, s.cloud, &provider.Resource{Name: r.Name, Properties: p.With("networks", networks)}, types.ServerRequest.Create)
	if word := allocation(p); word == "none" || word == "auto" && version >= networksRequired {
		m["networks"] = ir.String(word)
	}
	m["imageRef"] = ir.String(m["imageRef"].Text())
	m.SetFilled("user_data", userData)
	m.SetFilled("metadata", metadata(r, version))
	if m.Drop("tags"); version >= tagsAtCreate {
		m["tags"] = tags(r)
	}
	return cloud.Request{Method: http.MethodPost, Path: "/servers", Body: types.ServerRequest.Body(m), Version: versionLimit(p)}, err
}

func versionLimit(properties ir.Value) cloud.Version {
	if properties.Get("personality").Truthy() {
		return lastWithFiles
	}
	return 0
}

// mostTags is how many tags Nova allows a server.
const mostTags = 50

func markedByTag(r *provider.Resource, version cloud.Version) bool {
	return version >= tagsAtCreate && r.Properties.Get("tags").Len() < mostTags
}

func tags(r *provider.Resource) ir.Value {
	if r.Properties.Get("tags").Len() >= mostTags {
		return r.Properties.Get("tags")
	}
	return ir.List(append(r.Properties.Get("tags").Items(), ir.String(r.Mark))...)
}

// metadata has the mark, if that is no tag.
func metadata(r *provider.Resource, version cloud.Version) ir.Value {
	m := fields.Of(types.Metadata(r.Properties.Get("metadata")))
	if !markedByTag(r, version) {
		m[r.Mark] = ir.String("")
	}
	return m.Value()
}

// userData returns the server's boot data, encoded.
func (s server) userData(r *provider.Resource) (ir.Value, error) {
	in := userdata.InputOf(r.Properties, r.Metadata, contract.Configs(s.stack))
	in.UserData = userdata.Edit(in.UserData, func(text string) string { return swift.ForGuest(s.cloud, s.stack, r, ir.String(text)).Text() })
	in.Metadata = swift.ForGuest(s.cloud, s.stack, r, in.Metadata)
	if in.Format == userdata.CFNTools {
		in.CFNEndpoint, _ = s.cloud.Service(cloud.CFN).PublicEndpoint() // most clouds without Heat have none
	}
	text, err := userdata.Build(in)
	return types.Encode(text), provider.At(err, "user_data")
}
