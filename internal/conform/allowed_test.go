package conform

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

func TestALongListOfAllowedValuesAnswersAsAShortOne(t *testing.T) {
	values := []ir.Value{ir.Int(1), ir.Float(1), ir.Float(2.5), ir.String("1"), ir.String("a"), ir.Bool(true), ir.Int(7), ir.Null(), ir.Unknown(ir.AnyType.Plain())}
	for _, kind := range []ir.TypeKind{ir.AnyType, ir.StringType, ir.NumberType, ir.BooleanType} {
		for end := 1; end <= len(values); end++ {
			short := values[:end]
			long := slices.Repeat(short, collect.Long)
			for _, v := range values {
				if got, want := isAmong(long, kind, v), isAmong(short, kind, v); got != want {
					t.Errorf("%v, as a %v, among %v: got %v, want %v", v, kind, short, got, want)
				}
			}
		}
	}
}

func TestASlipIsFoundAmongManyAllowedValues(t *testing.T) {
	c := &ir.Constraint{Kind: ir.AllowedValues}
	for i := range 1000 {
		c.Allowed = append(c.Allowed, ir.String(fmt.Sprintf("zone-%d-east", i)))
	}
	for _, typed := range []string{"zone-77-eats", "zone-77-eat", "zone-77-easst", "zone-77-eazt", "Zone-77-East"} {
		if got := advice(c, ir.String(typed)); got != `did you mean "zone-77-east"?` {
			t.Errorf("%s gets the advice %q", typed, got)
		}
	}
}
