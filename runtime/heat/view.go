package heat

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/software"
)

// This file makes a forecast the evaluator's view of Heat's resources.

// staying returns the resource of a node, unless the run makes a new one.
func (f *forecast) staying(n *ir.Node) *resource {
	if action := f.decided[n.Address].Action; n.Child == nil && (action == runtime.Create || action == runtime.Replace) {
		return nil
	}
	return f.live.resources[n.Address]
}

// Reference gives what get_resource does.
func (f *forecast) Reference(n *ir.Node) ir.Value {
	switch r := f.staying(n); {
	case n.ExternalID.Kind() == ir.StringKind:
		return n.ExternalID
	case r == nil:
		return ir.Reference(n.Address)
	case r.nested != "" && n.Child != nil:
		return ir.String("arn:openstack:heat::" + f.live.cloud.ProjectID + ":stacks/" + r.nested)
	case hasOwnReference(n.Type) || r.nested != "":
		return unknown(n, "")
	default:
		return ir.String(cmp.Or(r.id, n.Address.Name()))
	}
}

// hasOwnReference is true of the types for which get_resource may not give the physical id.
func hasOwnReference(kind string) bool {
	return strings.HasPrefix(kind, "AWS::") || slices.Contains([]string{
		"OS::Heat::RandomString", "OS::Heat::SwiftSignalHandle", "OS::Heat::UpdateWaitConditionHandle", "OS::Heat::ScalingPolicy", "OS::Heat::None",
	}, kind)
}

func unknown(n *ir.Node, name string) ir.Value {
	return ir.Unknown(ir.AnyType.Plain(), ir.Source{Node: n.Address, Name: name})
}

// Attribute gives an attribute that the run leaves as it is, and that Heat's API shows.
func (f *forecast) Attribute(n *ir.Node, name string) ir.Value {
	r, c, key := f.staying(n), f.decided[n.Address], ir.Source{Node: n.Address, Name: name}
	if r == nil || c.Action != runtime.Keep && !engine.Survives(n, name, c.Because) {
		return unknown(n, name)
	}
	if _, read := f.attributes[key]; !read {
		value, ok, err := f.readAttribute(n, r, name)
		if f.err = cmp.Or(f.err, err); !ok {
			value = unknown(n, name)
		}
		f.attributes[key] = value
	}
	return f.attributes[key]
}

func (f *forecast) readAttribute(n *ir.Node, r *resource, name string) (ir.Value, bool, error) {
	switch {
	case software.IsDeployment(n.Type):
		deployment, err := f.live.api.Show(f.ctx, cloud.Path("software_deployments", r.id), "software_deployment")
		return deployment.Get("output_values", name), !deployment.IsNull(), err
	// The API gives Nova's own addresses for Heat's, and asks a stack for no attribute.
	case r.nested != "", name == "show", n.Type == "OS::Nova::Server" && (name == "addresses" || name == "console_urls"):
		return ir.Null(), false, nil
	}
	value, ok, err := f.live.attribute(f.ctx, r, name)
	return value, ok && !value.IsNull(), err // a failure shows as null
}

// echoes is true of Heat's own types, whose attributes are made of their properties.
func echoes(n *ir.Node) bool { return strings.HasPrefix(n.Type, "OS::Heat::") }

// Nested names a nested stack. Heat does not show which names a group has
// retired, but they are the gaps among its members.
func (f *forecast) Nested(n *ir.Node) eval.Nested {
	r := f.live.resources[n.Address]
	if r == nil || r.nested == "" {
		text := ir.Unknown(ir.StringType.Plain(), ir.Source{Node: n.Address})
		return eval.Nested{Name: text, ID: text}
	}
	nested := eval.Nested{Name: ir.String(path.Dir(r.nested)), ID: ir.String(path.Base(r.nested))}
	if n.Type != "OS::Heat::ResourceGroup" {
		return nested
	}
	nested.Members = map[string]ir.Value{}
	listed, highest := removals(n.Properties), 0
	for address, inner := range f.live.resources {
		if rest, below := strings.CutPrefix(string(address), string(n.Address)+"/"); below {
			member, _, _ := strings.Cut(rest, "/")
			if _, met := nested.Members[member]; !met || slices.Contains(listed, inner.id) {
				nested.Members[member] = ir.String(inner.id)
			}
			number, _ := strconv.Atoi(member)
			highest = max(highest, number)
		}
	}
	nested.Removed = removals(f.before[n.Address])
	for i := range highest {
		if _, present := nested.Members[strconv.Itoa(i)]; !present && !isFailed(r.status) && !isRunning(r.status) {
			nested.Removed = append(nested.Removed, strconv.Itoa(i))
		}
	}
	return nested
}

func removals(properties ir.Value) (names []string) {
	for _, policy := range properties.Get("removal_policies").Items() {
		for _, name := range policy.Get("resource_list").Items() {
			if name.IsKnown() {
				names = append(names, name.PythonText())
			}
		}
	}
	return names
}
