package lower

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

func resourceKeys(v *versions.Version) []string { return v.ResourceKeys }

func (l *lowering) resources() {
	pairs := l.entries(l.word("resources"), &l.used)
	l.module.Resources = slices.Grow(l.module.Resources, len(pairs))
	for len(pairs) > 0 {
		n := 1
		for n < len(pairs) && l.isOutdented(&pairs[n], &pairs[0]) {
			n++
		}
		var r *ir.Resource
		if n == 1 {
			r = l.resource(&pairs[0])
		} else {
			r = l.splitResource(&pairs[0], &pairs[1])
		}
		r.Position = len(l.module.Resources)
		l.module.Resources, pairs = append(l.module.Resources, r), pairs[n:]
	}
}

// isOutdented reports whether what stands as a resource is rather a key of the
// one before it. Having no type, it is a mistake either way.
func (l *lowering) isOutdented(pair, previous *ir.Pair) bool {
	return slices.Contains(l.version.ResourceKeys, pair.Key) && pair.Value.Pair(l.word("type")) == nil &&
		previous.Value.Pair(pair.Key) == nil
}

// splitResource stands for a resource whose key lost its indent.
func (l *lowering) splitResource(pair, key *ir.Pair) *ir.Resource {
	l.used.Add(ir.Errorf(shape.RuleStructure, key.KeySpan, "%q is read as the name of a resource, which has no %s", key.Key, l.word("type")).
		Also(pair.KeySpan, "the resource before it").Helpf("indent it below %q", pair.Key))
	return &ir.Resource{Declaration: declaration(pair), TypeSpan: pair.KeySpan}
}

// resource checks every key, as Heat does even when the condition is false.
func (l *lowering) resource(pair *ir.Pair) *ir.Resource {
	r := &ir.Resource{Declaration: declaration(pair), TypeSpan: pair.KeySpan}
	if !shape.IsMap(r.Body) {
		l.used.Mismatch(pair, "a map that declares the resource's "+l.word("type"))
		return r
	}
	strays := l.strayResourceKeys(r.Body)
	l.resourceType(r, strays)
	field := func(key string, read func(*ir.Pair) *ir.Expr) *ir.Expr {
		switch pair := r.Body.Pair(key); {
		case shape.Meant(strays, key):
			return shape.Bad(r.NameSpan)
		case pair == nil:
			return nil
		case !slices.Contains(l.version.ResourceKeys, key):
			if l.version.IsHOT() {
				return shape.Bad(pair.Value.Span)
			}
			return nil
		default:
			return read(pair)
		}
	}
	if slices.ContainsFunc(strays, mayBeProperty) {
		r.Properties = shape.Bad(r.NameSpan) // the strays may be what they lack
	} else {
		r.Properties = field(l.word("properties"), l.mapField)
	}
	r.Metadata = field(l.word("metadata"), l.mapField)
	r.UpdatePolicy = field(l.word("update_policy"), l.mapField)
	r.DeletionPolicy = field(l.word("deletion_policy"), l.stringField)
	r.ExternalID = field("external_id", l.stringField)
	r.Condition = field(l.word("condition"), l.conditionField)
	r.DependsOn = l.dependsOn(r.Body.Pair(l.word("depends_on")))
	if description := r.Body.Pair(l.word("description")); description != nil && !shape.IsString(description.Value) {
		l.used.Mismatch(description, "a string")
	}
	r.Faults = l.faultsIfEnabled(r)
	return r
}

// strayResourceKeys returns the keys that Heat refuses. It passes over those
// of the CloudFormation formats.
func (l *lowering) strayResourceKeys(body *ir.Expr) []shape.Stray {
	strays := shape.Strays(body, l.version.ResourceKeys)
	if !l.version.IsHOT() {
		for _, stray := range strays {
			if stray.Meant != l.word("type") {
				l.used.Add(l.ignored(stray, "a resource", resourceKeys))
			} else {
				l.used.Add(l.refused(stray, "a resource", resourceKeys))
			}
		}
		return slices.DeleteFunc(strays, func(s shape.Stray) bool { return s.Meant != l.word("type") })
	}
	firstProperty := -1 // one message covers all the properties that lost their indent
	for _, stray := range strays {
		d := l.refused(stray, "a resource", resourceKeys)
		switch {
		case stray.Key == l.word("condition") && l.conditionsRefused:
			continue
		case stray.Value.Pair(l.word("type")) != nil && stray.Meant == "":
			d = d.Helpf("if %q is a resource of its own, indent it like the others", stray.Key)
			l.module.Partial = true
		case mayBeProperty(stray) && firstProperty >= 0:
			first := &l.used[firstProperty]
			first.Related = append(first.Related, ir.Related{Span: stray.KeySpan, Message: "nor this one"})
			continue
		case mayBeProperty(stray):
			firstProperty = len(l.used)
			d = d.Helpf("if it is a property, indent it below \"properties\"")
		}
		l.used.Add(d)
	}
	return strays
}

func mayBeProperty(stray shape.Stray) bool {
	return stray.Meant == "" && stray.Key != "condition" && stray.Key != "external_id"
}

func (l *lowering) resourceType(r *ir.Resource, strays []shape.Stray) {
	pair := r.Body.Pair(l.word("type"))
	if pair == nil {
		if !shape.Meant(strays, l.word("type")) {
			l.used.Add(ir.Errorf(shape.RuleMissingKey, r.NameSpan, "resource %q has no %s", r.Name, l.word("type")))
		}
		return
	}
	r.Type, r.TypeSpan = pair.Value.Scalar.Text(), shape.Place(pair)
	switch {
	case r.Type != "":
	case shape.IsString(pair.Value) || pair.Value.IsNull():
		l.used.Add(ir.Errorf(shape.RuleStructure, r.TypeSpan, "the %s of resource %q is empty", l.word("type"), r.Name))
	default:
		l.used.Mismatch(pair, "a type's name or a template's path, written out")
	}
}

// mapField also lets a function through, since that is a map.
func (l *lowering) mapField(pair *ir.Pair) *ir.Expr {
	if shape.IsMap(pair.Value) {
		return pair.Value
	}
	l.used.Mismatch(pair, "a map")
	return shape.Bad(shape.Place(pair))
}

func (l *lowering) stringField(pair *ir.Pair) *ir.Expr {
	if shape.IsString(pair.Value) || bind.IsCall(pair.Value, l.version) {
		return pair.Value
	}
	l.used.Mismatch(pair, "a string or a function")
	return shape.Bad(shape.Place(pair))
}

func (l *lowering) conditionField(pair *ir.Pair) *ir.Expr {
	if shape.IsString(pair.Value) || pair.Value.Scalar.Kind() == ir.BoolKind || bind.IsConditionCall(pair.Value, l.version) {
		return pair.Value
	}
	return l.notACondition(pair, "a condition's name, true, false or a condition function")
}

func (l *lowering) dependsOn(pair *ir.Pair) []*ir.Expr {
	switch {
	case pair == nil:
		return nil
	case shape.IsString(pair.Value):
		return []*ir.Expr{pair.Value}
	case !shape.IsList(pair.Value):
		l.used.Mismatch(pair, "a resource's name or a list of names")
		return nil
	}
	var names []*ir.Expr
	for _, item := range pair.Value.Items {
		if shape.IsString(item) {
			names = append(names, item)
		} else if !shape.IsBad(item) {
			l.used.Add(ir.Errorf(shape.RuleStructure, item.Span, "%q lists the names of resources, but this is %s", pair.Key, shape.Describe(item)).
				Helpf("write the name alone, in quotes if it looks like another kind of value"))
		}
	}
	return names
}

func (l *lowering) faultsIfEnabled(r *ir.Resource) []ir.Diagnostic {
	var faults shape.Findings
	if strings.Contains(r.Name, "/") {
		faults.Add(ir.Errorf(ruleName, r.NameSpan, "the name of resource %q has a slash, which Heat does not allow", r.Name))
	}
	if p := l.parameters[r.Name]; p != nil || slices.Contains(l.version.PseudoParameters(), r.Name) {
		d := ir.Errorf(ruleName, r.NameSpan, "resource %q has the name of a parameter", r.Name).Helpf("rename one of them")
		if p != nil {
			d = d.Also(p.NameSpan, "the parameter")
		}
		faults.Add(d)
	}
	return faults
}
