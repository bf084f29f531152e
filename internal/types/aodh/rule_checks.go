package aodh

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

func checkOperatorIsSet(c *accept.Check) {
	if c.Get("comparison_operator").IsNull() {
		c.Refuse(c.Field, "%s has no comparison_operator, and Aodh refuses the null that Heat sends for it", c.Name(c.Resource)).Helpf("set it to gt, ge, lt, le, eq or ne")
	}
}

func checkThresholdRule(c *accept.Check) {
	kind := RuleTypes[c.Resource.Type]
	rule := c.Sent(trait.Defined()[c.Resource.Type].Request).Get(kind + "_rule")
	for _, fault := range facts.Check(kind, fields.Compact(rule)) {
		if len(fault.Path) > 0 { // only aggregation_method can be missing, which has its own check
			c.Breaks(ir.Yes, c.At(fault.Path), fault)
		}
	}
}

// Aodh asks Gnocchi for the methods, which are the same on every cloud.
func checkAggregation(c *accept.Check) {
	const help = "use mean, sum, min, max, last, first, median, std, count or a percentile such as 95pct, with or without rate: before it"
	method := c.Key("aggregation_method")
	name := strings.TrimPrefix(method.Text(), "rate:")
	digits, isPercentile := strings.CutSuffix(name, "pct")
	percent, _ := strconv.Atoi(digits)
	switch {
	case method.IsNull():
		c.Refuse(c.Field, "%s has no aggregation_method, which Aodh needs", c.Name(c.Resource)).Helpf(help)
	case method.IsHole(), isPercentile && percent > 0 && percent < 100:
	case !slices.Contains([]string{"mean", "sum", "min", "max", "last", "first", "median", "std", "count"}, name):
		c.Refuse(method, "aggregation_method has the value %s, which Gnocchi does not know", method).Helpf(help)
	}
}

// Search reads a query for Gnocchi's resources. An id that is not known yet can only be part of a string, so
// the result has that string with the id in it. It is unknown if another part is, and null if it is not JSON.
func Search(query ir.Value) ir.Value {
	const mark = "\uf8ff"
	var text strings.Builder
	var holes []ir.Value
	for _, part := range query.Parts() {
		switch {
		case part.Kind() == ir.StringKind && !strings.Contains(part.Text(), mark):
			text.WriteString(part.Text())
		case part.Referent() != "" || IsStackID(part):
			text.WriteString(mark + strconv.Itoa(len(holes)) + mark)
			holes = append(holes, part)
		default:
			return ir.Derived(ir.AnyType.Plain(), query)
		}
	}
	parsed, err := ir.ParseJSON(text.String())
	if err != nil {
		return ir.Null()
	}
	var restore func(ir.Value) ir.Value
	restore = func(v ir.Value) ir.Value {
		pieces := strings.Split(v.Text(), mark)
		if len(pieces) == 1 {
			return v.MapChildren(restore)
		}
		var parts []ir.Value
		for i, piece := range pieces {
			if hole, err := strconv.Atoi(piece); i%2 == 1 && err == nil && hole >= 0 && hole < len(holes) {
				parts = append(parts, holes[hole])
			} else if piece != "" {
				parts = append(parts, ir.String(piece))
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return ir.Concat(parts...)
	}
	return restore(parsed).SecretIf(query.IsSecret())
}

// IsStackID reports whether a value is the id of a stack that does not exist yet.
func IsStackID(v ir.Value) bool {
	if !slices.Equal(v.Sources(), []ir.Source{{Name: "OS::stack_id"}}) {
		return false
	}
	// What a function has made of the id has the same source, but was computed by other words.
	words := strings.FieldsFunc(v.Origin().Text(), func(r rune) bool { return strings.ContainsRune(`{}:"'`, r) || python.IsSpace(r) })
	return slices.Equal(words, []string{"get_param", "OS", "stack_id"})
}

func checkSearch(c *accept.Check) {
	const help = `write it as {"=": {"server_group": "ID"}}`
	switch query, search := c.Key("query"), Search(c.Get("query")); {
	case search.IsNull():
		c.Refuse(query, "query is not JSON").Helpf(help + ", with double quotes")
	case !isSearch(search):
		c.Refuse(query, "query is not a search that Gnocchi understands, where each map has one operator, and each comparison one field").Helpf(help)
	}
}

func isSearch(v ir.Value) bool {
	if v.Kind() != ir.MapKind || v.Len() != 1 {
		return v.Kind() == ir.UnknownKind || v.Kind() == ir.PoisonKind || v.Kind() == ir.MapKind && v.Len() == 0
	}
	switch e := v.Entries()[0]; e.Key {
	case "and", "or", "∧", "∨":
		return e.Value.Kind() == ir.ListKind && !slices.ContainsFunc(e.Value.Items(), func(item ir.Value) bool { return !isSearch(item) })
	case "not":
		return isSearch(e.Value)
	case "=", "==", "eq", "<", "lt", ">", "gt", "<=", "≤", "le", ">=", "≥", "ge", "!=", "≠", "ne", "like", "in":
		return e.Value.Kind() == ir.MapKind && e.Value.Len() == 1
	}
	return false
}

func checkCompositeRule(c *accept.Check) {
	for _, rule := range c.Key("composite_rule").Key("rules").Elements() {
		checkSubrule(c, rule)
	}
}

func checkSubrule(c *accept.Check, rule accept.Field) {
	kind := rule.Key("type")
	switch inner := rule.FirstOf("and", "or"); {
	case rule.IsHole() || rule.Len() == 1 && inner.IsHole():
	case rule.Len() == 1 && inner.Kind() == ir.ListKind:
		for _, part := range inner.Elements() {
			checkSubrule(c, part)
		}
	case kind.IsNull() || rule.Len() == 1:
		c.Refuse(rule, "a part of composite_rule is neither a rule with a type, nor a list under the single key \"and\" or \"or\"").
			Helpf("only the outermost part is written with operator and rules")
	case kind.IsHole() || kind.Text() == "prometheus":
	case kind.Text() == "threshold":
		c.Object(lacksThreshold(c), kind, "Aodh no longer has rules of the type threshold").Helpf("use %s", ByResources)
	case kind.Text() != OfResource && kind.Text() != ByResources && kind.Text() != ByMetrics:
		c.Refuse(kind, "type has the value %s, which is no rule that Aodh can combine", kind).Helpf("use %s, %s or %s", OfResource, ByResources, ByMetrics)
	default:
		for _, fault := range facts.Check(kind.Text(), rule.Without("type")) {
			if len(fault.Path) == 0 {
				c.Refuse(rule, "a part of composite_rule %s", fault.Problem)
			} else if !fault.Value.IsNull() {
				c.Breaks(ir.Yes, rule.At(fault.Path), fault)
			}
		}
	}
}

func checkEventQuery(c *accept.Check) {
	for _, term := range c.Key("query").Elements() {
		field, kind, value := term.Key("field"), term.Key("type"), term.Key("value")
		switch {
		case field.IsNull():
			c.Refuse(term, "an item of query has no field").Helpf("name one, such as traits.instance_id")
		case strings.ContainsFunc(strings.TrimSuffix(field.Text(), "\n"), isNoFieldCharacter):
			c.Refuse(field, "field has the value %s, which is not the name of an event's field", field).Helpf("write it as traits.instance_id")
		case kind.Text() == "datetime":
			c.Refuse(kind, "an event alarm cannot compare values of the type datetime")
		case value.IsKnown() && !converts(value.Value, kind.Text()):
			c.Refuse(value, "value is %s, which is not of the type %s", value, kind).Also(kind, "the type is set here")
		}
	}
}

func isNoFieldCharacter(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.',_-", r)
}

func converts(v ir.Value, kind string) (ok bool) {
	switch kind {
	case "integer":
		_, ok = python.ParseInt(v.Text())
	case "float":
		_, ok = python.ParseFloat(v.Text())
	case "boolean":
		ok = accept.Flag(ir.String(v.Text())) != ir.Maybe
	default:
		ok = true
	}
	return ok
}
