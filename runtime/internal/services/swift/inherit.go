package swift

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A server that Heat has made goes on polling the document that Heat gave it, so hotc
// writes there. It gets a box, for the answers alone, with its first job.

// heatDocument is the key of such a server's Data for the document's temp URL.
const heatDocument = "heat_document"

// documentOf returns the container and the name of a server's document, the URL that the server polls, and whether it has one.
func documentOf(c *cloud.Cloud, server *provider.Resource) (in box, name string, address ir.Value, exists bool) {
	in, exists = boxOf(c, server)
	address, inherited := server.Data.Lookup(heatDocument)
	if exists && !inherited {
		return in, documentName, in.url(http.MethodGet, documentName), true
	}
	var container string
	if u, err := url.Parse(address.Text()); err == nil {
		container, name = path.Split(u.Path)
	}
	return box{api: in.api, name: path.Base(container), how: signing{account: true}}, name, address, inherited
}

// InheritDocument has a server keep the document at a URL, with the jobs that are in it.
func InheritDocument(ctx context.Context, c *cloud.Cloud, stack provider.Stack, server *provider.Resource, address string) error {
	server.Data = server.Data.With(heatDocument, ir.String(address).Secret())
	in, name, _, _ := documentOf(c, server)
	reply, found, err := in.get(ctx, name)
	if err != nil {
		return err
	}
	document, err := ir.ParseJSON(string(reply.Data))
	if !found || err != nil {
		return errors.New("the object store does not have the document that it polls")
	}
	marks := map[string]string{}
	for _, r := range stack.All() {
		if software.IsDeployment(r.Type) && serverID(r) == server.ID {
			marks[r.StackName+"/"+r.StackID+" "+r.Address.Name()] = r.Mark
		}
	}
	jobs := ir.Map()
	for _, entry := range document.Get("deployments").Items() {
		input := func(name string) string {
			return fields.First(fields.Where(entry.Get("inputs").Items(), fields.Has("name", name))).Get("value").Text()
		}
		mark, own := marks[input("deploy_stack_id")+" "+input("deploy_resource_name")]
		if !own {
			return fmt.Errorf("it has the deployment %q, which is not this stack's", entry.Get("name").Text())
		}
		jobs = jobs.With(mark, entry.Secret()) // it has what signs an answer
	}
	server.Data = server.Data.With(jobsKey, jobs)
	return nil
}

// openInherited gives a deployment's server its box, if it came from Heat without one.
func (t transport) openInherited(ctx context.Context, deployment *provider.Resource) error {
	server, ok := t.stack.Find(serverID(deployment))
	if !ok || server.Data.Get(heatDocument).IsNull() || server.Data.Get(boxKey, "proven").Bool() {
		return nil
	}
	return t.stack.Edit(ctx, server.ID, func(server *provider.Resource) error {
		_, err := openBox(ctx, t.cloud, server)
		return err
	})
}

// closeInherited deletes the document that Heat made, and its container unless that holds more.
func closeInherited(ctx context.Context, c *cloud.Cloud, server *provider.Resource) error {
	if server.Data.Get(heatDocument).IsNull() {
		return nil
	}
	in, name, _, _ := documentOf(c, server)
	err := in.api.Delete(ctx, in.path(name))
	if err == nil {
		err = cloud.Ignore(in.api.Delete(ctx, cloud.Path(in.name)), http.StatusConflict)
	}
	if err == nil {
		server.Data = server.Data.Without(heatDocument)
	}
	return err
}

// Inherit keeps the addresses that servers were given, so that those stay as they are. They lead nowhere once Heat has let go.
func (h handle) Inherit(_ context.Context, r *provider.Resource, heat contract.Legacy) error {
	names := []string{"curl_cli", "endpoint", "token", "signal"}
	switch r.Type {
	case "AWS::CloudFormation::WaitConditionHandle":
		r.Reference = h.signedURL(r)
		return nil
	case "OS::Heat::SwiftSignalHandle":
		names = names[:3]
	}
	for _, name := range names {
		value, err := heat(name)
		if err != nil {
			return err
		}
		r.Attributes = r.Attributes.With(name, value.SecretIf(value.Truthy()))
	}
	if r.Type == "OS::Heat::SwiftSignalHandle" {
		r.Reference = r.Attributes.Get("endpoint")
	}
	return nil
}

// signedURL finds an AWS handle's URL in its condition, since Heat shows it nowhere else.
func (h handle) signedURL(r *provider.Resource) ir.Value {
	all := h.stack.All()
	i := slices.IndexFunc(all, func(other *provider.Resource) bool {
		address, _ := url.PathUnescape(software.HandleOf(other).Text())
		return software.IsCondition(other.Type) && strings.Contains(address, r.StackID+"/resources/"+r.Address.Name()+"?")
	})
	if i < 0 {
		return ir.Null()
	}
	return ir.String(software.HandleOf(all[i]).Text()).Secret()
}

// errHeatsHandle is what a condition hears on a handle that has no box.
var errHeatsHandle = &provider.Error{
	Err:  errors.New("its handle came from Heat, and takes no signals any more"),
	Help: "have a new handle made, with --replace and the handle's address",
}
