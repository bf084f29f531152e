package inspect

import "github.com/hotc-project/hotc/ir"

// A Written is something that follows from the text of one template. An editor checks the
// same modules again and again, so it is kept with each. Declare it as a package variable.
type Written[T any] struct{ Compute func(*ir.Module) T }

// Of returns what must not be changed.
func (w *Written[T]) Of(m *ir.Module) T {
	if m.Memo == nil {
		return w.Compute(m)
	}
	kept, isKept := m.Memo.Load(w)
	if !isKept {
		kept, _ = m.Memo.LoadOrStore(w, w.Compute(m))
	}
	return kept.(T)
}

var ahead []func(*ir.Module)

// Ahead marks a fact that is costly, and that a check wants of each template in use. It is meant for a package variable.
func Ahead[T any](w *Written[T]) *Written[T] {
	ahead = append(ahead, func(m *ir.Module) { w.Of(m) })
	return w
}

// ComputeAhead works out all that was given to Ahead, for a caller with a core to spare.
func ComputeAhead(m *ir.Module) {
	if m.Memo == nil || m.Broken {
		return
	}
	for _, compute := range ahead {
		compute(m)
	}
}
