//go:build labfull

package histories_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/heat"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/histories"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
	"github.com/hotc-project/hotc/runtime/openstack"
)

func TestOpenStack(t *testing.T) {
	onLab(t, false, func(ctx context.Context) (runtime.Backend, error) { return openstack.New(ctx, openstack.Options{}) })
}

func TestHeat(t *testing.T) {
	onLab(t, true, func(ctx context.Context) (runtime.Backend, error) { return heat.New(ctx, heat.Options{}) })
}

// onLab runs the histories in a few projects, which each has to itself in turn.
func onLab(t *testing.T, rigid bool, connect func(context.Context) (runtime.Backend, error)) {
	const projects = 4
	var all []*lab
	for range projects {
		all = append(all, newLab(t))
	}
	free := make(chan *lab, projects)
	for _, l := range all {
		for user, env := range l.logins {
			t.Setenv("OS_CLOUD", "")
			for _, entry := range env {
				name, value, _ := strings.Cut(entry, "=")
				t.Setenv(name, value)
			}
			backend, err := connect(t.Context())
			l.must(err)
			l.backends[user] = backend
		}
		free <- l
	}
	histories.Run(t, histories.Options{Count: 30, Parallel: true, Rigid: rigid, World: func(t *testing.T) histories.World {
		l := <-free
		own := *l
		own.t = t
		t.Cleanup(func() {
			defer func() { free <- l }()
			own.empty()
		})
		return &own
	}})
}

// A lab is a project of the lab.
type lab struct {
	t        *testing.T
	cloud    *cloud.Cloud
	logins   map[histories.User][]string
	clouds   map[histories.User]*cloud.Cloud
	backends map[histories.User]runtime.Backend
	networks map[string]string // ids, by name
	images   map[string]string // names, by id
}

var ctx = context.Background() // cleaning up outlasts a test's own

func newLab(t *testing.T) *lab {
	p := labtest.NewProject(t)
	colleague, env := p.AddMember()
	l := &lab{
		t: t, cloud: p.Cloud, backends: map[histories.User]runtime.Backend{}, networks: map[string]string{}, images: map[string]string{},
		logins: map[histories.User][]string{histories.Owner: p.Env, histories.Colleague: env},
		clouds: map[histories.User]*cloud.Cloud{histories.Owner: p.Cloud, histories.Colleague: colleague},
	}
	for _, network := range l.list(cloud.Network, "/networks", "networks") {
		l.networks[network.Get("name").Text()] = network.Get("id").Text()
	}

	// A floating IP needs a way to the private network.
	router := "/routers/" + l.send(cloud.Network, http.MethodPost, "/routers",
		`{"router": {"name": "edge", "external_gateway_info": {"network_id": %q}}}`, l.networks["public"]).Get("router", "id").Text()
	subnet := l.list(cloud.Network, "/subnets", "subnets", "network_id", l.networks["private"])[0].Get("id").Text()
	l.send(cloud.Network, http.MethodPut, router+"/add_router_interface", `{"subnet_id": %q}`, subnet)

	image := "/images/" + l.send(cloud.Image, http.MethodPost, "/images", `{"name": %q, "disk_format": "raw", "container_format": "bare"}`, histories.Images[1]).Get("id").Text()
	_, err := l.cloud.Service(cloud.Image).Do(ctx, cloud.Request{
		Method: http.MethodPut, Path: image + "/file", Data: []byte("no system"), Header: map[string]string{"Content-Type": "application/octet-stream"},
	})
	l.must(err)
	for _, image := range l.list(cloud.Image, "/images", "images") {
		l.images[image.Get("id").Text()] = image.Get("name").Text()
	}
	t.Cleanup(func() {
		l.send(cloud.Network, http.MethodPut, router+"/remove_router_interface", `{"subnet_id": %q}`, subnet)
		l.must(l.cloud.Service(cloud.Network).Delete(ctx, router))
		l.must(l.cloud.Service(cloud.Image).Delete(ctx, image))
	})
	return l
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) list(kind cloud.Kind, path, key string, filter ...string) []ir.Value {
	l.t.Helper()
	found, err := l.cloud.Service(kind).List(ctx, path, key, filter...)
	l.must(err)
	return found
}

func (l *lab) send(kind cloud.Kind, method, path, format string, args ...any) ir.Value {
	l.t.Helper()
	body, err := ir.ParseJSON(fmt.Sprintf(format, args...))
	l.must(err)
	reply, err := l.cloud.Service(kind).Do(ctx, cloud.Request{Method: method, Path: path, Body: body})
	l.must(err)
	return reply.Body
}

func (l *lab) await(what string, done func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			l.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (l *lab) Backend(user histories.User) runtime.Backend { return l.backends[user] }

func (l *lab) NetworkID(name string) string { return l.networks[name] }

// collections says where the objects of each kind are, in an order in which they can be deleted.
var collections = []struct {
	kind    histories.Kind
	service cloud.Kind
	key     string
	detail  string
}{
	{histories.Server, cloud.Compute, "servers", "/detail"},
	{histories.Volume, cloud.BlockStorage, "volumes", "/detail"},
	{histories.FloatingIP, cloud.Network, "floatingips", ""},
	{histories.Port, cloud.Network, "ports", ""},
	{histories.Network, cloud.Network, "networks", ""},
	{histories.Router, cloud.Network, "routers", ""},
}

func (l *lab) Objects() (all []histories.Object) {
	l.await("the cloud to come to rest", func() bool {
		all = nil
		for _, c := range collections {
			for _, shown := range l.list(c.service, "/"+c.key+c.detail, c.key) {
				if isBusy(shown) {
					return false
				}
				if !isScenery(shown) {
					all = append(all, l.object(c.kind, shown))
				}
			}
		}
		return true
	})
	return slices.Concat(all, l.keyPairs(), l.containers())
}

func isBusy(shown ir.Value) bool {
	status := shown.Get("status").Text()
	return strings.HasSuffix(status, "ing") && !strings.HasPrefix(status, "error") ||
		slices.Contains([]string{"reserved", "BUILD", "DELETED"}, status) || shown.Get("OS-EXT-STS:task_state").Truthy()
}

// isScenery reports whether an object is the project's own, or a port that a router or a server has made for itself.
func isScenery(shown ir.Value) bool {
	name := shown.Get("name").Text()
	return slices.Contains([]string{"public", "private", "edge"}, name) || name == "" && shown.Get("device_owner").Truthy()
}

func (l *lab) object(kind histories.Kind, shown ir.Value) histories.Object {
	o := histories.Object{Kind: kind, ID: shown.Get("id").Text(), Label: shown.Get("name").Text()}
	switch kind {
	case histories.Server:
		o.Image, o.Note = l.images[shown.Get("image", "id").Text()], shown.Get("metadata", "note").Text()
	case histories.Volume:
		o.Size, o.Note = int(shown.Get("size").Int()), shown.Get("description").Text()
		for _, attachment := range shown.Get("attachments").Items() {
			o.Link = attachment.Get("server_id").Text() // its own id changes with a rebuild
		}
	case histories.FloatingIP:
		o.Label, _, _ = strings.Cut(shown.Get("description").Text(), " ") // a mark may follow
		o.Link = shown.Get("port_id").Text()
	case histories.Port:
		o.Link = shown.Get("device_id").Text()
	case histories.Router:
		o.Link = shown.Get("external_gateway_info", "network_id").Text()
	}
	return o
}

func (l *lab) keyPairs() (all []histories.Object) {
	for user, c := range l.clouds {
		found, err := c.Service(cloud.Compute).List(ctx, "/os-keypairs", "keypairs")
		l.must(err)
		for _, item := range found {
			name := item.Get("keypair", "name").Text()
			if name == "demo" {
				continue
			}
			key, err := c.Service(cloud.Compute).Show(ctx, cloud.Path("os-keypairs", name), "keypair")
			l.must(err)
			all = append(all, histories.Object{
				Kind: histories.KeyPair, ID: name, User: user, Birth: key.Get("id").PythonText() + key.Get("created_at").Text(),
				Imported: key.Get("public_key").Text() == histories.PublicKey,
			})
		}
	}
	return all
}

// containers stamps each one that is new, since Swift does not show when one was made again.
func (l *lab) containers() (all []histories.Object) {
	const birth = "X-Container-Meta-Birth"
	swift := l.cloud.Service(cloud.ObjectStore)
	listing, err := swift.Do(ctx, cloud.Request{Method: http.MethodGet, Path: "?format=json"})
	l.must(err)
	for _, item := range listing.Body.Items() {
		name := item.Get("name").Text()
		reply, err := swift.Do(ctx, cloud.Request{Method: http.MethodHead, Path: cloud.Path(name)})
		if l.must(cloud.Ignore(err, http.StatusNotFound)); err != nil || strings.HasPrefix(name, "hotc-") {
			continue
		}
		o := histories.Object{Kind: histories.Container, ID: name, Birth: reply.Header.Get(birth)}
		if o.Note = reply.Header.Get("X-Container-Meta-Note"); o.Birth == "" {
			o.Birth = rand.Text()
			_, err = swift.Do(ctx, cloud.Request{Method: http.MethodPost, Path: cloud.Path(name), Header: map[string]string{birth: o.Birth}})
			l.must(err)
		}
		all = append(all, o)
	}
	return all
}

func (l *lab) Remove(o histories.Object) {
	switch o.Kind {
	case histories.KeyPair:
		l.must(l.clouds[o.User].Service(cloud.Compute).Delete(ctx, cloud.Path("os-keypairs", o.ID)))
	case histories.Container:
		l.must(l.cloud.Service(cloud.ObjectStore).Delete(ctx, cloud.Path(o.ID)))
	}
	for _, c := range collections {
		if c.kind == o.Kind {
			l.erase(c.service, cloud.Path(c.key, o.ID))
		}
	}
}

func (l *lab) erase(service cloud.Kind, path string) {
	api := l.cloud.Service(service)
	l.must(cloud.Insist(ctx, time.Minute, func() error { return api.Delete(ctx, path) }, http.StatusBadRequest, http.StatusConflict))
	l.await(path+" to go", func() bool {
		_, err := api.Get(ctx, path)
		return cloud.HasStatus(err, http.StatusNotFound)
	})
}

func (l *lab) Unlink(o histories.Object) {
	switch o.Kind {
	case histories.FloatingIP:
		l.send(cloud.Network, http.MethodPut, cloud.Path("floatingips", o.ID), `{"floatingip": {"port_id": null}}`)
	case histories.Router:
		l.send(cloud.Network, http.MethodPut, cloud.Path("routers", o.ID), `{"router": {"external_gateway_info": {}}}`)
	default:
		l.erase(cloud.Compute, cloud.Path("servers", o.Link, "os-volume_attachments", o.ID))
	}
}

func (l *lab) Annotate(o histories.Object, note string) {
	switch o.Kind {
	case histories.Volume:
		l.send(cloud.BlockStorage, http.MethodPut, cloud.Path("volumes", o.ID), `{"volume": {"description": %q}}`, note)
	case histories.Server:
		l.send(cloud.Compute, http.MethodPost, cloud.Path("servers", o.ID, "metadata"), `{"metadata": {"note": %q}}`, note)
	default:
		_, err := l.cloud.Service(cloud.ObjectStore).Do(ctx, cloud.Request{Method: http.MethodPost, Path: cloud.Path(o.ID), Header: map[string]string{"X-Container-Meta-Note": note}})
		l.must(err)
	}
}

// Pin takes a snapshot.
func (l *lab) Pin(volume histories.Object) func() {
	id := l.send(cloud.BlockStorage, http.MethodPost, "/snapshots", `{"snapshot": {"volume_id": %q}}`, volume.ID).Get("snapshot", "id").Text()
	l.await("a snapshot", func() bool {
		return !slices.ContainsFunc(l.list(cloud.BlockStorage, "/snapshots", "snapshots"), isBusy)
	})
	return func() { l.erase(cloud.BlockStorage, cloud.Path("snapshots", id)) }
}

// Kill cancels the run at one of its first events. Heat goes on by itself, so the next run waits for it.
func (l *lab) Kill(ctx context.Context, point float64, controls runtime.Controls) (context.Context, runtime.Controls, func()) {
	const events = 6
	ctx, cancel := context.WithCancel(ctx)
	fuse, progress := 1+int(point*point*events), controls.Progress
	controls.Progress = func(e runtime.Event) {
		progress(e)
		if fuse--; fuse == 0 {
			cancel()
		}
	}
	return ctx, controls, func() { cancel(); l.awaitHeat() }
}

func (l *lab) awaitHeat() {
	l.await("Heat", func() bool {
		return !slices.ContainsFunc(l.list(cloud.Orchestration, "/stacks", "stacks", "show_nested", "true"), func(stack ir.Value) bool {
			return strings.HasSuffix(stack.Get("stack_status").Text(), "_IN_PROGRESS")
		})
	})
}

// empty deletes what was retained, and the stack of a history that has failed.
func (l *lab) empty() {
	l.awaitHeat()
	for _, o := range l.Objects() {
		l.Remove(o)
	}
	_, err := l.backends[histories.Owner].Destroy(ctx, runtime.DestroyRequest{Stack: histories.Stack, Controls: runtime.Controls{AllowDataLoss: []ir.Address{"*"}}})
	if !errors.Is(err, runtime.ErrNoStack) {
		l.must(err)
	}
}
