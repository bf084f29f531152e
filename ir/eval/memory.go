package eval

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A Memory keeps the last complete [Instantiate] of a stack whose templates are being edited. The
// next takes from it each nested stack that the edits cannot have changed, and gives exactly
// what it would without. The zero Memory is empty. It serves one Instantiate at a time.
type Memory struct {
	last   *run
	reused int
}

// Reused returns how many nested stacks the last Instantiate did not have to evaluate.
func (m *Memory) Reused() int { return m.reused }

func (m *Memory) keep(r *run) {
	if m != nil && !r.budget.spent && !r.oneLane {
		r.since, r.caches = nil, caches{}
		m.last, m.reused = r, r.top.countReused()
	}
}

func (s *Stack) countReused() (count int) {
	for _, n := range s.order {
		if n.child != nil {
			count += n.child.countReused()
		}
	}
	if s.isCopy {
		count++
	}
	return count
}

// changes is how a program differs from that of an earlier run, if that is only in the text of some files.
type changes struct {
	earlier    *run
	edits      map[*ir.File]inspect.Edit // by the old text
	parameters map[*ir.Parameter]*ir.Parameter
}

// changesTo returns nil if nothing that is kept can be used.
func (m *Memory) changesTo(now *given) *changes {
	if m == nil || m.last == nil || !isSameSetting(m.last.given, now) {
		return nil
	}
	c := &changes{earlier: m.last, edits: map[*ir.File]inspect.Edit{}, parameters: map[*ir.Parameter]*ir.Parameter{}}
	for name, old := range m.last.program.Modules {
		switch current := now.program.Modules[name]; {
		case current == old:
			if info := m.last.modules[old]; info != nil {
				now.modules[old] = info
			}
		case current == nil || !maps.Equal(old.Links, current.Links):
			return nil
		case current.File != old.File:
			c.edits[old.File] = inspect.EditBetween(old.File, current.File)
			declared := ir.ByName(current.Parameters)
			for _, p := range old.Parameters {
				c.parameters[p] = declared[p.Name]
			}
		}
	}
	return c
}

// isSameSetting compares all that any stack may depend on without a note.
func isSameSetting(old, now *given) bool {
	a, b, o, p := &old.program.Environment, &now.program.Environment, &old.options, &now.options
	unmoved := (&changes{}).mover(nil)
	isSameBinding := func(a, b *ir.Binding) bool {
		return a.Name == b.Name && a.Pending == b.Pending && old.secret[a] == now.secret[b] && unmoved.Matches(a.Value, b.Value)
	}
	return o.Target == p.Target && o.ProjectID == p.ProjectID && o.Region == p.Region && o.RequireValues == p.RequireValues && o.Steady == p.Steady &&
		old.program.Root.File.Name() == now.program.Root.File.Name() && len(old.program.Modules) == len(now.program.Modules) &&
		maps.EqualFunc(old.program.Data, now.program.Data, func(string, string) bool { return true }) &&
		maps.Equal(old.program.Secrets.Files, now.program.Secrets.Files) && old.program.Secrets.InTexts == now.program.Secrets.InTexts &&
		a.Partial == b.Partial && slices.Equal(a.Registry.Mappings, b.Registry.Mappings) && slices.Equal(a.Registry.Resources, b.Registry.Resources) &&
		slices.EqualFunc(a.Defaults, b.Defaults, isSameBinding)
}

// mover sets hasMoved once it meets a place in an edited file.
func (c *changes) mover(hasMoved *bool) *ir.Mover {
	var last inspect.Edit // there is seldom more than one
	for _, last = range c.edits {
		break
	}
	return &ir.Mover{
		Span: func(span ir.Span) (ir.Span, bool) {
			if span.File != last.From && len(c.edits) > 1 && c.edits[span.File].From != nil {
				last = c.edits[span.File]
			}
			if span.File != last.From || span.File == nil {
				return span, true
			}
			*hasMoved = true
			return last.Move(span)
		},
		Parameter: func(p *ir.Parameter) *ir.Parameter {
			if p == nil {
				return nil
			}
			if current, isEdited := c.parameters[p]; isEdited {
				return current
			}
			return p
		},
	}
}

// counterpart returns the stack that the earlier run made in the same place and in the same way as s, or nil.
func (s *Stack) counterpart(parent *node) *Stack {
	if parent.stack.earlier == nil || parent.template != nil {
		return nil
	}
	old := parent.stack.earlier.nodes[parent.name()]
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
		old.first != s.first || old.run.isLane != r.isLane || old.record.Exists() != parent.Exists || !r.budget.allows(old.cost) {
		return false
	}
	if !s.wouldLearn(old.notes, map[*ir.Module]bool{}) {
		return false
	}
	if r.mover == nil {
		r.mover = r.since.mover(&r.hasMoved)
	}
	before := old.record.Parent
	if before.DeletionPolicy != parent.DeletionPolicy || !r.mover.Matches(before.Metadata, parent.Metadata) ||
		!r.mover.Matches(before.UpdatePolicy, parent.UpdatePolicy) || !r.mover.Matches(old.record.Parameters, s.record.Parameters) {
		return false
	}
	(&copier{run: r}).copyInto(s, old, r.hasMoved)
	r.budget.spend(old.cost)
	r.replay(completed{s})
	return true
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
