package bind

import "github.com/hotc-project/hotc/ir"

// A Definition is a resource as it is written, or what a group makes its members from.
type Definition struct {
	Name string   // "" for a member
	Type *ir.Expr // a name, or the call that gives one
	// Body is the map in which the properties are written, or could be, under PropertiesKey.
	Body          *ir.Expr
	PropertiesKey string
	// TypeKey is the key of Type in Body, or "" if it is elsewhere.
	TypeKey string
}

// Resource returns the definition of a resource.
func Resource(r *ir.Resource) Definition {
	if t := r.Body.Get("Type"); t != nil {
		return Definition{r.Name, t, r.Body, "Properties", "Type"}
	}
	return Definition{r.Name, r.Body.Get("type"), r.Body, "properties", "type"}
}

// Member returns the definition in a map that a group takes for its members.
func Member(body *ir.Expr) Definition {
	return Definition{"", body.Get("type"), body, "properties", "type"}
}

// Properties returns the properties as they are written, or nil.
func (d Definition) Properties() *ir.Expr { return d.Body.Get(d.PropertiesKey) }

// MemberKey returns the property in which a catalog type defines its members, or "".
func MemberKey(typeName string) string {
	switch typeName {
	case "OS::Heat::ResourceGroup":
		return "resource_def"
	case "OS::Heat::AutoScalingGroup":
		return "resource"
	}
	return ""
}

// Members returns what d makes its members from, if it is of that catalog type.
func (d Definition) Members(typeName string) (members []Definition) {
	properties := d.Properties()
	if key := MemberKey(typeName); key != "" {
		return []Definition{Member(properties.Get(key))}
	}
	if list := properties.Get("resources"); list != nil && typeName == "OS::Heat::ResourceChain" {
		names := list.Items
		if list.Kind != ir.ListExpr {
			names = []*ir.Expr{list}
		}
		for _, name := range names {
			members = append(members, Definition{Type: name, Body: properties, PropertiesKey: "resource_properties"})
		}
	}
	return members
}
