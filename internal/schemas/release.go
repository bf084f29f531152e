package schemas

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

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
	Heat    release `json:"heat"`
	New     bool    `json:"new"`
	Retires bool    `json:"retires"`
	Narrows bool    `json:"narrows"` // it refuses something that was valid before
	// Set holds new values for fields of the property, or else of the type.
	Set      json.RawMessage `json:"set"`
	Property []string        `json:"property"`
}

func (r release) has(c *change) bool {
	if r == anyRelease {
		return !c.Narrows
	}
	return c.Heat <= r
}

// matches reports whether name is the pattern, or has the prefix before its *.
func matches(pattern, name string) bool {
	prefix, wild := strings.CutSuffix(pattern, "*")
	return name == pattern || wild && strings.HasPrefix(name, prefix)
}

// update takes Zed's schema of a type to this release. Either may lack the type.
func (r release) update(name string, s *schema) *schema {
	for pattern, text := range typeChanges.Rows() {
		if !matches(pattern, name) {
			continue
		}
		switch c := decode[change](text); {
		case !r.has(c):
		case c.New:
			s = decode[schema](string(c.Set))
		case s == nil:
		case c.Retires:
			s.Support = catalog.SupportSchema{Status: Retired, Version: strconv.Itoa(int(c.Heat)) + ".0.0"}
			s.Placeholder = r != anyRelease
		case c.Property != nil:
			decodeInto(c.Set, s.property(c.Property))
		default:
			decodeInto(c.Set, s)
		}
	}
	return s
}

func (r release) constraints() []string {
	names := constraintTable.Keys()
	for pattern, text := range constraintChanges.Rows() {
		switch c := decode[change](text); {
		case !r.has(c):
		case c.New:
			names = append(names, pattern)
		case r != anyRelease:
			names = slices.DeleteFunc(names, func(name string) bool { return matches(pattern, name) })
		}
	}
	slices.Sort(names)
	return slices.Clip(names)
}
