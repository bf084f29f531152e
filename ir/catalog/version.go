package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A Version is one version of the template language.
type Version struct {
	Key      string `json:"key"` // the section that declares it, such as heat_template_version
	Date     string `json:"date"`
	CodeName string `json:"code_name"` // "" before newton

	Sections         []string `json:"sections"`
	ResourceKeys     []string `json:"resource_keys"`
	OutputKeys       []string `json:"output_keys"`
	ParameterKeys    []string `json:"parameter_keys"`
	DeletionPolicies []string `json:"deletion_policies"`

	// Functions maps each function to its variant, which changes when its behaviour does.
	Functions          map[string]string `json:"functions"`
	RejectedFunctions  []string          `json:"rejected_functions"` // calling one is an error
	ConditionFunctions []string          `json:"condition_functions"`
}

type lazyVersion struct {
	date, codeName string
	get            func() *Version
}

var versions = sync.OnceValue(func() (list []lazyVersion) {
	for key, text := range versionTable.rows() {
		date, codeName, _ := strings.Cut(key, " ")
		list = append(list, lazyVersion{date, codeName, sync.OnceValue(func() *Version { return decode[Version](text) })})
	}
	return list
})

// VersionOf returns the version with that date or code name, or nil.
func VersionOf(dateOrCodeName string) *Version {
	for _, v := range versions() {
		if dateOrCodeName == v.date || dateOrCodeName == v.codeName && v.codeName != "" {
			return v.get()
		}
	}
	return nil
}

// Versions returns all versions, oldest first.
func Versions() []*Version {
	var list []*Version
	for _, v := range versions() {
		list = append(list, v.get())
	}
	return list
}

// IsHOT reports whether v is a version of HOT, and not a CloudFormation format.
func (v *Version) IsHOT() bool { return v.Key == "heat_template_version" }

// Call returns the only pair of e if e calls a function of this version, even a
// rejected one, and else nil. Functions that only conditions have do not count.
func (v *Version) Call(e *ir.Expr) *ir.Pair {
	if e == nil || len(e.Pairs) != 1 {
		return nil
	}
	pair := &e.Pairs[0]
	if _, ok := v.Functions[pair.Key]; ok || slices.Contains(v.RejectedFunctions, pair.Key) {
		return pair
	}
	return nil
}
