package function

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// A replacer is str_replace, one of its strict forms, or Fn::Replace.
type replacer struct {
	positional bool // the arguments are [params, template]
	strict     bool // every placeholder must occur
	filled     bool // no value may be empty
}

// The forms of str_replace.
var (
	Replace       = replacer{}.define("str_replace", "The template with each key of params replaced by its value, longest key first.")
	ReplaceStrict = replacer{strict: true}.define("str_replace_strict", "Like str_replace, but every key must occur in the template.")
	ReplaceFilled = replacer{strict: true, filled: true}.define("str_replace_vstrict", "Like str_replace_strict, and no value may be empty.")
	_             = replacer{positional: true}.define("Fn::Replace", "The text with each key of the map replaced by its value.")
)

func (r replacer) define(name, doc string) *Function {
	f := Function{
		Names: []string{name}, Usage: "{template: string, params: {placeholder: value, ...}}", Result: ir.StringType,
		Doc: doc, Keys: []string{"template", "params"}, Separate: true, check: r.check, run: r.run,
	}
	if r.positional {
		f.Usage, f.Keys, f.Instead = "[{placeholder: value, ...}, string]", nil, "str_replace"
	}
	return define(f)
}

func (r replacer) arguments(a arg) (params, template arg) {
	if r.positional {
		return a.item(0), a.item(1)
	}
	return a.field("params"), a.field("template")
}

func (r replacer) check(a arg) *Fault {
	fault := a.wantFields("template", "params")
	if r.positional {
		fault = checkPair(a)
	}
	params, _ := r.arguments(a)
	return cmp.Or(fault, params.want("the params", aMap))
}

func (r replacer) run(a arg) (ir.Value, *Fault) {
	params, template := r.arguments(a)
	if fault := cmp.Or(template.want("the template", aString), params.want("the params", aMap)); fault != nil {
		return fail(fault)
	}
	if params.IsHole() {
		return unknown(ir.StringType, template.Value, params.Value), nil
	}
	for _, e := range params.Entries() {
		if fault := r.checkParam(params, e.Key); fault != nil {
			return fail(fault)
		}
	}
	s := substitution{placeholders: longestFirst(params.Entries())}
	result, fault := s.apply(a, template.Value)
	if fault == nil && r.strict && template.IsKnown() {
		fault = wantAllUsed(params, s.placeholders)
	}
	if len(s.placeholders) > 0 {
		result = result.MadeFrom(a.Value)
	}
	return result, fault
}

func (r replacer) checkParam(params arg, key string) *Fault {
	value := params.field(key)
	switch {
	case key == "":
		return value.faultf("a placeholder of %s must not be empty", params.fn)
	case params.variant == "Replace" && !mayBe(value.Value, aScalar):
		return value.want("the value for "+params.key(key).String(), aScalar).
			helpf("str_replace writes lists and maps as JSON from heat_template_version 2015-10-15 on")
	case r.filled && python.Truth(value.Value) == ir.No && !mayBe(value.Value, aNumber|aBoolean):
		return value.faultf("the value for %s is empty, which %s refuses", params.key(key), params.fn).
			helpf("give it a value, or use str_replace_strict, which allows empty ones")
	}
	return nil
}

// longestFirst puts the placeholders in the order in which Heat tries them.
func longestFirst(params []ir.Entry) []placeholder {
	placeholders := collect.Map(params, func(e ir.Entry) placeholder { return placeholder{key: e.Key, value: e.Value} })
	slices.SortFunc(placeholders, func(a, b placeholder) int {
		return cmp.Or(utf8.RuneCountInString(b.key)-utf8.RuneCountInString(a.key), strings.Compare(a.key, b.key))
	})
	return placeholders
}

func wantAllUsed(params arg, placeholders []placeholder) *Fault {
	for _, p := range placeholders {
		if !p.used {
			return params.field(p.key).faultf("%s finds no %s to replace in its template", params.fn, params.key(p.key)).
				helpf("remove it from params, or use str_replace, which ignores unused placeholders")
		}
	}
	return nil
}
