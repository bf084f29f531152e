package function

import "github.com/hotc-project/hotc/ir"

// The results of str_replace and list_join remember their arguments, so that
// a place in such a text can be followed back to where it was written.

// Replaced returns the arguments of the str_replace that gave v, if one did.
func Replaced(v ir.Value) (template, params ir.Value, ok bool) {
	inputs := v.Inputs()
	p, t := replacer{positional: inputs.Kind() == ir.ListKind}.arguments(arg{Value: inputs})
	return t.Value, p.Value, p.Kind() == ir.MapKind
}

// Joined returns the arguments of the list_join that gave v, if one did.
func Joined(v ir.Value) (delimiter ir.Value, items []ir.Value, ok bool) {
	inputs := v.Inputs().Items()
	if len(inputs) == 0 || inputs[0].Kind() == ir.MapKind {
		return ir.Null(), nil, false
	}
	for _, list := range inputs[1:] {
		items = append(items, list.Items()...)
	}
	return inputs[0], items, true
}

// Placeholders calls visit on each occurrence in a template that str_replace replaces, in order.
func Placeholders(template string, params ir.Value, visit func(start int, key string)) {
	s := substitution{placeholders: longestFirst(params.Entries())}
	for _, m := range s.matches(template) {
		visit(m.start, m.key)
	}
}
