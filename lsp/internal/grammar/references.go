package grammar

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
)

func (c context) parameterNames() []Option {
	options := symbols(xref.Parameter, c.file)
	for _, name := range c.file.Version().PseudoParameters() {
		options = append(options, Option{Label: name, Kind: Value, Detail: "pseudo-parameter", Doc: keywordDocs()[name]})
	}
	return options
}

// parameterPath offers a parameter, and then the keys of its default.
func (c context) parameterPath(before []cursor.Entry) []Option {
	if len(before) == 0 {
		return c.parameterNames()
	}
	p := c.file.Module.Parameter(before[0].Value)
	if p == nil || p.Hidden {
		return nil
	}
	within := p.Default
	for _, step := range before[1:] {
		within = within.Get(step.Value)
	}
	return collect.Map(within.Data().Keys(), func(key string) Option { return Option{Label: key, Kind: Name, Detail: "key of the default"} })
}

// otherResources leaves out the resource that the cursor is in.
func (c context) otherResources() []Option {
	if path := c.place.Path; path[0].Key == c.file.Word("resources") {
		return c.names(xref.Resource, path[1].Key).values()
	}
	return symbols(xref.Resource, c.file)
}

func (c context) attributePath(before []cursor.Entry) (options []Option) {
	if len(before) == 0 {
		return c.otherResources()
	}
	d := c.file.Resource(before[0].Value)
	switch {
	case len(before) == 1:
		return c.attributes(d, "")
	case len(before) == 2 && xref.AsksMembers(before[1].Value):
		for _, m := range c.Meanings(d) {
			options = append(options, c.ofMembers(m, d, "")...)
		}
	}
	return options
}

// attributes lists a definition's attributes, each after a prefix such as resource.0.
func (c context) attributes(d xref.Definition, prefix string) (options []Option) {
	for _, m := range c.Meanings(d) {
		var own, inner []Option
		if m.Template != nil {
			own, inner = c.providerAttributes(m.Template, prefix)
		} else {
			own, inner = c.fields(m.Type.Attributes, nil), c.memberAttributes(m, d, prefix)
		}
		for _, o := range own {
			if o.Label = prefix + o.Label; o.Kind == Property {
				o.Kind = Name
			}
			options = append(options, o)
		}
		options = append(options, inner...)
	}
	return options
}

// providerAttributes goes into a resource of the template once its name is typed.
func (c context) providerAttributes(template *xref.File, prefix string) (own, inner []Option) {
	own = slices.DeleteFunc(symbols(xref.Output, template), func(o Option) bool { return o.Label == bind.StackID })
	for _, o := range symbols(xref.Resource, template) {
		name := o.Label
		o.Label, o.Kind = "resource."+name, Value
		if own = append(own, o); strings.HasPrefix(c.typed, prefix+o.Label+".") {
			inner = append(inner, c.attributes(template.Resource(name), prefix+o.Label+".")...)
		}
	}
	return own, inner
}

func (c context) memberAttributes(m xref.Meaning, group xref.Definition, prefix string) []Option {
	if parts := strings.SplitAfterN(strings.TrimPrefix(c.typed, prefix), ".", 3); len(parts) == 3 && parts[0] == "resource." {
		return c.ofMembers(m, group, prefix+parts[0]+parts[1])
	}
	if m.Traits().Group.Is(trait.Scaled) {
		return nil
	}
	// On a group, resource.NAME is a member and not a resource inside each.
	return slices.DeleteFunc(c.ofMembers(m, group, prefix), func(o Option) bool { return strings.HasPrefix(o.Label, prefix+"resource.") })
}

func (c context) ofMembers(m xref.Meaning, group xref.Definition, prefix string) []Option {
	return collect.Flat(m.Members(group), func(member xref.Definition) []Option { return c.attributes(member, prefix) })
}
