package grammar

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

func (c context) environment() node {
	sections := []string{"parameters", "parameter_defaults", "resource_registry", "parameter_merge_strategies", "encrypted_param_names", "event_sinks"}
	return record(sections, func(step cursor.Step) node {
		audience := c.Audience(c.file, xref.Anyone)
		switch step.Key {
		case "parameters":
			return c.parameters(true, audience.Roots...)
		case "parameter_defaults":
			return c.parameters(false, audience.All...)
		case "parameter_merge_strategies":
			n := each(oneOf("overwrite", "merge", "deep_merge"))
			n.keys = func() []Option { return append(keywords("default"), symbols(xref.Parameter, audience.All...)...) }
			return n
		case "encrypted_param_names":
			return each(node{values: func() []Option { return symbols(xref.Parameter, audience.Roots...) }})
		case "event_sinks":
			return each(record([]string{"type", "target", "ttl"}, byKey(map[string]node{"type": oneOf("zaqar-queue")})))
		case "resource_registry":
			return c.registry(audience)
		}
		return node{}
	})
}

func (c context) registry(audience xref.Audience) node {
	n := each(c.types()).with("resources", func(cursor.Step) node {
		entries := each(c.registryEntry(audience))
		entries.keys = func() []Option { return symbols(xref.Resource, audience.Roots...) }
		return entries
	})
	n.keys = func() []Option { return append(keywords("resources", "base_url"), c.mappable(audience)...) }
	return n
}

func (c context) registryEntry(audience xref.Audience) node {
	return node{
		keys: func() []Option { return append(keywords("hooks", "restricted_actions"), c.mappable(audience)...) },
		child: func(step cursor.Step) node {
			switch {
			case step.Key == "hooks":
				return oneOrMany(oneOf("pre-create", "post-create", "pre-update", "post-update", "pre-delete", "post-delete"))
			case step.Key == "restricted_actions":
				return oneOrMany(oneOf("update", "replace"))
			case strings.Contains(step.Key, "::"):
				return c.types()
			}
			return c.registryEntry(audience)
		},
	}
}

// mappable lists the type names that templates use, and then all others.
func (c context) mappable(audience xref.Audience) (options []Option) {
	for _, f := range audience.All {
		for _, r := range f.Module.Resources {
			if r.Type != "" && !bind.IsTemplate(r.Type) && c.Catalog.Type(r.Type) == nil {
				options = append(options, Option{Label: r.Type, Kind: Name, Detail: "used by a template"})
			}
		}
	}
	return append(options, slices.DeleteFunc(c.types().values(), func(o Option) bool { return o.Kind == File })...)
}
