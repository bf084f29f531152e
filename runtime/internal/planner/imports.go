package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// An Importer reads the objects that imports name.
type Importer interface {
	// Import returns a record that is in no state yet, with the properties that the cloud has. One that
	// cannot be read is the node's, even if that is unknown. With a fault, nothing could be read.
	Import(n *ir.Node, entry runtime.Import) (record *state.Record, fault *ir.Diagnostic)
}

// Unimportable is the finding that bars an import.
func Unimportable(entry runtime.Import, format string, args ...any) ir.Diagnostic {
	return ir.Errorf(RuleImport, entry.Span, "cannot import %q as %q: %s", entry.ID, entry.Address, fmt.Sprintf(format, args...))
}

// imports has a request's entries by address.
type imports struct {
	due    map[ir.Address]runtime.Import
	spent  map[ir.Address]string // ids
	faults []ir.Diagnostic
}

// sortImports tells the entries that have happened: those that the stack remembers, and those whose objects it has.
func (r *Request) sortImports() (all imports) {
	if len(r.Imports) == 0 {
		return all
	}
	all.due, all.spent = map[ir.Address]runtime.Import{}, map[ir.Address]string{}
	had := map[runtime.Import]bool{}
	for _, record := range r.Have.All() {
		if record.Life.Made() && !record.External {
			had[runtime.Import{Address: record.Address, ID: record.ID}] = true
			had[runtime.Import{Address: record.Address, ID: record.Imported}] = true
			had[runtime.Import{Address: record.FirstAddress(), ID: record.Imported}] = true
		}
	}
	for _, entry := range r.Imports {
		switch other, twice := all.due[entry.Address]; {
		case entry.ID == "":
			all.faults = append(all.faults, Unimportable(entry, "the id is empty").Helpf("give the object's id"))
		case r.done().Imports[entry.Address] == entry.ID || had[runtime.Import{Address: entry.Address, ID: entry.ID}]:
			all.spent[entry.Address] = entry.ID
		case twice && other.ID != entry.ID:
			all.faults = append(all.faults, Unimportable(entry, "%q is to be imported there too", other.ID).Helpf("take one of the two imports out"))
		default:
			all.due[entry.Address] = entry
		}
	}
	return all
}

// takeIn decides on a node that an import is due for, or returns nil.
func (p *Planner) takeIn(n *ir.Node, all records) *Step {
	entry, due := p.imports.due[n.Address]
	if !due || p.Importer == nil || p.obstacle(n, all) != nil {
		return nil
	}
	s := newStep(n, runtime.Keep)
	s.Imported = entry.ID
	var fault *ir.Diagnostic
	if s.Have, fault = p.Importer.Import(n, entry); fault != nil {
		s.Faults, s.unread = []ir.Diagnostic{*fault}, true
		return s
	}
	p.compare(s, s.Have)
	// What would replace it as an edit, and can be undone as drift, is taken for drift.
	if record, restored := *s.Have, restorable(s); len(restored) > 0 {
		s.observed, s.Faults, s.Have = record.Properties.Value, nil, &record
		for _, name := range restored {
			record.Properties = state.Of(record.Properties.With(name, n.Properties.Get(name)))
		}
		p.compare(s, s.Have)
	}
	if s.mismatches = mismatchesOf(s); len(s.mismatches) > 0 {
		s.Action, s.Erases, s.Because = runtime.Update, false, collect.Union(s.Diff.Changed, s.mismatches)
		s.Faults = []ir.Diagnostic{mismatch(entry, s, nil)}
	}
	return s
}

// obstacle says why an address cannot take the object of its import, if it cannot.
func (p *Planner) obstacle(n *ir.Node, all records) *ir.Diagnostic {
	entry := p.imports.due[n.Address]
	switch holder := all.holder; {
	case !n.ExternalID.IsNull():
		return new(Unimportable(entry, "it has an external_id, so it is only read").Helpf("take the external_id out, and give its properties"))
	case types.Of(n.Type).Temporary:
		return new(Unimportable(entry, "a temporary server is deleted when the apply ends").Helpf("take the import out"))
	case holder != nil && !holder.External && p.hasWhole(p.Have, holder):
		return new(Unimportable(entry, "the stack has a %q already", n.Address).Helpf("move that one away, or take it out in an apply of its own first"))
	}
	return nil
}

func restorable(s *Step) []string {
	return slices.DeleteFunc(mismatchesOf(s), func(name string) bool { return !types.Of(s.Type).Restores[name] })
}

// mismatchesOf returns the properties that cannot be brought to the template's values in place, with nothing erased.
func mismatchesOf(s *Step) []string {
	d := *s.Diff
	effect := effectOf(types.Of(s.Type), trait.Change{Before: d.Before, After: s.Node.Properties, Changed: d.Changed})
	return collect.Union(d.Replace, slices.DeleteFunc(slices.Clone(d.Changed), func(name string) bool {
		field, refused := s.Node.Schema.Field(name), func(r trait.Refusal) bool { return r.Property == name }
		return !slices.Contains(effect.Erases, name) && !slices.ContainsFunc(effect.Refusals, refused) && (field == nil || !field.Immutable)
	}))
}

// mismatch refuses such properties, with their values as far as the differences have them.
func mismatch(entry runtime.Import, s *Step, differences []runtime.Difference) ir.Diagnostic {
	var facts []string
	for _, name := range s.mismatches {
		own := slices.DeleteFunc(slices.Clone(differences), func(d runtime.Difference) bool { return len(d.Path) == 0 || d.Path[0].Text() != name })
		for _, d := range own {
			facts = append(facts, fmt.Sprintf("%s is %s in the cloud and %s in the template", d.Place(), sideText(d.Before), sideText(d.New())))
		}
		if len(own) == 0 {
			facts = append(facts, name+" asks for a new one")
		}
	}
	d := Unimportable(entry, "%s", strings.Join(facts, "; "))
	if place := s.Node.Place(s.mismatches[0]); entry.Span.IsValid() {
		d = d.Also(place, "the template has it here")
	} else {
		d.Span = place
	}
	d.Effect = "no update in place can change that, and an import never replaces or rebuilds its object"
	return d.Helpf("give the template the cloud's value; if that is another object, import that one too")
}

func sideText(v *ir.Value) string {
	if v == nil {
		return "not set"
	}
	return v.String()
}

// checkImports refuses the entries that no step has taken in, and tells the values of those that do not fit.
func (f *forecast) checkImports() {
	f.faults = append(f.faults, f.imports.faults...)
	outline := newOutline(f.Request)
	for address, entry := range f.imports.due {
		switch s := f.Step(address); {
		case s == nil && entry.Span.IsValid() && outline.leavesOut(address):
		case s == nil:
			d := Unimportable(entry, "the template makes no %q", address).Helpf("describe the object in the template first, and give its address there")
			f.refuse(suggest(f.faults, d, address, outline.addresses))
		case f.Importer == nil:
			f.refuse(Unimportable(entry, "Heat cannot take an object that exists into a stack").
				Helpf("refer to it with external_id; or take the stack over with --backend openstack --from-heat, and import it there"))
		case s.Node.Child != nil:
			f.refuse(Unimportable(entry, "%q is a nested stack, and no object of the cloud", address).Helpf("import each resource in it by its own address"))
		case s.Have == nil || s.Have.Imported != entry.ID:
			f.refuse(*cmp.Or(f.obstacle(s.Node, f.recordsAt(f.marks[address.Parent()], address)), new(Unimportable(entry, "its address is taken"))))
		}
	}
	for _, e := range f.entries {
		if s := f.Step(e.Address); e.Imported != "" && s != nil && len(s.mismatches) > 0 {
			f.refuse(mismatch(f.imports.due[e.Address], s, e.Diff))
		}
	}
}

// ObjectKey tells the object of a record apart from all others that have been made.
func ObjectKey(record *state.Record) string {
	id := record.ID
	if identity := types.Of(record.Type).Identity; identity != nil {
		return identity.Kind + "\n" + record.User + "\n" + id
	}
	return strings.ToLower(id)
}
