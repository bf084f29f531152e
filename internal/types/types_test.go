package types_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A misspelt name in a trait would switch the trait off without a word.
func TestTraitsNameWhatExists(t *testing.T) {
	stock := schemas.For(nil)
	for _, traits := range types.All() {
		schema := stock.Type(traits.Name)
		if schema == nil {
			t.Errorf("%s is not in the catalog", traits.Name)
			continue
		}
		if words := strings.Fields(traits.Successor); len(words) > 0 && stock.Type(words[len(words)-1]) == nil {
			t.Errorf("%s: no successor %s", traits.Name, traits.Successor)
		}
		if traits.As != "" && types.Of(traits.As).Kind == "" {
			t.Errorf("%s: %s has no kind", traits.Name, traits.As)
		}
		for name, text := range traits.Sim.Attributes {
			if _, err := ir.ParseJSON(text); err != nil || schema.Attributes.Field(name) == nil {
				t.Errorf("%s: attribute %s is missing, or is not JSON: %v", traits.Name, name, err)
			}
		}
		for _, name := range []string{traits.Flavor, traits.Within} {
			if name != "" && schema.Properties.Field(name) == nil {
				t.Errorf("%s: no property %s", traits.Name, name)
			}
		}
		for _, claim := range traits.Claims {
			holder := schema.Properties
			if list := holder.Field(claim.List); list != nil {
				holder = list.Type.Elem
			}
			if holder.Field(claim.Key) == nil || !slices.ContainsFunc(types.All(), func(o *trait.Type) bool { return o.Kind == claim.Kind }) {
				t.Errorf("%s: claim %v names no property, or no kind", traits.Name, claim)
			}
		}
	}
}
