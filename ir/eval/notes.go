package eval

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A nested stack works on its parameters and on its own nodes. Whatever else it does to the
// run, or learns from it, it writes down as a note. So a check can complete the stack on
// another core, or take it from the check before, and then replay its notes in their turn.
type note interface{ isNote() }

// What a stack does.
type (
	// found is a diagnostic.
	found struct {
		ir.Diagnostic
		owner ir.Address
	}
	// suspected is a map that was meant as a call.
	suspected struct {
		ir.Diagnostic
		at ir.Span
	}
	// readFile is a get_file.
	readFile struct {
		at  ir.Span
		key string
	}
	// entered is the first stack of a module.
	entered struct{ module *ir.Module }
	// completed stands for the notes of a stack inside this one.
	completed struct{ stack *Stack }
)

// What it learns. These matter only to a later check.
type (
	// consulted is a module that it has looked up.
	consulted struct{ module *ir.Module }
	// asked is whether a module had been entered.
	asked struct {
		module  *ir.Module
		reached bool
	}
	// cleared is a faulty map that nothing has suspected.
	cleared struct{}
	// lookedAt is a node that it has found by its address. "" stands for anything in the run.
	lookedAt struct{ address ir.Address }
)

func (*found) isNote()     {}
func (*suspected) isNote() {}
func (readFile) isNote()   {}
func (entered) isNote()    {}
func (completed) isNote()  {}
func (consulted) isNote()  {}
func (asked) isNote()      {}
func (cleared) isNote()    {}
func (lookedAt) isNote()   {}

func (r *run) do(n note) {
	r.write(n)
	r.replay(n)
}

func (r *run) learn(n note) {
	if r.options.Memory != nil {
		r.write(n)
	}
}

func (r *run) write(n note) {
	if r.trace.addNote(n); r.writer != nil {
		r.writer.notes = append(r.writer.notes, n)
	}
}

func (r *run) replay(n note) {
	switch n := n.(type) {
	case *found:
		if !r.isLane {
			r.findings.add(n.Diagnostic, n.owner)
		}
	case *suspected:
		r.suspects.put(n.at, n)
	case readFile:
		r.files.put(n.at, n.key)
	case entered:
		r.reached.put(n.module, true)
	case completed:
		for _, inner := range n.stack.notes {
			r.replay(inner)
		}
	}
}

func (r *run) add(d ir.Diagnostic, owner ir.Address) { r.do(&found{d, owner}) }

// lookup returns the program's module of a file, or nil.
func (r *run) lookup(file string) *ir.Module {
	m := r.program.Modules[file]
	if m != nil {
		r.learn(consulted{m})
	}
	return m
}

// isReached reports whether some stack has been made of a module.
func (r *run) isReached(m *ir.Module) bool {
	reached := r.reached.get(m)
	r.learn(asked{m, reached})
	return reached
}

// A layer is a map. That of a lane lies over that of its run, which nothing changes meanwhile.
type layer[K, V comparable] struct{ own, under map[K]V }

func (l *layer[K, V]) put(key K, value V) { collect.Put(&l.own, key, value) }

func (l *layer[K, V]) get(key K) V { return cmp.Or(l.own[key], l.under[key]) }

func (l *layer[K, V]) over() layer[K, V] { return layer[K, V]{under: l.own} }
