package grammar

import (
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
)

func keywords(keys ...string) []Option {
	return collect.Map(keys, func(key string) Option { return Option{Label: key, Kind: Keyword, Doc: keywordDocs()[key]} })
}

// keywordDocs has the keys that mean the same wherever they stand.
var keywordDocs = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"heat_template_version":      "The version of the language, as a date or a release's name. It decides which functions there are.",
		"parameter_groups":           "How a form should group and order the parameters.",
		"conditions":                 "Named truths, decided from parameters before anything is made.",
		"outputs":                    "The results of the stack. In a provider template they are the resource's attributes.",
		"depends_on":                 "Resources that must be complete before this one starts. A reference makes it wait too.",
		"condition":                  "When it is false, the resource is not made, or the output is null.",
		"deletion_policy":            "What happens to the real resource when it leaves the stack.",
		"update_policy":              "How an update of a group is carried out.",
		"external_id":                "The ID of a resource that exists already. The stack uses it, and never changes or deletes it.",
		"hidden":                     "Whether the value is a secret, which is masked wherever it is shown.",
		"immutable":                  "Whether an update that changes the value is refused.",
		"constraints":                "Limits on the value. Each list entry holds one.",
		"allowed_pattern":            "A Python regular expression that the whole value must match.",
		"custom_constraint":          "A named check, such as that the cloud has a flavor of this name.",
		"parameter_defaults":         "Defaults for the parameters of every stack, nested ones too.",
		"resource_registry":          "Maps type names to other names or to provider templates.",
		"parameter_merge_strategies": "How values that several environments give to one parameter are combined.",
		"base_url":                   "The absolute URL from which the paths beside it start.",
		"hooks":                      "Points at which the stack stops until someone lets it go on.",
		"restricted_actions":         "Changes to the resource that an update must refuse.",
		"OS::stack_name":             "The name of this stack.",
		"OS::stack_id":               "The ID of this stack.",
		"OS::project_id":             "The ID of the project that owns this stack.",
	}
})
