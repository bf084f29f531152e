package grammar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

func (c context) template() node {
	v, word := c.file.Version(), c.file.Word
	return record(v.Sections, func(step cursor.Step) node {
		switch step.Key {
		case "heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion":
			return versionNames(step.Key)
		case word("parameters"):
			return declarations(c.parameter(), "parameter", word("type")+": ${2:"+c.file.Version().ParameterTypes()[0]+"}")
		case "parameter_groups":
			return each(record([]string{"label", "description", "parameters"}, byKey(map[string]node{"parameters": each(c.names(xref.Parameter))})))
		case word("conditions"):
			return each(c.condition())
		case word("resources"):
			return node{keys: c.newResources, child: func(step cursor.Step) node { return c.resource(step.Key) }}
		case word("outputs"):
			return declarations(c.output(), "output", word("value")+": $0")
		}
		return node{}
	})
}

func versionNames(key string) node {
	return node{values: func() (options []Option) {
		for _, v := range slices.Backward(versions.All()) {
			if v.Key != key {
				continue
			}
			options = append(options, Option{Label: v.Date, Kind: Value, Detail: v.CodeName})
			if v.CodeName != "" {
				options = append(options, Option{Label: v.CodeName, Kind: Value, Detail: v.Date})
			}
		}
		return options
	}}
}

// declarations returns a section, with a snippet for a new entry.
func declarations(entry node, what, body string) node {
	n := each(entry)
	n.keys = func() []Option { return []Option{newEntry(what, "name", body)} }
	return n
}

func newEntry(what, name string, lines ...string) Option {
	return Option{Label: "new " + what, Kind: Snippet, Snippet: "${1:" + name + "}:\n  " + strings.Join(lines, "\n  ")}
}

// newResources has a snippet for each well-known type, with its required properties.
func (c context) newResources() []Option {
	typeKey, propertiesKey := c.file.Word("type")+": ", c.file.Word("properties")+":"
	options := []Option{newEntry("resource", "name", typeKey+"$2", propertiesKey, "  $0")}
	for _, name := range c.Catalog.Names() {
		t, doc := c.Catalog.Type(name), c.Catalog.Describe(name)
		if doc == "" || t.Support.Status != "" || t.Placeholder || strings.ContainsAny(name, `$\}`) {
			continue
		}
		lines := []string{typeKey + name, propertiesKey}
		for _, field := range t.Properties.Fields {
			if field.Required {
				lines = append(lines, fmt.Sprintf("  %s: $%d", field.Name, len(lines)))
			}
		}
		if len(lines) == 2 {
			lines = append(lines, "  $0")
		}
		o := newEntry(name, strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]), lines...)
		o.Doc = doc
		options = append(options, o)
	}
	return options
}

func (c context) parameter() node {
	keys := slices.DeleteFunc(slices.Clone(c.file.Version().ParameterKeys), func(key string) bool { return key == "schema" })
	return record(keys, byKey(map[string]node{
		c.file.Word("type"):   oneOf(c.file.Version().ParameterTypes()...),
		c.file.Word("hidden"): boolean(),
		"immutable":           boolean(),
		"constraints":         each(c.constraint()),
	}))
}

func (c context) constraint() node {
	keys := []string{"allowed_values", "allowed_pattern", "length", "range", "custom_constraint", "description"}
	if c.file.Version().Date >= "2017-02-24" {
		keys = append(keys, "modulo")
	}
	bounds := record([]string{"min", "max"}, nil)
	return record(keys, byKey(map[string]node{
		"range":             bounds,
		"length":            bounds,
		"modulo":            record([]string{"step", "offset"}, nil),
		"custom_constraint": oneOf(c.Catalog.CustomConstraints()...),
	}))
}

func (c context) output() node {
	return record(c.file.Version().OutputKeys, byKey(map[string]node{
		c.file.Word("value"):     c.anything(),
		c.file.Word("condition"): c.condition(),
	}))
}

// withType fills in a type that the parser lost with a half-typed line.
func withType(d xref.Definition, name string) xref.Definition {
	if name != "" {
		d.Type = &ir.Expr{Scalar: ir.String(name)}
	}
	return d
}

func (c context) resource(name string) node {
	v, word := c.file.Version(), c.file.Word
	return record(v.ResourceKeys, func(step cursor.Step) node {
		d := withType(c.file.Resource(name), earlier(step, word("type")))
		switch step.Key {
		case word("type"):
			return c.types()
		case word("properties"):
			return c.properties(d)
		case word("depends_on"):
			return oneOrMany(c.names(xref.Resource, name))
		case word("condition"):
			return c.condition()
		case word("deletion_policy"):
			return oneOf(v.DeletionPolicies...)
		case word("update_policy"):
			for _, m := range c.Meanings(d) {
				if m.Type != nil && m.Type.UpdatePolicy != nil {
					return c.data(m.Type.UpdatePolicy, nil)
				}
			}
		case word("description"):
			return node{}
		}
		return c.anything()
	})
}

// properties returns those of all that the definitions' types can mean.
func (c context) properties(definitions ...xref.Definition) node {
	var nodes []node
	for _, d := range definitions {
		for _, m := range c.Meanings(d) {
			if m.Template != nil {
				nodes = append(nodes, c.parameters(true, m.Template))
			} else {
				nodes = append(nodes, c.catalogProperties(m, d))
			}
		}
	}
	return node{
		keys: func() []Option {
			return collect.Flat(nodes, func(n node) []Option { return n.keys() })
		},
		child: func(step cursor.Step) node {
			for _, n := range nodes {
				if slices.ContainsFunc(n.keys(), func(o Option) bool { return o.Label == step.Key }) {
					return n.child(step)
				}
			}
			return c.anything()
		},
	}
}

func (c context) catalogProperties(m xref.Meaning, d xref.Definition) node {
	t, described := m.Type.Properties, []string{m.Type.Name}
	return node{
		keys: func() []Option { return c.fields(t, described) },
		child: func(step cursor.Step) node {
			plain := c.data(t, described).child(step)
			switch group := m.Traits().Group; {
			case group == nil || step.Key == "":
			case step.Key == group.Definition:
				return c.member(m.Members(d)[0], plain)
			case step.Key == group.Types:
				plain.child = c.orCall(each(c.types()).child)
			case step.Key == group.Shared:
				return c.properties(m.Members(d)...)
			}
			return plain
		},
	}
}

// member returns a group's definition of its members.
func (c context) member(d xref.Definition, plain node) node {
	n := plain.with("type", func(cursor.Step) node {
		computed := c.anything()
		computed.values = c.types().values
		return computed
	}).with("properties", func(step cursor.Step) node { return c.properties(withType(d, earlier(step, "type"))) })
	n.keys = func() []Option { return append(plain.keys(), keywords("type", "properties", "metadata")...) }
	return n
}
