package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// StackID is the output that a provider template gives for get_resource.
const StackID = "OS::stack_id"

// Secrets finds all that can reach a hidden parameter or a secret property unchanged. It follows
// the terms back from each of those, through every branch and every template
// that a type can mean. So the answer holds for any values, and needs none.
func Secrets(program *ir.Program) ir.Secrets {
	t := &tracer{program: program, seen: map[step]bool{}}
	names := slices.Sorted(maps.Keys(program.Modules))
	for _, name := range names {
		m := program.Modules[name]
		for _, d := range definitions.Of(m) {
			t.properties(m, d)
		}
		for _, p := range m.Parameters {
			if !p.Hidden {
				continue
			}
			// A value may be meant for a template that this stack does not reach.
			t.note(p.Name, "", true)
			t.arguments(m, p, "")
		}
		if !ir.InLibrary(m.File) { // whose defaults are empty
			t.found.Places = append(t.found.Places, secretDefaults.Of(m)...)
		}
	}
	for _, name := range names {
		for _, entry := range program.Modules[name].Lost {
			t.lost(entry)
		}
	}
	t.found.Places = slices.DeleteFunc(t.found.Places, func(s ir.Span) bool { return !s.IsValid() })
	return t.found
}

var definitions = inspect.Written[[]Definition]{Compute: func(m *ir.Module) []Definition {
	return collect.Map(m.Resources, func(r *ir.Resource) Definition { return Resource(Version(m), r.Name, r.Body) })
}}

// A tracer goes from where a value is used to where it is given. Its methods take
// the key whose value is secret, at any depth, or "" if the whole value is.
type tracer struct {
	program  *ir.Program
	registry *Scope
	known    map[string][]Result
	users    map[*ir.Module][]user // those under nil have a computed type
	seen     map[step]bool
	found    ir.Secrets
	inline   map[string]bool // see hiddenInTexts
}

// A user is a definition whose type can be a template.
type user struct {
	Definition
	in *ir.Module
}

// A step is an expression, a parameter or a definition that has been followed.
type step struct {
	expr      *ir.Expr
	parameter *ir.Parameter
	user      user
	key       string
}

func (t *tracer) note(parameter, key string, ofRoot bool) {
	collect.Put(&t.found.Parameters, parameter, collect.Add(t.found.Parameters[parameter], ir.SecretPart{Key: key, OfRoot: ofRoot}))
}

// meanings returns the templates and the catalog types that a definition can be of.
func (t *tracer) meanings(m *ir.Module, d Definition) []Result {
	name, _ := d.Type.Text()
	if IsTemplate(name) {
		return []Result{{File: m.Links[name]}}
	}
	return collect.Cached(&t.known, name, func() []Result {
		if t.registry == nil {
			t.registry = Union(schemas.For(nil), t.program.Modules, t.program.Environment.Registry)
		}
		return t.registry.all(name, func(*ir.Mapping) bool { return true }, withoutSchema)
	})
}

// withoutSchema finds a type that has traits. The tracer reads nothing else, and
// would hold up a small check for a fifth of its time if it had schemas decoded.
func withoutSchema(name string) *schemas.ResourceType {
	if types.Of(name).Name == "" {
		return nil
	}
	return &schemas.ResourceType{Name: name}
}

// usersOf returns the definitions that can make a stack of m.
func (t *tracer) usersOf(m *ir.Module) []user {
	if len(t.program.Modules) == 1 {
		return nil
	}
	if t.users == nil {
		t.users = map[*ir.Module][]user{}
		for _, name := range slices.Sorted(maps.Keys(t.program.Modules)) {
			in := t.program.Modules[name]
			for _, d := range definitions.Of(in) {
				t.addUser(in, d)
			}
		}
	}
	if m == t.program.Root {
		return t.users[m]
	}
	return slices.Concat(t.users[m], t.users[nil])
}

func (t *tracer) addUser(in *ir.Module, d Definition) {
	if d.Name == "" && !collect.IsNew(t.seen, step{user: user{d, in}}) { // only a member can come twice
		return
	}
	if d.Type.Call() != nil {
		t.users[nil] = append(t.users[nil], user{d, in})
		for _, possible := range types.All() {
			for _, member := range d.Members(possible.Group) {
				t.addUser(in, member)
			}
		}
	}
	for _, meaning := range t.meanings(in, d) {
		if m := t.program.Modules[meaning.File]; m != nil {
			t.users[m] = append(t.users[m], user{d, in})
		}
		if key := meaning.Traits().Heat.Template; key != "" {
			m := t.program.Modules[d.TemplateFile(in, key)]
			t.users[m] = append(t.users[m], user{d.ownStack(), in})
		}
		for _, member := range d.Members(meaning.Traits().Group) {
			t.addUser(in, member)
		}
	}
}

// arguments follows what the users of a template give one of its parameters.
func (t *tracer) arguments(m *ir.Module, p *ir.Parameter, key string) {
	for _, u := range t.usersOf(m) {
		t.property(u.in, u.Definition, p.Name, key)
	}
}

func (t *tracer) property(m *ir.Module, d Definition, name, key string) {
	if d.Properties.Call() != nil {
		t.value(m, d.Properties, name)
	} else {
		t.value(m, d.Properties.Get(name), key)
	}
}

// properties follows those of a definition that its type holds secret.
func (t *tracer) properties(m *ir.Module, d Definition) {
	if d.Properties == nil || ir.InLibrary(m.File) { // which hides its own
		return
	}
	for _, meaning := range t.meanings(m, d) {
		traits := meaning.Traits()
		if property, key := secretOf(traits, d); property != "" {
			t.property(m, d, property, key)
		}
		if key := traits.Heat.Template; key != "" && t.program.Modules[d.TemplateFile(m, key)] == nil {
			t.inlineStack(m, d, key)
		}
		for _, member := range d.Members(traits.Group) {
			t.properties(m, member)
		}
	}
}

// secretOf returns the property that takes a secret in a definition of a type, or "", and the key in it.
func secretOf(traits *trait.Type, d Definition) (property, key string) {
	if traits.IsPublic != nil && traits.IsPublic(d.Properties.Data()) {
		return "", ""
	}
	return traits.SecretProperty, traits.SecretKey
}

func (t *tracer) parameter(m *ir.Module, p *ir.Parameter, key string) {
	if !p.Hidden && collect.IsNew(t.seen, step{parameter: p, key: key}) {
		t.note(p.Name, key, m == t.program.Root)
		t.value(m, p.Default, key)
		t.arguments(m, p, key)
	}
}

func (t *tracer) value(m *ir.Module, e *ir.Expr, key string) {
	if e.IsNull() || !collect.IsNew(t.seen, step{expr: e, key: key}) {
		return
	}
	switch term := e.Term.(type) {
	case nil:
		t.data(m, e, key)
	case *ir.ParameterRef:
		for _, p := range m.Parameters {
			if p == term.Parameter || term.Name.IsComputed() {
				t.parameter(m, p, cmp.Or(key, lastKey(term.Path)))
			}
		}
	case *ir.ResourceRef:
		t.resource(m, term.Resource, []string{StackID}, key)
	case *ir.AttributeRef:
		t.resource(m, term.Resource, namesIn(term.Path), cmp.Or(key, lastKey(term.Path[min(1, len(term.Path)):])))
	case *ir.FileRef:
		name := m.Links[term.Args.Scalar.Text()]
		if text := t.program.Data[name]; text != "" && !ir.InLibrary(m.File) && (key == "" || HasKey(ir.String(text), key)) {
			collect.Put(&t.found.Files, name, true)
		}
	case *ir.Choice:
		t.value(m, term.Then, key)
		t.value(m, term.Else, key)
	case *ir.Call:
		t.call(m, term, key)
	}
}

func (t *tracer) call(m *ir.Module, call *ir.Call, key string) {
	switch {
	case function.Is(call, function.FindInMap):
		t.value(m, m.Mappings, cmp.Or(key, lastKey(call.Args.Items)))
	case function.Is(call, function.ResourceFacade, function.FnResourceFacade):
		for _, u := range t.usersOf(m) {
			t.value(u.in, u.Body.Get(Version(u.in).Word("metadata")), key)
		}
	case function.Named(call.Function).Passes:
		t.value(m, call.Args, key)
	}
}

func (t *tracer) data(m *ir.Module, e *ir.Expr, key string) {
	if e.Kind == ir.ScalarExpr && (key == "" && !ir.Equal(e.Scalar, ir.String("")) || key != "" && HasKey(e.Scalar, key)) {
		t.found.Places = append(t.found.Places, e.Span)
	}
	for _, item := range e.Items {
		t.value(m, item, key)
	}
	for _, pair := range e.Pairs {
		if pair.Key == key {
			t.value(m, pair.Value, "")
		} else {
			t.value(m, pair.Value, key)
		}
	}
}

// resource follows the attributes of those names, or all if there are none.
func (t *tracer) resource(m *ir.Module, r *ir.Resource, names []string, key string) {
	if r != nil {
		t.attributes(m, Resource(Version(m), r.Name, r.Body), names, key)
	}
}

func (t *tracer) attributes(m *ir.Module, d Definition, names []string, key string) {
	if !collect.IsNew(t.seen, step{user: user{d, m}, key: fmt.Sprintf("%q %q", names, key)}) {
		return
	}
	named := func(name string) bool { return names == nil || slices.Contains(names, name) }
	within := func(name string) string { // the key may be the attribute itself, as on a group
		if key == name {
			return ""
		}
		return key
	}
	for _, meaning := range t.meanings(m, d) {
		file, readsAll := meaning.File, false
		if property := meaning.Traits().Heat.Template; property != "" {
			file, readsAll = d.TemplateFile(m, property), slices.Equal(names, []string{"outputs"})
		}
		if inner := t.program.Modules[file]; inner != nil {
			for _, o := range inner.Outputs {
				if readsAll || named(o.Name) {
					t.value(inner, o.Value, within(o.Name))
				}
			}
			for _, name := range names {
				t.resource(inner, inner.Resource(name), names, key)
			}
		}
		if property := meaning.Traits().Returns; property != "" && named(property) {
			t.value(m, d.Properties.Get(property), within(property))
		}
		for _, member := range d.Members(meaning.Traits().Group) {
			t.attributes(m, member, names, key)
		}
	}
}

// namesIn returns the names that the path of an attribute has, those in
// resource.NAME.ATTRIBUTE too, or nil if the attribute is not written out.
func namesIn(path []*ir.Expr) (names []string) {
	for i, step := range path {
		name, written := step.Text()
		if !written && i == 0 {
			return nil
		}
		names = append(append(names, name), strings.SplitN(name, ".", 3)[1:]...)
	}
	return names
}

// lastKey returns the last step of a path that is a key and is written out, or "".
func lastKey(path []*ir.Expr) string {
	for _, step := range slices.Backward(path) {
		if key, written := step.Text(); written && strings.Trim(key, "-0123456789") != "" {
			return key
		}
	}
	return ""
}

// SecretBindings returns the bindings of the environment that hold a secret, in order. A destroy has no program, and so none.
func SecretBindings(p *ir.Program) (secret []*ir.Binding) {
	if p == nil {
		return nil
	}
	env := p.Environment
	for i, b := range slices.Concat(env.Parameters, env.Defaults) {
		holds := func(part ir.SecretPart) bool {
			return (part.OfRoot || i >= len(env.Parameters)) && (part.Key == "" || HasKey(b.Value, part.Key))
		}
		if b.Value.IsSecret() || slices.ContainsFunc(p.Secrets.Parameters[b.Name], holds) {
			secret = append(secret, b)
		}
	}
	return secret
}

// HasKey reports whether a value has a key at any depth. It may still be JSON text.
func HasKey(v ir.Value, key string) bool {
	if v.Kind() == ir.StringKind {
		return strings.Contains(v.Text(), `"`+key+`"`)
	}
	return slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return HasKey(item, key) }) ||
		slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return e.Key == key || HasKey(e.Value, key) })
}
