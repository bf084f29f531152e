// Package schemas holds what hotc knows of Heat's resource types without asking
// a cloud, and what a target changes about them.
//
// The data is embedded, and a type is decoded when it is first asked for. All
// results are shared, safe for concurrent use, and must not be changed.
package schemas

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Catalog is the set of resource types of one cloud.
type Catalog struct {
	target  catalog.Target
	release release
	decoded sync.Map // name to *ResourceType

	names, constraints func() []string
}

var stock = newCatalog(catalog.Target{})

// Base returns the type whose properties, attributes and rules a type has. For
// any type of Heat's that is the type itself.
func Base(typeName string) string { return cmp.Or(types.Of(typeName).Like, typeName) }

// For returns the catalog of a target. With no target, or one that names no
// known release, it accepts whatever is valid in any release from Zed on.
func For(target *catalog.Target) *Catalog {
	if target == nil {
		return stock
	}
	recent.Lock()
	defer recent.Unlock()
	c := collect.First(recent.catalogs, func(c *Catalog) bool { return c.serves(target) })
	if c == nil {
		c = newCatalog(catalog.Target{Release: target.Release, Defaults: target.Defaults, Types: maps.Clone(target.Types)})
		recent.catalogs = append(recent.catalogs[max(0, len(recent.catalogs)-mostRecent+1):], c)
	}
	return c
}

// recent lets the checks and runs for one cloud share the types that they have decoded.
var recent struct {
	sync.Mutex
	catalogs []*Catalog
}

const (
	mostRecent  = 16
	longestName = 255 // of a type, in Heat's database
)

func (c *Catalog) serves(t *catalog.Target) bool {
	return c.target.Release == t.Release && c.target.Defaults == t.Defaults && maps.Equal(c.target.Types, t.Types)
}

func newCatalog(target catalog.Target) *Catalog {
	c := &Catalog{target: target, release: releaseNamed(target.Release)}
	c.names, c.constraints = sync.OnceValue(c.listNames), sync.OnceValue(c.release.constraints)
	return c
}

// Type returns the resource type of that name, or nil. Aliases are not followed.
func (c *Catalog) Type(name string) *ResourceType {
	t, ok := c.decoded.Load(name)
	if !ok {
		schema := c.schema(name)
		if schema.IsNull() {
			return nil
		}
		t, _ = c.decoded.LoadOrStore(name, lower(name, schema))
	}
	return t.(*ResourceType)
}

// schema returns a type as the target has it, in the form of the table of types, or null.
func (c *Catalog) schema(name string) ir.Value {
	name = Base(name)
	s := c.release.update(name, typeTable.Get(name))
	if own := c.target.Types[name]; own != nil {
		s = extend(s, own)
	} else if own := c.family(name); s.IsNull() && own != nil {
		s = extend(s, own).With("open_properties", ir.Bool(own.Properties == nil))
	}
	return withDefaults(s, name, c.target.Defaults)
}

// family returns what the target says under the longest pattern, such as Acme::*, that fits a name.
func (c *Catalog) family(name string) *catalog.TypeSchema {
	for end := min(len(name), longestName); end >= 0 && len(c.target.Types) > 0; end-- {
		if own := c.target.Types[name[:end]+"*"]; own != nil {
			return own
		}
	}
	return nil
}

// HasFamily reports whether the name of some type has this start.
func (c *Catalog) HasFamily(start string) bool {
	names := c.names()
	i, _ := slices.BinarySearch(names, start)
	return i < len(names) && strings.HasPrefix(names[i], start)
}

// Names returns the names of all types, in order. The caller may change the list.
func (c *Catalog) Names() []string { return slices.Clone(c.names()) }

func (c *Catalog) listNames() []string {
	names := slices.AppendSeq(typeTable.Keys(), maps.Keys(c.target.Types))
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "*") })
	for _, t := range types.All() {
		if t.Like != "" {
			names = append(names, t.Name)
		}
	}
	for name, text := range typeChanges.Rows() {
		if change := readChange(text); change.isNew && c.release.has(change) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Aliases returns the mappings from name to name in Heat's stock registry. The
// two provider templates of that registry are types of the catalog.
func (c *Catalog) Aliases() []*ir.Mapping { return aliases() }

var aliases = sync.OnceValue(func() (list []*ir.Mapping) {
	for name, target := range aliasTable.Rows() {
		list = append(list, &ir.Mapping{Name: name, Target: table.Decode(target).Text()})
	}
	return slices.Clip(list)
})

// CustomConstraints returns the names that custom_constraint takes, in order.
func (c *Catalog) CustomConstraints() []string { return c.constraints() }
