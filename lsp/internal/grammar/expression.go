package grammar

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

func (c context) anything() node { return c.data(ir.AnyType.Plain(), nil) }

// data returns a value of a type, or in a template a call that gives one.
// described is the catalog type and the path of properties that lead here, if any.
func (c context) data(t *ir.Type, described []string) node {
	return node{
		keys:   func() []Option { return append(c.fields(t, described), c.calls(c.functions(), true)...) },
		values: func() []Option { return append(allowed(t), c.calls(c.functions(), false)...) },
		child: c.orCall(func(step cursor.Step) node {
			switch field := t.Field(step.Key); {
			case step.IsItem && t.Elem != nil:
				return c.data(t.Elem, described)
			case step.IsItem && t.Kind == ir.ListType: // its allowed values are those of the items
				return c.data(&ir.Type{Constraints: t.Constraints}, nil)
			case field != nil && described != nil:
				return c.data(field.Type, append(slices.Clip(described), field.Name))
			case field != nil:
				return c.data(field.Type, nil)
			}
			return c.anything()
		}),
	}
}

func (c context) fields(t *ir.Type, described []string) (options []Option) {
	for _, field := range t.Fields {
		// What is hidden is not offered, but is still explained where it is written.
		if (field.NotImplemented || field.Support.Status == "HIDDEN") && field.Name != c.typed {
			continue
		}
		o := Option{
			Label: field.Name, Kind: Property, Detail: field.Type.Kind.String(), Doc: field.Description,
			Required: field.Required, Deprecated: field.Support.Status != "", Field: field,
		}
		if described != nil {
			o.Path = append(slices.Clip(described), field.Name)
			o.Doc = c.Catalog.Describe(o.Path[0], o.Path[1:]...)
		}
		options = append(options, o)
	}
	return options
}

func allowed(t *ir.Type) (options []Option) {
	if t.Kind == ir.BooleanType {
		return boolean().values()
	}
	for _, constraint := range t.Constraints {
		for _, value := range constraint.Allowed {
			o := Option{Label: value.String(), Kind: Value}
			if value.Kind() == ir.StringKind {
				o.Label, o.Kind = value.Text(), Name
			}
			options = append(options, o)
		}
	}
	return options
}

func (c context) functions() []string {
	if c.file.Role != input.Template {
		return nil
	}
	return slices.Sorted(maps.Keys(c.file.Version().Functions))
}

// calls offers functions: as the only key of a map, or in braces as a value.
func (c context) calls(names []string, asKeys bool) (options []Option) {
	if len(c.place.Siblings) > 0 || c.place.Quoted && !asKeys {
		return nil
	}
	for _, name := range names {
		f := function.Named(name)
		o := Option{Label: name, Kind: Function, Detail: f.Usage, Doc: f.Doc}
		switch {
		case asKeys:
		case strings.HasPrefix(f.Usage, "["):
			o.Snippet = "{" + name + ": [$1]}"
		default:
			o.Snippet = "{" + name + ": $1}"
		}
		options = append(options, o)
	}
	return options
}

// orCall adds the arguments of functions to a node's children.
func (c context) orCall(child func(cursor.Step) node) func(cursor.Step) node {
	return func(step cursor.Step) node {
		if len(step.Earlier) == 0 && slices.Contains(c.functions(), step.Key) {
			return c.arguments(step.Key)
		}
		return child(step)
	}
}

func (c context) arguments(name string) node {
	f := function.Named(name)
	switch f.Takes {
	case function.ParameterPath:
		names := c.offering(c.parameterNames)
		names.child = c.orCall(c.list(c.parameterPath).child)
		return names
	case function.ResourceName:
		return c.offering(c.otherResources)
	case function.AnyName:
		return c.offering(func() []Option { return append(c.parameterNames(), c.otherResources()...) })
	case function.AttributePath:
		return c.list(c.attributePath)
	case function.FilePath:
		return c.anyFile()
	case function.Branches:
		return first(c.condition(), c.anything())
	case function.Conditions:
		return c.condition()
	case function.Data:
	}
	switch {
	case f.Keys != nil:
		return record(f.Keys, each(c.anything()).child)
	case f.Words == nil:
		return c.anything()
	case strings.HasPrefix(f.Usage, "["):
		return first(oneOf(f.Words...), c.anything())
	}
	return oneOf(f.Words...)
}

// first returns a list whose first item differs from the rest.
func first(head, rest node) node {
	return node{child: func(step cursor.Step) node {
		if len(step.Earlier) == 0 {
			return head
		}
		return rest
	}}
}

// offering returns a name, which a function may also compute.
func (c context) offering(names func() []Option) node {
	n := c.anything()
	if n.values = names; c.place.Value {
		n.keys = nil // the names would be lost among the functions
	}
	return n
}

// list returns arguments whose options depend on those before them.
func (c context) list(names func(before []cursor.Entry) []Option) node {
	return node{child: func(step cursor.Step) node { return c.offering(func() []Option { return names(step.Earlier) }) }}
}

// condition returns the name of a condition, or a call that decides one.
func (c context) condition() node {
	functions := c.file.Version().ConditionFunctions
	return node{
		keys:   func() []Option { return c.calls(functions, true) },
		values: func() []Option { return append(symbols(xref.Condition, c.file), c.calls(functions, false)...) },
		child: func(step cursor.Step) node {
			if step.Key == "" {
				return c.condition()
			}
			return c.arguments(step.Key)
		},
	}
}
