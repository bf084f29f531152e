package histories

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

const (
	version  = "heat_template_version: 2021-04-16\n"
	rootFile = "/main.yaml"
)

// files holds templates by their paths.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// A property is written in YAML's flow style. Its kind is that of a parameter that can carry it.
type property struct{ name, kind, value string }

// A renderer writes a design as templates.
type renderer struct {
	*design
	world   World
	removed map[string][]string
	layout  layout
}

func (r renderer) compile() (files, *ir.Program, []ir.Diagnostic) {
	all, root := files{}, &strings.Builder{}
	fmt.Fprintf(root, "%sparameters:\n  %s: {type: number, default: %s}\n  %s: {type: string, default: %s}\n  %s: {type: string, hidden: true}\nresources:\n",
		version, countFlag, defaults[countFlag], noteFlag, defaults[noteFlag], passwordFlag)
	for _, p := range r.parts {
		fmt.Fprintf(root, "  %s: {%s}\n", r.layout.spot(p.name).name, r.boxed(p, all))
	}
	all[rootFile] = root.String()
	inputs := compiler.Inputs{Template: rootFile}
	for _, name := range slices.Sorted(maps.Keys(r.flags)) {
		inputs.Parameters = append(inputs.Parameters, &ir.Binding{Name: name, Value: ir.String(r.flags[name])})
	}
	program, faults := compiler.New(all).Compile(inputs)
	return all, program, faults
}

// boxed returns what the root template has for a part. A box is given the flags, and all that the part refers to.
func (r renderer) boxed(p *part, all files) string {
	definition, box := r.resource(p, all), r.layout.spot(p.name).box
	given := []property{{countFlag, "number", ""}, {noteFlag, "string", ""}, {passwordFlag, "string", ""}}
	for _, name := range slices.Sorted(maps.Values(p.uses)) {
		s := r.layout.spot(name)
		reference := "{get_resource: " + s.name + "}"
		if s.box.Parent() != "" {
			reference = "{get_attr: [" + s.name + ", refs, 0]}"
		}
		if given = append(given, property{name, "string", reference}); box != "" {
			reference = "{get_param: " + name + "}"
		}
		definition = strings.ReplaceAll(definition, "<"+name+">", reference)
	}
	if box == "" {
		return definition
	}
	file := p.name + "-box.yaml"
	all["/"+file] = fmt.Sprintf("%sparameters: {%s}\nresources:\n  %s: {%s}\noutputs:\n  OS::stack_id: {value: {get_resource: %[3]s}}\n",
		version, join(given, func(p property) string { return "{type: " + p.kind + "}" }), box.Name(), definition)
	definition = fmt.Sprintf("type: %s, properties: {%s}", file, join(given, func(p property) string { return cmp.Or(p.value, "{get_param: "+p.name+"}") }))
	if box.Parent() == "" {
		return definition
	}
	return `type: "OS::Heat::ResourceGroup", properties: {resource_def: {` + definition + "}}"
}

// resource returns a part's definition, and adds its own template to the files. <NAME> stands for a reference.
func (r renderer) resource(p *part, all files) string {
	const retain = ", deletion_policy: Retain"
	properties, kind, policy := r.properties(p), string(p.kind), ""
	if p.policy != deleted {
		policy = retain
	}
	if p.nested {
		own := ""
		if p.policy == retained {
			own, policy = policy, ""
		}
		kind = p.name + ".yaml"
		all["/"+kind] = fmt.Sprintf("%sparameters: {%s}\nresources:\n  %s: {type: %q, properties: {%s}%s}\noutputs:\n  OS::stack_id: {value: {get_resource: %[3]s}}\n",
			version, join(properties, func(p property) string { return "{type: " + p.kind + "}" }),
			inner, p.kind, join(properties, func(p property) string { return "{get_param: " + p.name + "}" }), own)
	}
	definition := fmt.Sprintf("type: %q, properties: {%s}", kind, join(properties, func(p property) string { return p.value }))
	if !p.grouped {
		return definition + policy
	}
	count, removal := strconv.Itoa(p.count), ""
	if p.count == fromFlag {
		count = "{get_param: " + countFlag + "}"
	}
	if names := r.removed[p.name]; len(names) > 0 {
		removal = ", removal_policies: [{resource_list: ['" + strings.Join(names, "', '") + "']}]"
	}
	return fmt.Sprintf(`type: "OS::Heat::ResourceGroup", properties: {count: %s%s, resource_def: {%s}}%s`, count, removal, definition, policy)
}

func join(properties []property, value func(property) string) string {
	entries := make([]string, len(properties))
	for i, p := range properties {
		entries[i] = p.name + ": " + value(p)
	}
	return strings.Join(entries, ", ")
}

// properties leaves out those that have no value.
func (r renderer) properties(p *part) []property {
	use := func(kind Kind) string { return wrap("<%s>", p.uses[kind]) }
	text := func(name, value string) property { return property{name, "string", value} }
	data := func(name, value string) property { return property{name, "json", value} }
	label, title, public := r.label(p, use), strconv.Quote(p.id(index(p))), r.network(p, "public")
	var all []property
	switch p.kind {
	case Volume:
		all = []property{text("name", label), {"size", "number", strconv.Itoa(p.size)}, text("availability_zone", p.variant), text("description", p.noteValue())}
	case Container:
		all = []property{text("name", title), data("X-Container-Meta", wrap("{note: %s}", p.noteValue()))}
	case KeyPair:
		all = []property{text("name", title), {"save_private_key", "boolean", "true"}}
		if p.variant == imported {
			all[1] = text("public_key", PublicKey)
		}
	case Server:
		nic := "[{network: " + r.network(p, "private") + "}]"
		if p.uses[Port] != "" {
			nic = "[{port: " + use(Port) + "}]"
		}
		all = []property{
			text("name", label), text("flavor", "m1.tiny"), text("image", p.image), text("availability_zone", p.variant),
			text("key_name", use(KeyPair)), data("metadata", wrap("{note: %s}", p.noteValue())), data("networks", nic),
			data("block_device_mapping_v2", wrap("[{volume_id: %s, boot_index: -1, delete_on_termination: "+strconv.FormatBool(p.doomed)+"}]", use(Volume))),
		}
	case Network:
		all = []property{text("name", label)}
	case Port:
		all = []property{text("name", label), text("network", r.network(p, "private"))}
		if p.uses[Network] != "" {
			all[1].value = use(Network)
		}
	case FloatingIP:
		all = []property{text("floating_network", public), text("port_id", use(Port)), data("value_specs", "{description: "+label+"}")}
	case Router:
		all = []property{text("name", label)}
		if p.gateway {
			all = append(all, data("external_gateway_info", "{network: "+public+"}"))
		}
	case Association:
		all = []property{text("floatingip_id", use(FloatingIP)), text("port_id", use(Port))}
	case Gateway:
		all = []property{text("router_id", use(Router)), text("network", public)}
	case Attachment:
		all = []property{text("volume_id", use(Volume)), text("instance_uuid", use(Server))}
	case Random:
		all = []property{{"length", "number", p.variant}}
	}
	return slices.DeleteFunc(all, func(p property) bool { return p.value == "" })
}

// wrap formats a value, unless it is empty.
func wrap(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func index(p *part) string {
	if p.grouped {
		return "%index%"
	}
	return ""
}

func (r renderer) label(p *part, use func(Kind) string) string {
	label := strconv.Quote(string(p.address(index(p))) + separator + r.variant(p))
	if base := use(Network) + use(Volume); base != "" {
		return fmt.Sprintf("{list_join: [%q, [%s, %s]]}", separator, label, base)
	}
	return label
}

func (r renderer) network(p *part, name string) string {
	if p.byID {
		return strconv.Quote(r.world.NetworkID(name))
	}
	return name
}

func (p *part) noteValue() string {
	switch {
	case p.uses[Random] != "":
		return "<" + p.uses[Random] + ">"
	case p.note == noteFlag || p.note == passwordFlag:
		return "{get_param: " + p.note + "}"
	}
	return p.note
}
