package grammar

import (
	"strings"
	"sync"
)

func keywords(keys ...string) []Option {
	options := make([]Option, len(keys))
	for i, key := range keys {
		options[i] = Option{Label: key, Kind: Keyword, Doc: keywordDocs()[key]}
	}
	return options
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

type function struct{ usage, doc string }

// keys returns the keys of a function that takes a map, or nil.
func (f function) keys() []string {
	if inside, isMap := strings.CutPrefix(f.usage, "{"); isMap {
		return strings.Split(strings.TrimSuffix(inside, "}"), ", ")
	}
	return nil
}

var functionDocs = sync.OnceValue(func() map[string]function {
	return map[string]function{
		"get_param":           {"name or [name, path…]", "A parameter's value, or a part of it."},
		"get_resource":        {"resource", "A resource's ID. It makes this wait for that resource."},
		"get_attr":            {"[resource, attribute, path…]", "A resource's attribute, or a part of it. It makes this wait for that resource."},
		"get_file":            {"path", "The content of a file. The path is written out, and starts at this template."},
		"resource_facade":     {"metadata, deletion_policy or update_policy", "A part of the resource that this template provides."},
		"str_replace":         {"{template, params}", "The template with each key of params replaced by its value, longest key first."},
		"str_replace_strict":  {"{template, params}", "Like str_replace, but every key must occur in the template."},
		"str_replace_vstrict": {"{template, params}", "Like str_replace_strict, and no value may be empty."},
		"str_split":           {"[separator, text, index]", "The pieces of a text, or the one at the index."},
		"list_join":           {"[separator, list…]", "The items of lists, joined into one text."},
		"list_concat":         {"[list…]", "Several lists as one."},
		"list_concat_unique":  {"[list…]", "Several lists as one, with each item once."},
		"map_merge":           {"[map…]", "Several maps as one. A later key wins, and nested maps are not merged."},
		"map_replace":         {"[map, {keys, values}]", "A map with some keys or values exchanged."},
		"repeat":              {"{for_each, template, permutations}", "A list with a copy of the template for each combination of values."},
		"filter":              {"[values, list]", "A list without the given values."},
		"digest":              {"[algorithm, text]", "The hash of a text, in hexadecimal."},
		"make_url":            {"{scheme, username, password, host, port, path, query, fragment}", "A URL made of its parts, each escaped."},
		"yaql":                {"{expression, data}", "The result of a YAQL expression, which sees the data as $.data."},
		"if":                  {"[condition, then, else]", "One of two values. The other is never evaluated."},
		"contains":            {"[value, list]", "Whether a list has a value."},
		"equals":              {"[a, b]", "Whether two values are equal."},
		"not":                 {"condition", "The opposite of a condition."},
		"and":                 {"[condition…]", "Whether all conditions hold."},
		"or":                  {"[condition…]", "Whether any condition holds."},
		"Ref":                 {"name", "A parameter's value, or a resource's ID."},
		"Fn::GetAtt":          {"[resource, attribute]", "A resource's attribute."},
		"Fn::Join":            {"[separator, list]", "The items of a list, joined into one text."},
		"Fn::Split":           {"[separator, text]", "The pieces of a text."},
		"Fn::Select":          {"[index, collection]", "One item of a list, or one value of a map."},
		"Fn::Replace":         {"[map, text]", "The text with each key of the map replaced by its value."},
		"Fn::FindInMap":       {"[mapping, key, name]", "A value from the Mappings section."},
		"Fn::If":              {"[condition, then, else]", "One of two values."},
		"Fn::Equals":          {"[a, b]", "Whether two values are equal."},
		"Fn::Not":             {"[condition]", "The opposite of a condition."},
		"Fn::And":             {"[condition…]", "Whether all conditions hold."},
		"Fn::Or":              {"[condition…]", "Whether any condition holds."},
	}
})
