package schemas

import (
	_ "embed" // the descriptions
	"strings"

	"github.com/hotc-project/hotc/internal/table"
)

//go:embed data/descriptions.tsv
var descriptionTable table.Table

// Describe returns a short description of a type, or of the property that the
// path leads to. The path passes through lists. It prefers hotc's own text to
// the target's, and is "" if there is neither.
func (c *Catalog) Describe(typeName string, path ...string) string {
	if len(path) > 0 {
		typeName = Base(typeName)
	}
	if own := descriptionTable.Get(strings.Join(append([]string{typeName}, path...), ".")); !own.IsNull() {
		return own.Text()
	}
	t := c.Type(typeName)
	if t == nil {
		return ""
	}
	description, within := t.description, t.Properties
	for _, name := range path {
		for within.Elem != nil {
			within = within.Elem
		}
		field := within.Field(name)
		if field == nil {
			return ""
		}
		description, within = field.Description, field.Type
	}
	return description
}
