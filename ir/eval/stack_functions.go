package eval

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

func (f frame) getFile(e, arg *ir.Expr) ir.Value {
	path, at := f.value(arg), arg.Place().Or(e.Span)
	switch {
	case path.IsHole():
		return ir.Derived(ir.StringType.Plain(), path).At(e.Span)
	case path.Kind() != ir.StringKind:
		return f.fail(evaluated, ir.Errorf(ruleFunction, at, "get_file takes a path, not %s", describe(path)))
	}
	// The client replaces a written path by its URL, and Heat knows files by that.
	key, linked := f.stack.module.Links[path.Text()]
	if _, written := arg.Text(); !linked || !written && !strings.Contains(path.Text(), "://") {
		d := ir.Errorf(ruleMissingFile, at, "get_file cannot read %s, since the path is computed", path)
		return f.fail(evaluated, d.Helpf("files are gathered before anything is evaluated: write the path out, and choose between files with if"))
	}
	text, read := f.stack.run.program.Data[key]
	if !read { // remote or missing, which the compiler has reported
		return ir.Unknown(ir.StringType.Plain()).At(e.Span)
	}
	return ir.String(text).At(e.Span)
}

func (f frame) resourceFacade(e *ir.Expr, call *ir.Pair) ir.Value {
	keys := []string{"metadata", "deletion_policy", "update_policy"}
	if call.Key == "Fn::ResourceFacade" {
		keys = []string{"Metadata", "DeletionPolicy", "UpdatePolicy"}
	}
	key, _ := call.Value.Text()
	which, parent := slices.Index(keys, key), f.stack.record.Parent
	switch {
	case which < 0:
		d := ir.Errorf(ruleFunction, call.Value.Place().Or(e.Span), "%s takes one of %s", call.Key, list(keys))
		return f.fail(parsed, d.Suggest(key, keys))
	case f.mode == blind || parent == nil && f.stack.run.program.Environment.Partial:
		return ir.Unknown(ir.AnyType.Plain()).At(e.Span)
	case parent == nil:
		return f.fail(evaluated, ir.Errorf(ruleFunction, call.KeySpan, "%s works only in a provider template, and this is the root stack", call.Key))
	}
	v := []ir.Value{parent.Metadata, ir.String(parent.DeletionPolicy), parent.UpdatePolicy}[which]
	if v.IsNull() {
		v = ir.Map()
	}
	return v.Via(e.Span, nil)
}

func (f frame) findInMap(e, args *ir.Expr) ir.Value {
	if args == nil || len(args.Items) != 3 {
		return f.fail(parsed, ir.Errorf(ruleFunction, args.Place().Or(e.Span), "Fn::FindInMap takes a list of a mapping's name and two keys"))
	}
	keys := []ir.Value{f.value(args.Items[0]), f.value(args.Items[1]), f.value(args.Items[2])}
	found, missed := follow(f.stack.module.Mappings.Data(), keys, false)
	if missed == nil {
		return found.Via(e.Span, nil)
	}
	if f.stack.module.lost() {
		return ir.Poison()
	}
	d := ir.Errorf(ruleFunction, args.Items[missed.step].Span, "Fn::FindInMap finds no %s in the mappings", missed.key)
	return f.fail(evaluated, suggest(d.Also(missed.in.Origin(), "it is looked up here"), missed.key, missed.in.Keys()))
}

func (f frame) availabilityZones(e, arg *ir.Expr) ir.Value {
	f.value(arg)
	if !f.stack.run.building() {
		d := ir.Errorf(ruleUnsupported, e.Span, "only Heat can evaluate Fn::GetAZs")
		return f.fail(evaluated, d.Helpf("list the zones, or use --backend heat"))
	}
	return ir.Unknown(ir.ListType.Plain()).At(e.Span)
}
