// Package versions describes the versions of the template language.
package versions

import (
	_ "embed" // the table
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

// A Version is one version of the template language.
type Version struct {
	Key      string // the section that declares it, such as heat_template_version
	Date     string
	CodeName string // "" before newton

	Sections         []string
	ResourceKeys     []string
	OutputKeys       []string
	ParameterKeys    []string
	DeletionPolicies []string

	// Functions maps each function to its variant, which changes when its behaviour does.
	Functions          map[string]string
	RejectedFunctions  []string // calling one is an error
	ConditionFunctions []string
}

type lazyVersion struct {
	date, codeName string
	get            func() *Version
}

// The table has a row for each version: its date and code name, a tab, and JSON.
// make catalog writes it.
//
//go:embed versions.tsv
var rows table.Table

// known decodes a version only when it is asked for.
var known = sync.OnceValue(func() (list []lazyVersion) {
	for key, text := range rows.Rows() {
		date, codeName, _ := strings.Cut(key, " ")
		list = append(list, lazyVersion{date, codeName, sync.OnceValue(func() *Version { return read(table.Decode(text)) })})
	}
	return list
})

func read(row ir.Value) *Version {
	texts := func(key string) []string { return table.Texts(row.Get(key)) }
	functions := map[string]string{}
	for _, e := range row.Get("functions").Entries() {
		functions[e.Key] = e.Value.Text()
	}
	return &Version{
		Key: row.Get("key").Text(), Date: row.Get("date").Text(), CodeName: row.Get("code_name").Text(),
		Sections: texts("sections"), ResourceKeys: texts("resource_keys"), OutputKeys: texts("output_keys"),
		ParameterKeys: texts("parameter_keys"), DeletionPolicies: texts("deletion_policies"),
		Functions: functions, RejectedFunctions: texts("rejected_functions"), ConditionFunctions: texts("condition_functions"),
	}
}

// Of returns the version with that date or code name, or nil.
func Of(dateOrCodeName string) *Version {
	for _, v := range known() {
		if dateOrCodeName == v.date || dateOrCodeName == v.codeName && v.codeName != "" {
			return v.get()
		}
	}
	return nil
}

// All returns all versions, oldest first.
func All() []*Version {
	return collect.Map(known(), func(v lazyVersion) *Version { return v.get() })
}

// After returns the versions with a later date than v, oldest first.
func After(v *Version) (later []*Version) {
	for _, other := range known() {
		if other.date > v.Date {
			later = append(later, other.get())
		}
	}
	return later
}

// IsHOT reports whether v is a version of HOT, and not a CloudFormation format.
func (v *Version) IsHOT() bool { return v.Key == "heat_template_version" }

// Knows reports whether a key is a function of this version, even a rejected one.
// Functions that only conditions have do not count.
func (v *Version) Knows(key string) bool {
	_, ok := v.Functions[key]
	return ok || slices.Contains(v.RejectedFunctions, key)
}

// Word returns what the version's format calls a key that HOT calls hot:
// CloudFormation writes depends_on as DependsOn.
func (v *Version) Word(hot string) string {
	if v.IsHOT() {
		return hot
	}
	if hot == "hidden" {
		return "NoEcho"
	}
	var b strings.Builder
	for part := range strings.SplitSeq(hot, "_") {
		b.WriteString(strings.ToUpper(part[:1]) + part[1:])
	}
	return b.String()
}

// ParameterTypes returns the format's names for a string, a number, a boolean, a list and JSON.
func (v *Version) ParameterTypes() []string {
	return []string{v.Word("string"), v.Word("number"), v.Word("boolean"), v.Word("comma_delimited_list"), v.Word("json")}
}

// PseudoParameters returns the parameters that every template has.
func (v *Version) PseudoParameters() []string {
	if v.IsHOT() {
		return []string{"OS::stack_name", "OS::stack_id", "OS::project_id"}
	}
	return []string{"AWS::StackName", "AWS::StackId", "AWS::Region"}
}
