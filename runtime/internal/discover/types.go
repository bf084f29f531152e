package discover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

// atOnce is how many types Heat is asked for at a time.
const atOnce = 4

// typeSchemas reads the resource types that Heat lists.
func typeSchemas(ctx context.Context, c *cloud.Cloud, listed []string) (map[string]*catalog.TypeSchema, error) {
	// An alias would hide the type that it leads to, which has more than the API shows.
	names := collect.Where(listed, func(name string) bool {
		return !slices.ContainsFunc(schemas.For(nil).Aliases(), func(m *ir.Mapping) bool { return m.Name == name })
	})
	shown := make([]ir.Value, len(names))
	err := parallel.Each(atOnce, names, func(i int, name string) (err error) {
		shown[i], err = orchestration.Schema(ctx, c, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	found := map[string]*catalog.TypeSchema{}
	for i, s := range shown {
		if !s.IsNull() {
			found[names[i]] = &catalog.TypeSchema{
				Description: strings.TrimSpace(s.Get("description").Text()), Properties: fields(s.Get("properties")), Attributes: fields(s.Get("attributes")),
			}
		}
	}
	return found, nil
}

func fields(schemas ir.Value) map[string]*catalog.FieldSchema {
	if schemas.Len() == 0 {
		return nil
	}
	found := map[string]*catalog.FieldSchema{}
	for _, e := range schemas.Entries() {
		found[e.Key] = field(e.Value)
	}
	return found
}

func field(s ir.Value) *catalog.FieldSchema {
	f := &catalog.FieldSchema{
		Type: strings.ToLower(s.Get("type").Text()), Description: strings.TrimSpace(s.Get("description").Text()), Default: s.Get("default"),
		Required: s.Get("required").Truthy(), UpdateAllowed: s.Get("update_allowed").Truthy(), Immutable: s.Get("immutable").Truthy(),
	}
	if items, ok := s.Get("schema").Lookup("*"); ok {
		f.Items = field(items)
	} else {
		f.Properties = fields(s.Get("schema"))
	}
	for _, c := range s.Get("constraints").Items() {
		allowed := slices.Clone(c.Get("allowed_values").Items()) // some come from a set, in any order
		slices.SortFunc(allowed, func(a, b ir.Value) int { return cmp.Compare(a.PythonText(), b.PythonText()) })
		f.Constraints = append(f.Constraints, catalog.ConstraintSchema{
			Range: c.Get("range"), Length: c.Get("length"), Modulo: c.Get("modulo"), AllowedValues: allowed,
			AllowedPattern: c.Get("allowed_pattern").Text(), Custom: c.Get("custom_constraint").Text(),
		})
	}
	return f
}
