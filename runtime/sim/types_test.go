package sim

import (
	"testing"

	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/provider"
)

// alone is a stack with no other resource.
type alone struct{ provider.Stack }

func (alone) Find(string) (*provider.Resource, bool) { return nil, false }
func (alone) All() []*provider.Resource              { return nil }

func TestEveryAttributeHasItsType(t *testing.T) {
	stock := schemas.For(nil)
	for _, name := range stock.Names() {
		if software.IsDeployment(name) || software.IsCondition(name) {
			continue // their attributes are the guests' answers
		}
		p, _ := providers(alone{}, answers.File{})(schemas.Base(name))
		r := &provider.Resource{Address: "r", Type: name, Name: "s-r-abc", Properties: ir.Map()}
		if err := p.Create(t.Context(), r); err != nil || r.ID == "" {
			t.Fatalf("%s: id %q, %v", name, r.ID, err)
		}
		for _, field := range stock.Type(name).Attributes.Fields {
			v, err := p.Provider.(provider.Fetcher).Fetch(t.Context(), r, field.Name)
			want := field.Type.Kind
			switch field.Name { // Heat gives these with another type than it declares
			case "dns_assignment":
				want = ir.ListType
			case "multiattach":
				want = ir.StringType
			}
			// What it declares a string is often a number or a boolean.
			if err != nil || !v.IsKnown() || !v.IsNull() && want != ir.StringType && want != ir.AnyType && v.Type().Kind != want {
				t.Errorf("%s %s is %v (%v), want a %v", name, field.Name, v, err, want)
			}
		}
	}
}
