package eval

import (
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

// mode says what an expression is evaluated with.
type mode uint8

const (
	actual       mode = iota // the values at hand
	placeholders             // the same parameters, before any resource of the stack exists
	noValues                 // no value at all, so that a fault holds whatever the values are
)

// A frame is the context of an expression. It is passed by value, so a change
// holds for the subexpression alone.
type frame struct {
	stack       *Stack
	unit        *unit
	mode        mode
	reach       function.Stage
	inCondition bool
	offline     bool      // the view is not asked
	prefer      ir.Truth  // with noValues, the branch that an if gives; Maybe for neither
	guard       *ir.Guard // when the expression is used, given the values
	always      *ir.Guard // the same for any values of the parameters
}

// A unit is a resource, an output or a named condition under evaluation. Whether
// Heat ever evaluates an output or a condition is known only when something
// reads it, so a unit keeps what it needs to be judged then.
type unit struct {
	owner     ir.Address
	quiet     bool            // keep faults without reporting them
	faults    []ir.Diagnostic // as they would be if the unit were evaluated
	reads     []*unit
	edges     []ir.Edge
	omissions []ir.Omission
	missed    miss // the last path that has found no key in a map
	sawIf     bool
	sawNode   bool // it reads a resource, so its value depends on the mode
	settled   bool // its faults have been reported in full
}

// faultless stands for a sound unit of an earlier run, which could hold on to an earlier text.
var faultless = &unit{}

// isSound reports whether the unit has nothing to report, whoever reads it.
func (u *unit) isSound() bool { return len(u.faults) == 0 && len(u.reads) == 0 }

func (s *Stack) frame(owner ir.Address, m mode, r function.Stage) frame {
	u := s.run.released
	if s.run.released = nil; u == nil {
		u = &unit{}
	}
	*u = unit{owner: owner}
	return frame{stack: s, unit: u, mode: m, reach: r, prefer: ir.Maybe}
}

// release passes the unit of a frame that nothing holds any more on to the next frame.
func (s *Stack) release(f frame) { s.run.released = f.unit }

// certain reports whether the expression is used for sure, if Heat reaches it.
func (f frame) certain() bool { return f.guard == nil && f.stack.record.Exists() == ir.Yes }

// fail reports a fault that Heat meets at the given step, and returns poison.
func (f frame) fail(step function.Stage, d ir.Diagnostic) ir.Value {
	if d = f.stack.forUser(d); !f.certain() || f.reach == function.Ignored {
		d = d.AtMost(ir.Warning)
	}
	f.unit.faults = append(f.unit.faults, d)
	if step > f.reach {
		d = d.AtMost(ir.Warning)
	}
	if !f.unit.quiet {
		f.stack.run.trace.spoil()
		f.stack.run.add(d, f.unit.owner)
	}
	return ir.Poison()
}

// warn reports something that Heat lets pass.
func (f frame) warn(d ir.Diagnostic) {
	if !f.unit.quiet && f.stack.run.building() {
		f.stack.run.add(f.stack.forUser(d).AtMost(ir.Warning), f.unit.owner)
	}
}

// read notes that the expression needs another unit's value.
func (f frame) read(other *unit) {
	if other.isSound() {
		return
	}
	switch f.stack.run.trace.spoil(); {
	case !f.certain() || f.reach == function.Ignored:
	case f.reach == function.Evaluated:
		f.stack.run.settle(other)
	default:
		f.unit.reads = append(f.unit.reads, other)
	}
}

// settle reports a unit's faults in full, now that Heat is sure to evaluate it.
func (r *run) settle(u *unit) {
	if u.settled {
		return
	}
	u.settled = true
	for _, d := range u.faults {
		r.add(d, u.owner)
	}
	for _, other := range u.reads {
		r.settle(other)
	}
}

// unused returns the frame for code that is not used with these values.
func (f frame) unused() frame {
	f.mode, f.reach, f.unit = noValues, function.Ignored, &unit{owner: f.unit.owner}
	return f
}

// checksUnused reports whether unused code is looked at here. That does not
// depend on values, so once for each template is enough. What the library
// does not use is no concern of the user's.
func (f frame) checksUnused() bool {
	return f.stack.first && !f.unit.quiet && f.stack.run.building() && !f.stack.inLibrary()
}

// view returns what answers for resources, or nil if they are unknown.
func (f frame) view() View {
	if f.offline {
		return nil
	}
	return f.stack.run.view
}
