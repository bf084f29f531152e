package sim

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/histories"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A booked provider is the simulator's, with its object in the ledger.
type booked struct {
	provider.Provider
	*visit
}

// A visit is one user's access to the ledger.
type visit struct {
	*world

	user histories.User
}

func (v *visit) ID(_ context.Context, _, name string) (string, error) {
	if name == "public" || name == "private" {
		return madeUpID(name), nil
	}
	return name, nil
}

func (v *visit) Taken(_ context.Context, kind string, properties ir.Value) (taken bool, _ error) {
	v.look(func() { taken = v.see(v.user, histories.Kind(kind), properties.Get("name").Text()) != nil })
	return taken, nil
}

func (*visit) Namesake(context.Context, string) (string, error) { return "", nil }

func (b booked) own(r *provider.Resource) *entry { return b.see(b.user, histories.Kind(r.Type), r.ID) }

// Create claims a name before it makes the object, and finds any other by its mark.
func (b booked) Create(ctx context.Context, r *provider.Resource) error {
	kind, claimed := histories.Kind(r.Type), r.ID != ""
	if err := b.Provider.Create(ctx, r); err != nil {
		return err
	}
	if kind.IsNamed() && !claimed {
		if taken, _ := b.Taken(ctx, r.Type, r.Properties); taken {
			r.ID = ""
			return errors.New("409: the name is taken")
		}
		if err := r.Save(ctx); err != nil {
			return err
		}
	}
	id := r.ID
	if !kind.IsNamed() {
		r.ID = ""
	}
	return b.change(ctx, func() error {
		e := b.find(func(e *entry) bool {
			return r.Uncertain && e.mark == r.Mark && !hidden(b.user, kind) && (kind != histories.KeyPair || e.User == b.user)
		})
		if e == nil {
			e = &entry{mark: r.Mark, Object: histories.Object{Kind: kind, ID: id, Birth: b.birth()}}
			if err := b.admit(e, r.Properties); err != nil {
				return fmt.Errorf("%w, in the request %s", err, r.Properties.PythonJSON())
			}
			b.objects = append(b.objects, e)
		}
		r.ID = e.ID
		return nil
	})
}

// admit fills in a new object, or refuses it.
func (b booked) admit(e *entry, p ir.Value) error {
	disk := first(p.Get("block_device_mapping_v2"))
	volume, key := b.see(b.user, histories.Volume, disk.Get("volume_id").Text()), p.Get("key_name").Text()
	switch {
	case hidden(b.user, e.Kind):
		return errors.New("403: the policy does not allow it")
	case p.Get("availability_zone").Text() == histories.BadZone:
		return errors.New("400: no such zone")
	case key != "" && b.see(b.user, histories.KeyPair, key) == nil:
		return errors.New("400: no such key pair")
	case !disk.IsNull() && (volume == nil || volume.Link != ""):
		return errors.New("400: the volume is not available")
	case e.Kind == histories.KeyPair:
		e.User, e.Imported = b.user, p.Get("public_key").Truthy()
	}
	if err := b.configure(e, p, provider.Change{Changed: p.Keys()}); err != nil || volume == nil {
		return err
	}
	if disk.Get("delete_on_termination").Bool() {
		e.doomed = volume.ID
	}
	return b.link(volume, e.ID)
}

// configure sets the properties that have changed, and no others.
func (b booked) configure(e *entry, p ir.Value, c provider.Change) (err error) {
	for _, name := range c.Changed {
		switch v := p.Get(name); name {
		case "size":
			if int(v.Int()) < e.Size {
				return errors.New("400: a volume cannot shrink")
			}
			e.Size = int(v.Int())
		case "image":
			e.Image = v.Text()
		case "description":
			e.Note = v.Text()
		case "metadata", "X-Container-Meta":
			e.Note = or(v.Get("note"), ir.String(e.Note)).Text()
		case "name", "value_specs":
			if !e.Kind.IsNamed() {
				e.Label = or(p.Get("name"), p.Get("value_specs", "description")).Text()
			}
		case "port_id":
			err = b.linkTo(e, histories.Port, v.Text())
		case "external_gateway_info":
			network, _ := b.ID(context.Background(), "", v.Get("network").Text())
			err = b.link(e, network)
		case "networks":
			err = b.plug(e, first(v).Get("port").Text())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) linkTo(e *entry, kind histories.Kind, id string) error {
	if id != "" && v.see(v.user, kind, id) == nil {
		return fmt.Errorf("404: no %s %s", kind, id)
	}
	return v.link(e, id)
}

// plug leaves a server with one port, or with none of the stack's.
func (v *visit) plug(server *entry, id string) error {
	for _, e := range v.objects {
		if e.Kind == histories.Port && e.Link == server.ID && e.ID != id {
			e.Link, e.LinkBirth = "", ""
		}
	}
	if id == "" {
		return nil
	}
	port := v.see(v.user, histories.Port, id)
	if port == nil {
		return errors.New("404: no such port")
	}
	return v.link(port, server.ID)
}

func (b booked) Read(_ context.Context, r *provider.Resource) (err error) {
	b.look(func() {
		if b.own(r) == nil {
			err = provider.ErrGone
		}
	})
	return err
}

// Observe reads back what configure sets. One that is not Created has the simulator set it up.
func (b booked) Observe(ctx context.Context, r *provider.Resource) (err error) {
	if err := b.Provider.(provider.Observer).Observe(ctx, r); err != nil {
		return err
	}
	b.look(func() {
		e := b.own(r)
		if e == nil {
			r.Observed, err = nil, provider.ErrGone
			return
		}
		r.Observed.Mark = e.mark
		for _, name := range r.Given {
			r.Observed.Properties = r.Observed.Properties.With(name, b.shown(e, name, r.Properties.Get(name)))
		}
	})
	return err
}

func (b booked) shown(e *entry, property string, given ir.Value) ir.Value {
	port := b.see(b.user, histories.Port, first(given).Get("port").Text())
	switch {
	case property == "size":
		return ir.Int(int64(e.Size)).Like(given)
	case property == "image":
		return ir.String(e.Image).Like(given)
	case property == "description":
		return ir.String(e.Note).Like(given)
	case property == "metadata" || property == "X-Container-Meta":
		return given.With("note", ir.String(e.Note).Like(given.Get("note")))
	case property == "port_id" && e.Link != "":
		return ir.String(e.Link)
	case property == "port_id" || property == "external_gateway_info" && e.Link == "":
		return ir.Null()
	case property == "networks" && first(given).Get("port").Truthy() && (port == nil || port.Link != e.ID):
		return ir.List()
	}
	return given
}

func (booked) ObserveAll(context.Context, []*provider.Resource) error { return nil }

func (b booked) Update(ctx context.Context, r *provider.Resource, c provider.Change) error {
	if err := b.Provider.Update(ctx, r, c); err != nil {
		return err
	}
	return b.change(ctx, func() error {
		if e := b.own(r); e != nil {
			return b.configure(e, r.Properties, c)
		}
		return provider.ErrGone
	})
}

func (b booked) Delete(ctx context.Context, r *provider.Resource) error {
	err := b.change(ctx, func() error {
		e := b.own(r)
		if e == nil && r.Uncertain && !histories.Kind(r.Type).IsNamed() {
			e = b.find(func(e *entry) bool { return e.mark == r.Mark && !hidden(b.user, e.Kind) })
		}
		if e == nil {
			return nil
		}
		return b.remove(e)
	})
	if err != nil {
		return err
	}
	if histories.Kind(r.Type).IsNamed() {
		r.ID = ""
	}
	return b.Provider.Delete(ctx, r)
}

// Plan keeps a container whose name stays, as the provider for Swift does.
func (b booked) Plan(r *provider.Resource, c provider.Change) provider.Change {
	if histories.Kind(r.Type) == histories.Container && !c.Has("name") {
		c.Replace = nil
	}
	return c
}

func (b booked) PrepareForReplace(ctx context.Context, old *provider.Resource) error {
	if histories.Kind(old.Type) == histories.KeyPair {
		return b.Delete(ctx, old)
	}
	if err := b.Provider.(contract.Preparer).PrepareForReplace(ctx, old); err != nil {
		return err
	}
	return b.change(ctx, func() error {
		if e := b.own(old); e != nil {
			return b.plug(e, "")
		}
		return nil
	})
}

// A bookedLink joins two objects of the ledger. Its id is FROM:TO, and is saved before the link is made.
type bookedLink struct {
	*visit

	from, to         histories.Kind
	fromName, toName string // the properties
}

func (b bookedLink) ends(r *provider.Resource) (from *entry, to string) {
	id, to, _ := strings.Cut(r.ID, ":")
	return b.see(b.user, b.from, id), to
}

func (b bookedLink) Create(ctx context.Context, r *provider.Resource) error {
	to, _ := b.ID(ctx, "", r.Properties.Get(b.toName).Text())
	if id := r.Properties.Get(b.fromName).Text() + ":" + to; id != r.ID {
		if err := b.Delete(ctx, r); err != nil {
			return err
		}
		r.ID = id
		if b.from == histories.Volume && b.Read(ctx, r) == nil {
			r.ID = ""
			return errors.New("400: the volume is attached to this server already")
		}
		if err := r.Save(ctx); err != nil {
			return err
		}
	}
	return b.change(ctx, func() error {
		from, to := b.ends(r)
		switch {
		case from == nil:
			return fmt.Errorf("404: no such %s", b.from)
		case b.to == "":
			return b.link(from, to)
		}
		return b.linkTo(from, b.to, to)
	})
}

func (b bookedLink) Read(_ context.Context, r *provider.Resource) (err error) {
	b.look(func() {
		if from, to := b.ends(r); from == nil || from.Link != to {
			err = provider.ErrGone
		}
	})
	return err
}

func (b bookedLink) Observe(ctx context.Context, r *provider.Resource) error {
	if !r.Created {
		to, _ := b.ID(ctx, "", r.Properties.Get(b.toName).Text())
		r.ID = r.Properties.Get(b.fromName).Text() + ":" + to
	}
	r.Observed = &provider.Observation{Properties: r.Properties}
	return b.Read(ctx, r)
}

func (bookedLink) ObserveAll(context.Context, []*provider.Resource) error { return nil }

func (b bookedLink) Update(ctx context.Context, r *provider.Resource, _ provider.Change) error {
	return b.Create(ctx, r)
}

func (b bookedLink) Delete(ctx context.Context, r *provider.Resource) error {
	if r.ID == "" {
		return nil
	}
	return b.change(ctx, func() error {
		if from, to := b.ends(r); from != nil && from.Link == to {
			from.Link, from.LinkBirth = "", ""
		}
		r.ID = ""
		return nil
	})
}

func (v *visit) providers(stack provider.Stack) contract.Set {
	simulated := providers(stack, answers.File{})
	return func(name string) (contract.Type, bool) {
		t, ok := simulated(name)
		switch t.Local = false; histories.Kind(name) {
		case histories.Association:
			t.Provider = bookedLink{v, histories.FloatingIP, histories.Port, "floatingip_id", "port_id"}
		case histories.Attachment:
			t.Provider = bookedLink{v, histories.Volume, histories.Server, "volume_id", "instance_uuid"}
		case histories.Gateway:
			t.Provider = bookedLink{v, histories.Router, "", "router_id", "network"}
		default:
			t.Provider = booked{t.Provider, v}
		}
		return t, ok
	}
}
