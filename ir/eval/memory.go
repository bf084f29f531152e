package eval

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A Memory keeps the last complete [Instantiate] of a stack whose templates are being edited. The
// next takes from it each nested stack, resource and output that the edits cannot have changed, and gives
// exactly what it would without. The zero Memory is empty. It serves one Instantiate at a time.
type Memory struct {
	last  *run
	mover ir.Mover // empty between two runs
}

// Saved is the work that an Instantiate did not have to do.
type Saved struct {
	Stacks int // the nested stacks that it has copied
	Pieces int // in the others, how often it has not linked a node, computed a node, or evaluated a condition or an output
}

// Saved returns that of the last complete Instantiate.
func (m *Memory) Saved() (saved Saved) {
	if m.last != nil {
		saved.add(m.last.top)
	}
	return saved
}

func (saved *Saved) add(s *Stack) {
	if saved.Pieces += s.resumed; s.isCopy {
		saved.Stacks++
	}
	for _, n := range s.order {
		if n.child != nil {
			saved.add(n.child)
		}
	}
}

func (m *Memory) keep(r *run) {
	if m != nil && !r.budget.spent && !r.oneLane {
		r.since, r.caches, m.last = nil, caches{}, r
	}
}

// changes is how a program differs from that of an earlier run, if that is only in the text of some files.
type changes struct {
	earlier    *run
	edits      map[*ir.File]*inspect.Edit // by the old text
	last       *inspect.Edit              // of those; there is seldom more than one
	parameters map[*ir.Parameter]*ir.Parameter
}

// changesTo returns nil if nothing that is kept can be used.
func (m *Memory) changesTo(now *given) *changes {
	if m == nil || m.last == nil || !isSameSetting(m.last.given, now) {
		return nil
	}
	c := &changes{earlier: m.last, edits: map[*ir.File]*inspect.Edit{}, parameters: map[*ir.Parameter]*ir.Parameter{}}
	for name, old := range m.last.program.Modules {
		switch current := now.program.Modules[name]; {
		case current == old:
			if info := m.last.modules[old]; info != nil {
				now.modules[old] = info
			}
		case current == nil || !maps.Equal(old.Links, current.Links):
			return nil
		case current.File != old.File:
			c.last = new(inspect.EditBetween(old.File, current.File))
			c.edits[old.File] = c.last
			declared := ir.ByName(current.Parameters)
			for _, p := range old.Parameters {
				c.parameters[p] = declared[p.Name]
			}
		}
	}
	if !slices.EqualFunc(m.last.program.Secrets.Places, now.program.Secrets.Places, c.isMoved) {
		return nil
	}
	return c
}

// isSameSetting compares all that any stack may depend on without a note.
func isSameSetting(old, now *given) bool {
	a, b, o, p := &old.program.Environment, &now.program.Environment, &old.options, &now.options
	var unmoved ir.Mover
	unmoved.Reset(&changes{})
	isSameBinding := func(a, b *ir.Binding) bool {
		return a.Name == b.Name && a.Pending == b.Pending && old.secret[a] == now.secret[b] && unmoved.Matches(a.Value, b.Value)
	}
	return o.Target == p.Target && o.ProjectID == p.ProjectID && o.Region == p.Region && o.RequireValues == p.RequireValues && o.Steady == p.Steady &&
		o.StackName == p.StackName && o.StackID == p.StackID &&
		old.program.Root.File.Name() == now.program.Root.File.Name() && len(old.program.Modules) == len(now.program.Modules) &&
		maps.EqualFunc(old.program.Data, now.program.Data, func(string, string) bool { return true }) &&
		maps.Equal(old.program.Secrets.Files, now.program.Secrets.Files) && old.program.Secrets.InTexts == now.program.Secrets.InTexts &&
		a.Partial == b.Partial && slices.Equal(a.Registry.Mappings, b.Registry.Mappings) && slices.Equal(a.Registry.Resources, b.Registry.Resources) &&
		slices.EqualFunc(a.Defaults, b.Defaults, isSameBinding)
}

// Files is part of [ir.Edits].
func (c *changes) Files() []*ir.File { return slices.Collect(maps.Keys(c.edits)) }

// Span is part of [ir.Edits].
func (c *changes) Span(span ir.Span) (_ ir.Span, isUntouched bool) {
	edit := c.last
	if len(c.edits) > 1 {
		edit = c.edits[span.File]
	}
	if edit == nil || edit.From != span.File {
		return span, true
	}
	return edit.Move(span)
}

// isMoved reports whether a place that no edit has touched is now the other.
func (c *changes) isMoved(old, now ir.Span) bool {
	moved, isUntouched := c.Span(old)
	return isUntouched && moved == now
}

// Parameter is part of [ir.Edits].
func (c *changes) Parameter(p *ir.Parameter) *ir.Parameter {
	if p == nil {
		return nil
	}
	if current, isEdited := c.parameters[p]; isEdited {
		return current
	}
	return p
}

// counterpart returns the stack that the earlier run made in the same place and in the same way as s, or nil.
func (s *Stack) counterpart(parent *node) *Stack {
	if parent.stack.earlier == nil || parent.template != nil {
		return nil
	}
	old := parent.stack.earlier.named(parent.name())
	if old == nil || old.child == nil || old.template != nil || old.via() != parent.via() || (old.Provider == nil) != (parent.Provider == nil) ||
		old.Provider != nil && old.Provider.File.Name() != parent.Provider.File.Name() {
		return nil
	}
	return old.child
}

// reuse makes a provider template's stack, which has its parameters, a copy of its counterpart if that must come to the same.
func (s *Stack) reuse() bool {
	r, old, parent := s.run, s.earlier, s.record.Parent
	if old == nil || parent.Provider == nil || old.record.Module != s.record.Module || s.inLibrary() ||
		old.first != s.first || old.run.isLane != r.isLane || !r.budget.allows(old.cost) {
		return false
	}
	if !s.wouldLearn(old.notes, map[*ir.Module]bool{}) || !s.hasSameFacade() || !r.mover.Matches(old.record.Parameters, s.record.Parameters) {
		return false
	}
	(&copier{run: r}).copyInto(s, old, true)
	r.budget.spend(old.cost)
	r.replay(completed{s})
	return true
}

// hasSameFacade compares what the stack and its counterpart have from their parents, besides the parameters.
func (s *Stack) hasSameFacade() bool {
	a, b, m := s.earlier.record.Parent, s.record.Parent, s.run.mover
	return b == nil || a.Exists == b.Exists && a.DeletionPolicy == b.DeletionPolicy && m.Matches(a.Metadata, b.Metadata) && m.Matches(a.UpdatePolicy, b.UpdatePolicy)
}

// wouldLearn reports whether the stack would get the answers that are in these notes. inside has the modules that they have entered so far.
func (s *Stack) wouldLearn(notes []note, inside map[*ir.Module]bool) bool {
	r := s.run
	return !slices.ContainsFunc(notes, func(n note) bool {
		switch n := n.(type) {
		case entered:
			inside[n.module] = true
		case completed:
			return !s.wouldLearn(n.stack.notes, inside)
		case readFile:
			return r.program.Data[n.key] != r.since.earlier.program.Data[n.key]
		case consulted:
			return r.program.Modules[n.module.File.Name()] != n.module
		case asked:
			return n.reached != (inside[n.module] || r.reached.get(n.module))
		case cleared:
			return len(r.suspects.own)+len(r.suspects.under) > 0
		case lookedAt:
			return !s.address().Contains(n.address.Parent())
		}
		return false
	})
}
