package trait

import "github.com/hotc-project/hotc/ir"

// Take tells all that a resource is certain to take of each quota. size looks up a flavor.
func (t *Type) Take(properties ir.Value, size func(flavor ir.Value) (cores, ram int), take func(quota string, amount int64)) {
	if t.Quota != "" {
		take(t.Quota, 1)
	}
	if t.Flavor != "" {
		cores, ram := size(properties.Get(t.Flavor))
		take("cores", int64(cores))
		take("ram", int64(ram))
	}
	if t.Takes != nil {
		t.Takes(properties, take)
	}
}

// A Claim is a Key that names an object of that Kind. It is a property, or is in each item of the property List.
type Claim struct{ Kind, List, Key string }
