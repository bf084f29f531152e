package grammar

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

// A schema is the part of hotc.yaml's JSON Schema that says what can be written.
type schema struct {
	Description string
	Enum        []json.RawMessage
	Required    []string
	Items       *schema
	Properties  map[string]*schema
	Others      json.RawMessage `json:"additionalProperties"`
}

var settingsSchema = sync.OnceValue(func() *schema { return readSchema(project.ConfigSchema()) })

// readSchema takes false, or nothing, for a schema with nothing to offer.
func readSchema(text []byte) *schema {
	s := &schema{}
	_ = json.Unmarshal(text, s)
	return s
}

func (s *schema) node() node {
	var values []string
	for _, text := range s.Enum {
		if value := ""; json.Unmarshal(text, &value) == nil && value != "" {
			values = append(values, value)
		}
	}
	n := oneOf(values...)
	n.keys = func() (options []Option) {
		for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
			options = append(options, Option{Label: key, Kind: Keyword, Doc: s.Properties[key].Description, Required: slices.Contains(s.Required, key)})
		}
		return options
	}
	n.child = func(step cursor.Step) node {
		return cmp.Or(s.Items, s.Properties[step.Key], readSchema(s.Others)).node()
	}
	return n
}

// settings adds to the schema the names that only the project knows.
func (c context) settings() node {
	plain := settingsSchema().node()
	return node{keys: plain.keys, child: func(step cursor.Step) node {
		n := plain.child(step)
		switch step.Key {
		case "target":
			return c.anyFile()
		case "rules":
			n.keys = rules
		case "stacks":
			return node{child: func(step cursor.Step) node { return c.stack(step.Key, n.child(step)) }}
		case "policies":
			return each(n.child(step).with("match", each(c.types()).child))
		}
		return n
	}}
}

func (c context) stack(name string, plain node) node {
	files := func(role xref.Role) node { return node{values: func() []Option { return c.filesOf(role) }} }
	return plain.with("template", each(files(xref.Template)).child).
		with("environments", each(each(files(xref.Environment))).child).
		with("parameters", func(step cursor.Step) node {
			parsed, _ := c.file.Root.Get("stacks", name, "template").Text()
			if f := c.File(c.file.Resolve(cmp.Or(earlier(step, "template"), parsed))); f != nil && f.Role == xref.Template {
				return c.parameters(true, f)
			}
			return node{}
		})
}

func rules() (options []Option) {
	for _, r := range analyzer.Rules() {
		options = append(options, Option{Label: r.Name, Kind: Name, Detail: r.Severity.String(), Doc: r.Summary})
	}
	return options
}
