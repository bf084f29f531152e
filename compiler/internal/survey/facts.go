package survey

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// Facts are what one file tells about the others.
type Facts struct {
	Kind       input.Role
	Declares   []string      // a template's parameters
	Uses       []string      // the files that it names as types
	Mappings   []*ir.Mapping // of every level of an environment's registry
	Parameters []string      // the names that an environment sets for a root
	Defaults   []string      // and those that it sets for every stack
}

// Equal reports whether two versions of a file tell the same.
func (f *Facts) Equal(other *Facts) bool {
	return f == other || f.Kind == other.Kind && slices.Equal(f.Declares, other.Declares) && slices.Equal(f.Uses, other.Uses) &&
		slices.Equal(f.Mappings, other.Mappings) && slices.Equal(f.Parameters, other.Parameters) && slices.Equal(f.Defaults, other.Defaults)
}

// Read returns the facts of a file.
func Read(c *compiler.Compiler, source compiler.Source, name string) *Facts {
	content, err := paths.ReadText(source, name)
	if err != nil || input.IsTest(name) {
		return &Facts{}
	}
	file, _ := syntax.Decode(name, content)
	f := &Facts{Kind: kindOf(c, file)}
	switch f.Kind {
	case input.Template:
		m := c.Document(name, input.Template).Module
		if isForAWS(m) {
			return &Facts{}
		}
		f.Declares = collect.Map(m.Parameters, func(p *ir.Parameter) string { return p.Name })
		f.Uses = slices.Sorted(maps.Values(m.Links))
	case input.Environment, input.Values:
		program, _ := c.CompileEnvironment(name)
		env := program.Environment
		for m := range env.Registry.All() {
			if f.Mappings = append(f.Mappings, m); m.File != "" {
				f.Uses = append(f.Uses, m.File)
			}
		}
		f.Parameters, f.Defaults = namesOf(env.Parameters), namesOf(env.Defaults)
		if env.Partial {
			f.scrape(file)
		}
	case input.Jinja:
		f.scrape(file)
	}
	return f
}

func namesOf(bindings []*ir.Binding) []string {
	return collect.Map(bindings, func(b *ir.Binding) string { return b.Name })
}

// scrape goes by lines, for a file that cannot be parsed. It takes too much
// rather than too little, which can only hide a finding.
func (f *Facts) scrape(file *ir.File) {
	section, isTemplate := "", kindByKeys(syntax.TopLevelKeys(file)) == input.Template
	for line := range strings.Lines(file.Text()) {
		key, value, _ := strings.Cut(strings.TrimSpace(line)+" ", ": ")
		key = strings.Trim(key, `"' `)
		value, _, _ = strings.Cut(value, " #")
		if value = strings.Trim(value, `"', `); bind.IsTemplate(value) {
			f.Uses = append(f.Uses, link.Folder(file.Name()).Resolve(value).Name)
		}
		switch {
		case key == "" || key[0] == '#' || strings.HasPrefix(key, "{%") || isTemplate:
		case strings.HasPrefix(line, key+":") && kindByKeys([]string{key}) != input.Other:
			section = key
		case section == "":
		case strings.Contains(key, "::"):
			if prefix, _, computed := strings.Cut(key, "{{"); computed {
				key = prefix + "*"
			}
			f.Mappings = append(f.Mappings, &ir.Mapping{Name: key})
		case section == "parameters":
			f.Parameters = append(f.Parameters, key)
		default:
			f.Defaults = append(f.Defaults, key)
		}
	}
}
