package accept

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

func TestSamplesAndTalliesFollowAStackThatChanges(t *testing.T) {
	index := &Index{
		Types: []string{"T"},
		Enter: func(_ *Stack, properties Field, file func(Key, Field)) { file("key", properties) },
		Kind:  func(_ *Stack, f Field) Key { return KeyOf(ir.Int(f.Int() / 10)) },
	}
	s := &Stack{Together: func(_, _ *Resource) ir.Truth { return ir.Yes }}
	resource := func(n int64) *Resource {
		return &Resource{Type: "T", Address: ir.Address(fmt.Sprint(n)), Properties: ir.Int(n)}
	}
	all := collect.Map([]int64{1, 2, 3, 4, 5, 6, 7, 10}, resource)
	expect := func(asker *Resource, used float64, sample ...int64) {
		t.Helper()
		fields, _ := s.Sample(index, "key")
		c := &Check{Field: asker.Field(), Stack: s}
		gotSample, gotUsed := collect.Map(fields, func(f Field) int64 { return f.Int() }), c.Used(index, "key", func(f Field) float64 { return f.Float() })
		if !slices.Equal(gotSample, sample) || gotUsed != used {
			t.Errorf("the sample is %v and %v is used, not %v and %v", gotSample, gotUsed, sample, used)
		}
	}
	for _, r := range all {
		s.Add(r)
	}
	expect(all[3], 6, 1, 2, 3, 4, 10)
	expect(resource(8), 38, 1, 2, 3, 4, 10)
	s.Remove(all[0])
	s.Remove(all[2])
	s.Add(resource(20))
	expect(resource(8), 54, 2, 4, 5, 6, 10, 20)
	s.Add(resource(10)) // a replacement
	s.Remove(all[7])
	expect(resource(2), 52, 2, 4, 5, 6, 20, 10)
}
