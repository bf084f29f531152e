package schemas

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A release is Heat's major version, or anyRelease.
type release int

const (
	anyRelease release = 0
	zed        release = 19
)

func releaseNamed(name string) release {
	if i := slices.Index(catalog.Releases(), strings.ToLower(name)); i >= 0 {
		return zed + release(i)
	}
	return anyRelease
}

// A change is what a release did to a type or to a custom constraint.
type change struct {
	heat           release
	isNew, retires bool
	narrows        bool // it refuses something that was valid before
	// set holds new values for keys of the property, or else of the type.
	set      ir.Value
	property []string
}

func readChange(text string) change {
	row := table.Decode(text)
	return change{
		heat: release(row.Get("heat").Int()), isNew: row.Get("new").Bool(), retires: row.Get("retires").Bool(),
		narrows: row.Get("narrows").Bool(), set: row.Get("set"), property: table.Texts(row.Get("property")),
	}
}

func (r release) has(c change) bool {
	if r == anyRelease {
		return !c.narrows
	}
	return c.heat <= r
}

// matches reports whether name is the pattern, or has the prefix before its *.
func matches(pattern, name string) bool {
	prefix, wild := strings.CutSuffix(pattern, "*")
	return name == pattern || wild && strings.HasPrefix(name, prefix)
}

// update takes Zed's schema of a type to this release. It is null in one that lacks the type.
func (r release) update(name string, s ir.Value) ir.Value {
	for pattern, text := range typeChanges.Rows() {
		if !matches(pattern, name) {
			continue
		}
		switch c := readChange(text); {
		case !r.has(c):
		case c.isNew:
			s = c.set
		case s.IsNull():
		case c.retires:
			support := fields.Map{"status": ir.String(Retired), "version": ir.String(strconv.Itoa(int(c.heat)) + ".0.0")}
			s = fields.Map{"support": support.Value(), "placeholder": ir.Bool(r != anyRelease)}.Onto(s)
		default:
			s = changed(s, c.property, c.set)
		}
	}
	return s
}

// changed sets keys of the property at a path through maps and lists, and adds that if it is new.
func changed(s ir.Value, path []string, set ir.Value) ir.Value {
	switch items, attributes := s.Get("items"), set.Get("attributes"); {
	case len(path) == 0 && attributes.IsNull():
		return s.WithAll(set.Entries())
	case len(path) == 0:
		return s.WithAll(set.Entries()).With("attributes", s.Get("attributes").WithAll(attributes.Entries()))
	case !items.IsNull():
		return s.With("items", changed(items, path, set))
	}
	properties := s.Get("properties")
	return s.With("properties", properties.With(path[0], changed(properties.Get(path[0]), path[1:], set)))
}

func (r release) constraints() []string {
	names := constraintTable.Keys()
	for pattern, text := range constraintChanges.Rows() {
		switch c := readChange(text); {
		case !r.has(c):
		case c.isNew:
			names = append(names, pattern)
		case r != anyRelease:
			names = slices.DeleteFunc(names, func(name string) bool { return matches(pattern, name) })
		}
	}
	slices.Sort(names)
	return slices.Clip(names)
}
