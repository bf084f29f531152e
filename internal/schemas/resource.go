package schemas

import "github.com/hotc-project/hotc/ir"

// Retired is the Support.Status of a type that a release after Zed turned into
// a placeholder. Unless the target names a release, it keeps Zed's schema.
const Retired = "RETIRED"

// A ResourceType is a type that Heat implements. Its fields are in the order of
// their names, and their defaults are not yet converted to their types.
type ResourceType struct {
	Name string

	Properties   *ir.Type // a map; that of a placeholder has free keys
	Attributes   *ir.Type // likewise; Heat does not enforce their types
	UpdatePolicy *ir.Type // nil if the type has none
	Support      ir.Support

	Service    Service  // zero if Heat needs no other for it
	Extensions []string // of Neutron's, which Heat asks for

	Placeholder    bool // it takes any property, creates nothing, and every attribute is null
	OpenAttributes bool // it may have attributes beyond the listed ones
	SnapshotPolicy bool // it allows deletion_policy: Snapshot
	Translations   []Translation
	Resolved       []string // the properties in which Heat turns names into ids before it compares them

	description string // only from a target
}

// TranslationRule is what a Translation does.
type TranslationRule string

// The rules, in the order in which Heat applies them.
const (
	Add     TranslationRule = "add"     // append Value to the list at Path
	Replace TranslationRule = "replace" // move the value at From to Path
	Delete  TranslationRule = "delete"  // drop the value at Path
)

// A Translation rewrites properties before a type reads them, mostly from an
// old name to a new one. Its paths pass through lists.
type Translation struct {
	Rule       TranslationRule
	Path, From []string
	// Value is a list, in which the string "$name" stands for that property's value.
	Value ir.Value
}

// resolve turns the name at Path into an id. Only a cloud can do that, so all
// that is kept of such a rule is what the name identifies.
const resolve TranslationRule = "resolve"
