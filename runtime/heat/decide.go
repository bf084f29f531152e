package heat

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/engine"
)

// decide says what Heat will do to a resource, by the rules of its Resource.update.
func (f *forecast) decide(n *ir.Node) runtime.Change {
	c := runtime.Change{Address: n.Address, Type: cmp.Or(n.Type, n.Resource.Type), Action: runtime.Replace}
	r, before := f.live.resources[n.Address], f.before[n.Address]
	switch {
	case r == nil:
		c.Action = runtime.Create
	case f.changesType(n, r):
		c.Because = []string{"(type)"}
	case !n.ExternalID.IsNull():
		c.Action = runtime.Keep
	case isFailed(r.status) && r.nested == "":
		// Servers, volumes and Neutron's objects are spared if the cloud finds them sound.
		c.Because, c.Possible = []string{"(failed)"}, r.id != "" && !echoes(n)
	case n.Type == "OS::Heat::None":
		c.Action = runtime.Keep
	case before.IsNull() && f.settled(n):
		c.Action = runtime.Keep
	case before.IsNull(): // Heat purges old events
		c.Because, c.Possible = []string{"(no record)"}, true
	default:
		c = f.compare(c, n, r, before)
	}
	c.Retained = c.Action == runtime.Replace && n.DeletionPolicy == "Retain"
	return c
}

// changesType is false where the registry leaves a doubt.
func (f *forecast) changesType(n *ir.Node, r *resource) bool {
	was := cmp.Or(f.live.environment.Get("resource_registry", r.kind).Text(), r.kind)
	if strings.HasSuffix(was, ".yaml") || strings.HasSuffix(was, ".template") {
		return n.Type != "" && r.nested != ""
	}
	old := f.options.Catalog.Type(was)
	return old != nil && n.Type != "" && was != n.Type && old.Support.Substitute != n.Type && (len(n.Mappings) == 0 || was != r.kind || r.kind != n.Resource.Type || f.remapped(n))
}

// remapped reports whether the node's first mapping is new to the stack.
func (f *forecast) remapped(n *ir.Node) bool {
	held := f.live.environment.Get("resource_registry")
	return held.Get(n.Mappings[0].Name).IsNull() && held.Get("resources").Len() == 0
}

// settled reports whether nothing that the node is made from can have changed.
func (f *forecast) settled(n *ir.Node) bool {
	if !f.same || !strings.HasSuffix(f.live.status(), "_COMPLETE") {
		return false
	}
	// Only a secret can differ, and what is made from it.
	return !holdsKnownSecret(n.Given) && !slices.ContainsFunc(n.Edges, func(e ir.Edge) bool {
		c, decided := f.decided[e.To.Address]
		return decided && c.Action != runtime.Keep
	}) && !f.readsChanged(n.Given)
}

func holdsKnownSecret(v ir.Value) bool {
	return v.IsSecret() && (v.IsKnown() || slices.ContainsFunc(slices.Concat(v.Items(), v.Parts()), func(part ir.Value) bool { return part.IsKnown() && part.IsSecret() }) ||
		slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return holdsKnownSecret(e.Value) }))
}

func (f *forecast) readsChanged(v ir.Value) bool {
	return slices.ContainsFunc(v.Sources(), func(s ir.Source) bool { return f.decided[s.Node].Action != runtime.Keep })
}

// A difference holds the names of the properties that are not as they were.
type difference struct {
	changed   []string
	doubtful  []string // of those, the ones that may turn out the same
	respelled []string // written another way, which makes an update that changes nothing
}

func (f *forecast) compare(c runtime.Change, n *ir.Node, r *resource, before ir.Value) runtime.Change {
	d := f.differences(n, r, before)
	replacing := engine.ReplacedByPolicy(n, before, d.changed)
	for _, name := range d.changed {
		switch field := n.Schema.Field(name); {
		case field == nil || field.UpdateAllowed && !field.Immutable:
		case !field.Immutable:
			replacing = append(replacing, name)
		case !slices.Contains(d.doubtful, name):
			f.diagnose(engine.ImmutableProperty(n, name, false))
		}
	}
	if c.Because = replacing; len(replacing) == 0 {
		c.Action, c.Because = runtime.Update, slices.Concat(d.changed, d.respelled)
		if f.changesMetadata(n, r) {
			c.Because = append(c.Because, "(metadata)")
		}
		if r.nested != "" && !f.sameFiles {
			c.Because, d.doubtful = append(c.Because, "(files)"), append(d.doubtful, "(files)")
		}
	}
	if slices.Sort(c.Because); len(c.Because) == 0 {
		c.Action = runtime.Keep
	} else {
		c.Possible = !slices.ContainsFunc(c.Because, func(name string) bool { return !slices.Contains(d.doubtful, name) })
	}
	return c
}

func (f *forecast) differences(n *ir.Node, r *resource, before ir.Value) (d difference) {
	names := slices.Concat(before.Keys(), n.Given.Keys(), pinnable)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, given, field := before.Get(name), n.Given.Get(name), n.Schema.Field(name)
		pin := f.bundle.Environment.Get("parameter_defaults", noteKey, name)
		if field != nil && !pin.IsNull() && given.IsNull() && ir.Equal(field.Default, pin) && (!was.IsNull() || f.live.note().IsNull()) {
			given = pin
		}
		if r.nested != "" {
			was, given = f.asWritten(was), f.asWritten(given)
		}
		switch same := ir.Compare(was, given); {
		case same == ir.Yes, same == ir.Maybe && f.same && !isFailed(f.live.status()) && !f.readsChanged(given) && !f.secretChanged():
		case same == ir.No && field != nil && meansTheSame(was, n.Properties.Get(name), field):
			d.respelled = append(d.respelled, name)
		default:
			d.changed = append(d.changed, name)
			if same == ir.Maybe && !f.refersToNew(given) {
				d.doubtful = append(d.doubtful, name)
			}
		}
	}
	return d
}

// pinnable lists the properties whose defaults are the cloud's.
var pinnable = []string{"signal_transport", "software_config_transport", "user_data_format"}

// secretChanged reports whether a secret is seen to be new. With the same files
// and environment, nothing else can have caused a change so far.
func (f *forecast) secretChanged() bool {
	return slices.ContainsFunc(f.result.Changes, func(c runtime.Change) bool { return c.Action != runtime.Keep })
}

// asWritten takes from a scaling group's definition what the bundle adds to it.
func (f *forecast) asWritten(definition ir.Value) ir.Value {
	if kind := definition.Get("type"); kind.Kind() == ir.StringKind {
		properties := ir.Map(slices.DeleteFunc(slices.Clone(definition.Get("properties").Entries()), func(e ir.Entry) bool {
			return slices.Contains(pinnable, e.Key) && ir.Equal(e.Value, f.bundle.Environment.Get("parameter_defaults", noteKey, e.Key))
		})...)
		return definition.With("type", ir.String(path.Base(kind.Text()))).With("properties", f.asWritten(properties))
	}
	return definition
}

// meansTheSame compares an old value as it was given with a new one as it is converted.
func meansTheSame(was, now ir.Value, field *ir.Field) bool {
	if was.IsNull() {
		was = field.Default
	}
	if was.IsNull() || now.IsNull() || !now.IsKnown() || was.Kind() == now.Kind() {
		return ir.Compare(was, now) == ir.Yes
	}
	return strings.EqualFold(was.PythonText(), now.PythonText())
}

// refersToNew reports whether v holds the id of a resource that is sure to be new.
func (f *forecast) refersToNew(v ir.Value) bool {
	if v.Kind() == ir.ReferenceKind {
		return !f.decided[v.Referent()].Possible
	}
	return slices.ContainsFunc(v.Items(), f.refersToNew) ||
		slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return f.refersToNew(e.Value) })
}

// changesMetadata looks at the keys of the template, since Heat adds others.
func (f *forecast) changesMetadata(n *ir.Node, r *resource) bool {
	if n.Metadata.Len() == 0 || f.settled(n) && !n.Metadata.IsSecret() {
		return false
	}
	held, err := f.live.api.Show(f.ctx, r.path+"/metadata", "metadata")
	f.err = cmp.Or(f.err, err)
	return slices.ContainsFunc(n.Metadata.Entries(), func(e ir.Entry) bool { return ir.Compare(held.Get(e.Key), e.Value) != ir.Yes })
}
