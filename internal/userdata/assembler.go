package userdata

import (
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// maxSections is more than fit within the Limit. Messages that hold each other can multiply.
const maxSections = 1024

// An Assembler follows user data through a graph's configs, whose values may
// have holes. It is not safe for concurrent use.
type Assembler struct {
	Graph *ir.Graph

	calls    map[*ir.File]map[ir.Span]*ir.Expr
	sections map[*ir.Node][]Section
	sketches map[*ir.Node]string
}

// A Section is a text that the guest gets: all of the user data, or one part of it.
type Section struct {
	// Holder is the server, or the OS::Heat::MultipartMime whose parts list the section at Index.
	Holder *ir.Node
	Index  int
	// Given is what the holder says: the text itself, or what leads to Config.
	Given  ir.Value
	Config *ir.Node
	// Content is the text, or the map of an OS::Heat::CloudConfig. It is unknown for another kind of config.
	Content ir.Value
	// Subtype is unknown or a string, and empty if the guest is left to tell the type.
	Subtype  ir.Value
	FileName ir.Value
	// Spliced is set if Heat takes the content for a multipart message, and keeps only its parts.
	Spliced bool
	// Repacks is set if Heat has taken the section out of one message, to put it into another.
	Repacks bool
}

// Sections returns a server's user_data_format, and its user data without the parts that the format adds.
func (a *Assembler) Sections(server *ir.Node) (format ir.Value, sections []Section) {
	format = formatOf(server.Properties)
	s := Section{Holder: server, Given: server.Properties.Get(Property(server.Properties))}
	switch s.Content = s.Given; {
	case s.Given.IsNull() || format.IsHole():
		return format, nil
	case format.Text() == CFNTools && s.Given.Kind() == ir.ReferenceKind: // the id is not looked up
		return format, []Section{s}
	}
	if s = a.resolved(s); format.Text() == CFNTools || !s.IsMultipart() {
		return format, []Section{s}
	}
	if sections = a.Parts(s.Config); format.Text() == SoftwareConfig {
		sections = repacked(sections)
	}
	return format, sections
}

// Parts returns those of an OS::Heat::MultipartMime. A list that is not known counts as one unknown part.
func (a *Assembler) Parts(message *ir.Node) (sections []Section) {
	if known, met := a.sections[message]; met {
		return known
	}
	collect.Put(&a.sections, message, nil) // a cycle is another's to report
	list := message.Properties.Get("parts")
	if list.IsHole() {
		sections = []Section{{Holder: message, Given: list, Content: list, Subtype: list}}
	}
	for i, item := range list.Items() {
		s := a.resolved(Section{
			Holder: message, Index: i, Given: item.Get("config"), Content: item.Get("config"),
			Subtype: ir.String(subtypeOf(item)).SecretIf(item.Get("subtype").IsSecret() || item.Get("filename").IsSecret()), FileName: item.Get("filename"), Spliced: isSpliced(item),
		})
		switch subtype := item.Get("subtype"); {
		case item.Get("type").IsHole():
			s.Content, s.Config = item.Get("type"), nil
		case subtype.IsHole() || !subtype.Truthy() && s.FileName.IsHole():
			s.Subtype = ir.Unknown(ir.StringType.Plain())
		}
		if s.Spliced && s.IsMultipart() {
			sections = append(sections, repacked(a.Parts(s.Config))...)
		} else {
			sections = append(sections, s)
		}
		if len(sections) > maxSections {
			sections = sections[:maxSections]
			break
		}
	}
	a.sections[message] = sections
	return sections
}

// IsMultipart reports whether the section is an OS::Heat::MultipartMime.
func (s Section) IsMultipart() bool { return s.Config != nil && s.Config.Type == heat.MultipartMime }

func repacked(sections []Section) []Section {
	sections = slices.Clone(sections)
	for i := range sections {
		sections[i].Repacks = true
	}
	return sections
}

func (a *Assembler) resolved(s Section) Section {
	switch s.Config = a.config(s.Given); {
	case s.Config == nil:
	case s.Config.Type == heat.CloudConfig:
		s.Content = s.Config.Properties.Get("cloud_config")
	case s.Config.Type == heat.SoftwareConfig:
		s.Content = s.Config.Properties.Get("config")
	}
	return s
}

// config returns the config that v is the id or the text of, or nil.
func (a *Assembler) config(v ir.Value) *ir.Node {
	if !v.IsHole() || len(v.Sources()) != 1 {
		return nil
	}
	source := v.Sources()[0]
	n := a.Graph.Node(source.Node)
	if n == nil || n.Exists == ir.No || n.Resource.ExternalID != nil ||
		!slices.Contains([]string{heat.SoftwareConfig, heat.CloudConfig, heat.MultipartMime}, n.Type) {
		return nil
	}
	if v.Kind() == ir.ReferenceKind {
		return n
	}
	if _, isRead := a.Term(v.Origin()).(*ir.AttributeRef); isRead && source.Name == "config" {
		return n // and has been through no other function
	}
	return nil
}

// Term returns that of the call at a place in a template, or nil.
func (a *Assembler) Term(at ir.Span) ir.Term {
	if !at.IsValid() {
		return nil
	}
	calls := collect.Cached(&a.calls, at.File, func() (calls map[ir.Span]*ir.Expr) {
		if m := a.Graph.Program.Modules[at.File.Name()]; m != nil {
			for _, e := range m.Calls {
				collect.Put(&calls, e.Span, e)
			}
		}
		return calls
	})
	if e := calls[at]; e != nil {
		return e.Term
	}
	return nil
}
