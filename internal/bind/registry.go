package bind

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A Scope is the resource_registry as one stack sees it.
//
// The same name can mean different things in two places: entries under
// "resources" apply by resource name, level by level, and a provider template
// does not see the mapping that led to it.
type Scope struct {
	catalog   *schemas.Catalog
	program   *ir.Program // for the library, which lies below the catalog
	user      *table
	removed   []*ir.Mapping
	resources levels
	// unmapped is set directly inside a library type, where the entries' mappings do not apply.
	unmapped bool
}

// A Result is what a name resolves to. With neither Type nor File it leads
// nowhere, and Chain shows how far it got.
type Result struct {
	Type  *schemas.ResourceType
	File  string // a provider template's key in the program
	Chain []*ir.Mapping
	Loop  bool // Chain comes back to a name that it has passed
}

// Found reports whether the name leads to a type or a template.
func (r Result) Found() bool { return r.Type != nil || r.File != "" }

// Traits returns those of the catalog type. A template has none.
func (r Result) Traits() *trait.Type {
	if r.Type == nil {
		return types.Of("")
	}
	return types.Of(r.Type.Name)
}

// Last returns the mapping that ends the chain, or nil.
func (r Result) Last() *ir.Mapping {
	if len(r.Chain) == 0 {
		return nil
	}
	return r.Chain[len(r.Chain)-1]
}

// NewScope returns the scope of a root stack.
func NewScope(c *schemas.Catalog, program *ir.Program) *Scope {
	user := program.Environment.Registry
	return &Scope{catalog: c, program: program, user: indexed(user.Mappings, newTable), resources: levels(nil).with(indexed(user.Resources, newLevel))}
}

// indexed spares the many programs that share a long registry an index each.
func indexed[T, R any](list []T, index func([]T) R) R {
	if len(list) < collect.Long {
		return index(list)
	}
	return collect.Derived(list, "scope", func() R { return index(list) })
}

// Union returns a scope with the mappings of every level of some registries, for
// [Scope.All] to tell what a name can mean where the stack is not known.
func Union(c *schemas.Catalog, modules map[string]*ir.Module, registries ...ir.Registry) *Scope {
	program := &ir.Program{Modules: modules}
	for _, r := range registries {
		for m := range r.All() {
			program.Environment.Registry.Mappings = append(program.Environment.Registry.Mappings, m)
		}
	}
	return NewScope(c, program)
}

// All returns everything that a name leads to by the mappings that apply, not only
// what Heat would choose. The catalog's own type comes last.
func (s *Scope) All(typeName string, applies func(*ir.Mapping) bool) []Result {
	return s.all(typeName, applies, s.catalog.Type)
}

// all is All with the types that find gives.
func (s *Scope) all(typeName string, applies func(*ir.Mapping) bool, find func(name string) *schemas.ResourceType) (found []Result) {
	const maxNames = 1000 // wildcards can make ever longer names
	seen := map[string]bool{"": true}
	var follow func(name string, chain []*ir.Mapping)
	follow = func(name string, chain []*ir.Mapping) {
		if seen[name] || len(seen) > maxNames {
			return
		}
		seen[name] = true
		for _, m := range s.user.matches(name) {
			switch longer := append(slices.Clip(chain), m); {
			case !applies(m):
			case m.File == "":
				follow(rewrite(m, name), longer)
			case s.program.Modules[m.File] != nil:
				found = append(found, Result{File: m.File, Chain: longer})
			}
		}
		if t := builtIn(name, find); t != nil {
			found = append(found, Result{Type: t, Chain: chain})
		} else if file := s.library(name); file != "" {
			found = append(found, Result{File: file, Chain: chain})
		}
	}
	follow(typeName, nil)
	return found
}

// IsTemplate reports whether Heat takes a type name for a file.
func IsTemplate(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".template")
}

// Resolve returns what a type name means for the named resource.
func (s *Scope) Resolve(typeName, resource string) Result {
	return s.follow(typeName, resource, nil, nil)
}

// Facade returns what the name would mean without the mapping to a provider
// template. If that is anything, Heat holds the provider to its interface.
func (s *Scope) Facade(typeName, resource string, provider *ir.Mapping) Result {
	return s.follow(typeName, resource, nil, provider)
}

// maxChain ends a chain of wildcards that makes ever longer names.
const maxChain = 64

func (s *Scope) follow(name, resource string, chain []*ir.Mapping, ignored *ir.Mapping) Result {
	deadEnd := Result{Chain: chain}
	candidates := s.candidates(name, resource)
	for _, m := range candidates {
		result := Result{File: m.File, Chain: append(slices.Clip(chain), m)}
		switch {
		case m.File != "":
		case len(chain) >= maxChain || !isWildcard(m) && slices.Contains(chain, m):
			return Result{Chain: chain, Loop: true}
		default:
			result = s.follow(rewrite(m, name), resource, result.Chain, nil)
		}
		if result.Loop || result.Found() && (ignored == nil || result.Last() != ignored) {
			return result
		}
		if !result.Found() && len(result.Chain) > len(deadEnd.Chain) {
			deadEnd = result
		}
	}
	deadEnd.Type = BuiltIn(s.catalog, name)
	// Heat has no library, so it gives no facade, and hides no mapping that leads nowhere.
	if deadEnd.Type == nil && ignored == nil && !slices.ContainsFunc(candidates, func(m *ir.Mapping) bool { return !isWildcard(m) }) {
		deadEnd.File = s.library(name)
	}
	if deadEnd.Found() {
		deadEnd.Chain = chain
	}
	return deadEnd
}

// candidates returns the user's mappings for a name, in Heat's order.
func (s *Scope) candidates(name, resource string) []*ir.Mapping {
	found := slices.DeleteFunc(s.user.matches(name), func(m *ir.Mapping) bool { return slices.Contains(s.removed, m) })
	if entry := s.resources.exact(resource); entry != nil && !s.unmapped {
		if i := collect.IndexOf(entry.Mappings, name, func(m *ir.Mapping) string { return m.Name }); i >= 0 {
			found = slices.Insert(found, 0, entry.Mappings[i])
		}
	}
	return found
}

// BuiltIn looks a name up in the stock registry, whose aliases lead straight to
// the catalog whatever the user maps.
func BuiltIn(c *schemas.Catalog, name string) *schemas.ResourceType { return builtIn(name, c.Type) }

func builtIn(name string, find func(name string) *schemas.ResourceType) *schemas.ResourceType {
	for _, m := range stock().matches(name) {
		if t := find(rewrite(m, name)); t != nil {
			return t
		}
	}
	return find(name)
}

var stock = sync.OnceValue(func() *table { return newTable(schemas.For(nil).Aliases()) })

func (s *Scope) library(name string) string {
	if file := library.File(name); s.program.Modules[file] != nil {
		return file
	}
	return ""
}

// Names returns every name that has a meaning here, for suggestions.
func (s *Scope) Names() []string {
	return slices.Concat(s.catalog.Names(), library.Types(), s.Mapped())
}

// Mapped returns the names that have a mapping of their own, in order.
func (s *Scope) Mapped() []string { return slices.Sorted(maps.Keys(s.user.exact)) }

// Hides returns the mapping of a name that is switched off here because this
// stack is, or lies inside, its provider template.
func (s *Scope) Hides(name string) *ir.Mapping {
	return collect.First(s.user.exact[name], func(m *ir.Mapping) bool { return slices.Contains(s.removed, m) })
}

// Enter returns the scope inside the named resource. via is the mapping that made
// it a provider template, or nil, and provider is nil for a group.
func (s *Scope) Enter(resource string, via *ir.Mapping, provider *ir.Module) *Scope {
	switch {
	case provider != nil && ir.InLibrary(provider.File):
		return s.enterLibrary(resource)
	case via == nil && len(s.resources) == 0:
		return s
	}
	inner := *s
	if via != nil {
		inner.removed = append(slices.Clip(s.removed), via)
	}
	inner.resources, inner.unmapped = s.resources.inside(resource), false
	return &inner
}

// Without returns the scope without some of the mappings that hold for every resource.
func (s *Scope) Without(dropped func(*ir.Mapping) bool) *Scope {
	rest := *s
	rest.user = newTable(slices.DeleteFunc(slices.Clone(s.program.Environment.Registry.Mappings), dropped))
	return &rest
}

// enterLibrary returns the scope inside a resource of a library type, where no
// mapping applies. Hooks and restrictions still do.
func (s *Scope) enterLibrary(resource string) *Scope {
	inner := *s
	inner.user, inner.resources, inner.unmapped = &table{}, s.resources.inside(resource), true
	return &inner
}

type table struct {
	exact     map[string][]*ir.Mapping
	wildcards map[string][]*ir.Mapping // by what is before the *
	lengths   []int                    // of those keys
}

func newTable(mappings []*ir.Mapping) *table {
	t := &table{exact: make(map[string][]*ir.Mapping, len(mappings))}
	for _, m := range mappings {
		if isWildcard(m) {
			prefix := m.Name[:len(m.Name)-1]
			collect.Put(&t.wildcards, prefix, append(t.wildcards[prefix], m))
			t.lengths = collect.Add(t.lengths, len(prefix))
		} else {
			t.exact[m.Name] = append(t.exact[m.Name], m)
		}
	}
	return t
}

// matches returns the mappings for a name in the order of their keys, which
// puts Lab::* before Lab::Web.
func (t *table) matches(name string) []*ir.Mapping {
	found := slices.Clone(t.exact[name])
	for _, length := range t.lengths {
		if length <= len(name) {
			found = append(found, collect.Where(t.wildcards[name[:length]], func(m *ir.Mapping) bool { return Applies(m, name) })...)
		}
	}
	slices.SortStableFunc(found, func(a, b *ir.Mapping) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// Applies reports whether a mapping is for a type's name.
func Applies(m *ir.Mapping, name string) bool {
	if isWildcard(m) {
		return name != m.Target && strings.HasPrefix(name, m.Name[:len(m.Name)-1])
	}
	return name == m.Name
}

// MayGive reports whether a mapping turns some name into this one.
func MayGive(m *ir.Mapping, name string) bool {
	prefix, open := strings.CutSuffix(m.Target, "*")
	return m.File == "" && (name == m.Target || open && strings.HasPrefix(name, prefix))
}

// isWildcard is false for a mapping to a template, where Heat takes * literally.
func isWildcard(m *ir.Mapping) bool { return m.File == "" && strings.HasSuffix(m.Name, "*") }

func rewrite(m *ir.Mapping, name string) string {
	if prefix, open := strings.CutSuffix(m.Target, "*"); open && isWildcard(m) {
		return prefix + name[len(m.Name)-1:]
	}
	return m.Target
}
