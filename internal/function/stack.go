package function

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// ResourceFacade reads the resource that a provider template stands for.
var ResourceFacade = facade("resource_facade", "", "metadata", "deletion_policy", "update_policy")

// FnResourceFacade is the same in CloudFormation's words.
var FnResourceFacade = facade("Fn::ResourceFacade", "resource_facade", "Metadata", "DeletionPolicy", "UpdatePolicy")

func facade(name, instead string, words ...string) *Function {
	return define(Function{
		Names: []string{name}, Usage: strings.Join(words, ", "), Words: words, Instead: instead,
		Doc:      "A part of the resource that this template provides.",
		Evaluate: func(s Stack, e *ir.Expr) ir.Value { return resourceFacade(s, e, words) },
	})
}

func resourceFacade(s Stack, e *ir.Expr, keys []string) ir.Value {
	call, facts := e.Call(), s.Facts()
	key, _ := call.Args.Text()
	which, parent := slices.Index(keys, key), facts.Parent
	switch {
	case which < 0:
		d := ir.Errorf(rulename.InvalidFunction, call.Args.Span, "%s takes one of %s", call.Function, phrase.List(keys))
		return s.Fail(Parsed, d.Suggest(key, keys))
	case facts.ParentUnknown:
		return ir.Unknown(call.Result).At(e.Span)
	case parent == nil:
		return s.Fail(Evaluated, ir.Errorf(rulename.InvalidFunction, call.NameSpan, "%s works only in a provider template, and this is the root stack", call.Function))
	}
	v := []ir.Value{parent.Metadata, ir.String(parent.DeletionPolicy), parent.UpdatePolicy}[which]
	if v.IsNull() {
		v = ir.Map()
	}
	return v.Via(e.Span, nil)
}

// FindInMap reads CloudFormation's Mappings.
var FindInMap = define(Function{
	Names: []string{"Fn::FindInMap"}, Usage: "[mapping, key, name]",
	Doc: "A value from the Mappings section.", Evaluate: findInMap,
})

func findInMap(s Stack, e *ir.Expr) ir.Value {
	args, module := e.Call().Args, s.Facts().Module
	if len(args.Items) != 3 {
		return s.Fail(Parsed, ir.Errorf(rulename.InvalidFunction, args.Span, "Fn::FindInMap takes a list of a mapping's name and two keys"))
	}
	keys := []ir.Value{s.Value(args.Items[0]), s.Value(args.Items[1]), s.Value(args.Items[2])}
	found, missed := Follow(mappingsOf(module), keys, false)
	if missed == nil {
		return found.Via(e.Span, nil)
	}
	if module.Broken || module.Partial {
		return ir.Poison()
	}
	d := ir.Errorf(rulename.InvalidFunction, args.Items[missed.Step].Span, "Fn::FindInMap finds no %s in the mappings", missed.Key)
	if d = d.Also(missed.In.Origin(), "it is looked up here"); !missed.Key.IsSecret() {
		d = d.Suggest(missed.Key.Text(), spelling.Among(missed.In.Entries(), missed.Key.Text(), func(e ir.Entry) string { return e.Key }))
	}
	return s.Fail(Evaluated, d)
}

// mappingsOf makes a value of the section once, and not for each call.
func mappingsOf(m *ir.Module) ir.Value {
	if pairs := m.Mappings.Entries(); len(pairs) > 0 {
		return collect.Derived(pairs, "data", m.Mappings.Data)
	}
	return m.Mappings.Data()
}

var _ = define(Function{
	Names: []string{"Fn::GetAZs"}, Usage: "region", Result: ir.ListType,
	Doc: "The names of the availability zones.", Evaluate: availabilityZones,
})

func availabilityZones(s Stack, e *ir.Expr) ir.Value {
	if s.Value(e.Call().Args); s.Facts().Running {
		d := ir.Errorf("unsupported", e.Span, "only Heat can evaluate Fn::GetAZs")
		return s.Fail(Evaluated, d.Helpf("list the zones, or use --backend heat"))
	}
	return ir.Unknown(e.Call().Result).At(e.Span)
}
