package swift

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/stall"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A server's box holds its metadata document, which os-collect-config polls, and
// the answer to each job under the job's id.
const documentName = "metadata"

// jobsKey is the key of a server's Data for the entries of its deployments, by their marks.
const jobsKey = "jobs"

// OpenDocument makes the metadata document of a server that is about to boot.
func OpenDocument(ctx context.Context, c *cloud.Cloud, stack provider.Stack, server *provider.Resource) error {
	if _, err := openBox(ctx, c, server); err != nil {
		return err
	}
	return WriteDocument(ctx, c, stack, server)
}

// Metadata returns a server's metadata section, with the settings that lead
// os-collect-config to the document if the server has one.
func Metadata(c *cloud.Cloud, server *provider.Resource) ir.Value {
	_, _, address, exists := documentOf(c, server)
	if !exists {
		return server.Metadata
	}
	settings := server.Metadata.Get("os-collect-config").
		With("request", fields.Wrap("metadata_url", address)).
		With("collectors", fields.Strings("ec2", "request", "local"))
	return server.Metadata.With("os-collect-config", settings)
}

// WriteDocument brings a server's document up to date, if it has one.
func WriteDocument(ctx context.Context, c *cloud.Cloud, stack provider.Stack, server *provider.Resource) error {
	b, name, _, exists := documentOf(c, server)
	if !exists {
		return nil
	}
	var jobs []ir.Value
	for _, e := range server.Data.Get(jobsKey).Entries() {
		jobs = append(jobs, e.Value)
	}
	slices.SortStableFunc(jobs, func(a, b ir.Value) int { return cmp.Compare(a.Get("name").Text(), b.Get("name").Text()) })
	return b.put(ctx, name, ForGuest(c, stack, server, Metadata(c, server).With("deployments", ir.List(jobs...))))
}

// CloseDocument deletes all that a server has in the object store.
func CloseDocument(ctx context.Context, c *cloud.Cloud, server *provider.Resource) error {
	err := cmp.Or(closeBox(ctx, c, server), closeInherited(ctx, c, server))
	if err == nil && !server.Data.IsNull() {
		server.Data = server.Data.Without(jobsKey)
	}
	return err
}

// transport is the way to real guests.
type transport struct {
	cloud *cloud.Cloud
	stack provider.Stack
	seen  *sync.Map // when each server was last seen in Nova
}

// Transport carries deployments and signals through temp URLs.
func Transport(c *cloud.Cloud, stack provider.Stack) software.Transport {
	return transport{c, stack, &sync.Map{}}
}

func (transport) Simulated() bool { return false }

func serverID(deployment *provider.Resource) string {
	return deployment.Properties.Get("server").Text()
}

// serverBox returns the box of a deployment's server, and whether there is one.
func (t transport) serverBox(deployment *provider.Resource) (box, bool) {
	server, ok := t.stack.Find(serverID(deployment))
	if !ok {
		return box{}, false
	}
	b, exists := boxOf(t.cloud, server)
	return b, exists || !server.Data.Get(heatDocument).IsNull()
}

func (t transport) Publish(ctx context.Context, r *provider.Resource, job software.Job) error {
	if err := t.openInherited(ctx, r); err != nil {
		return err
	}
	b, ok := t.serverBox(r)
	if !ok {
		return t.unreachable(r, job)
	}
	entry, err := job.Entry(r, b.url(http.MethodPut, job.ID))
	if err != nil {
		return err
	}
	return t.setJob(ctx, r, b, entry)
}

// unreachable handles a server that polls no document of this stack.
func (t transport) unreachable(r *provider.Resource, job software.Job) error {
	if job.Action == "DELETE" {
		return provider.ErrGone
	}
	err := fmt.Errorf("%s does not fetch deployments from this stack", r.Properties.Get("server"))
	if server, ok := t.stack.Find(serverID(r)); ok {
		err = fmt.Errorf("%q does not fetch deployments from this stack", server.Address)
	}
	if !software.Awaited(r) {
		r.Warn("nothing is run: " + err.Error())
		return nil
	}
	return &provider.Error{
		Path: []string{"server"}, Err: err,
		Help: "name a server that this stack makes, with user_data_format: SOFTWARE_CONFIG, on a cloud whose object store the user may use",
	}
}

func (t transport) Withdraw(ctx context.Context, r *provider.Resource) error {
	b, ok := t.serverBox(r)
	if !ok {
		return nil
	}
	return t.setJob(ctx, r, b, ir.Null())
}

// setJob puts an entry in the server's document, or with null takes it out, and
// deletes the answer to the entry that was there.
func (t transport) setJob(ctx context.Context, r *provider.Resource, b box, entry ir.Value) error {
	return t.stack.Edit(ctx, serverID(r), func(server *provider.Resource) error {
		jobs := server.Data.Get(jobsKey)
		old := fields.ID(jobs.Get(r.Mark))
		if jobs = jobs.With(r.Mark, entry); entry.IsNull() {
			jobs = jobs.Without(r.Mark)
		}
		server.Data = server.Data.With(jobsKey, jobs)
		if err := WriteDocument(ctx, t.cloud, t.stack, server); err != nil || old == "" || old == fields.ID(entry) {
			return err
		}
		return b.api.Delete(ctx, b.path(old))
	})
}

func (t transport) Answer(ctx context.Context, r *provider.Resource, job software.Job) (*software.Signal, error) {
	b, ok := t.serverBox(r)
	if !ok {
		return nil, provider.ErrGone
	}
	reply, found, err := b.get(ctx, job.ID)
	switch {
	case err != nil:
		return nil, err
	case found && len(reply.Data) > 0:
		return &software.Signal{Key: job.ID, Body: string(reply.Data)}, nil
	}
	return nil, t.checkServer(ctx, serverID(r))
}

func (t transport) Explain(ctx context.Context, waiter *provider.Resource, w stall.Wait) string {
	if b, ok := t.serverBox(waiter); ok && w.Job != "" {
		w.Answer = b.path(w.Job)
	}
	return stall.Explain(ctx, t.cloud, w)
}

// checkServer returns [provider.ErrGone] if Nova has lost the server. It asks now and then.
func (t transport) checkServer(ctx context.Context, id string) error {
	const interval = 20 * time.Second
	last, _ := t.seen.Load(id)
	if at, ok := last.(time.Time); ok && time.Since(at) < interval {
		return nil
	}
	server, err := t.cloud.Service(cloud.Compute).Show(ctx, cloud.Path("servers", id), "server")
	if err != nil {
		return err
	}
	if status := server.Get("status").Text(); server.IsNull() || status == "DELETED" || status == "SOFT_DELETED" {
		return provider.ErrGone
	}
	t.seen.Store(id, time.Now())
	return nil
}
