package project

import "github.com/hotc-project/hotc/ir/check"

// Alone returns the unit of a template or an environment by itself, even if a
// stack reaches it, and nil for any other file. It is quick to check, so an
// editor can show its findings while the stacks are still being checked.
func (p *Project) Alone(name string) *check.Unit {
	switch p.kindOfNamed(name, false) {
	case Template:
		return p.templateAlone(name)
	case Environment:
		return p.environmentAlone(name)
	}
	return nil
}
