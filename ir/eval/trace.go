package eval

// A trace is what one piece of a stack's work has read and done, besides what its text shows. Such a
// piece links a node, computes a node, or evaluates an output or a condition. One that meets a
// fault, or reads what a trace cannot hold, has none. All methods accept nil.
type trace struct {
	nodes      []sighting
	conditions []decisionKey
	notes      []note // its warnings and the files that it has read
	cost       budget // without that of the conditions, which their first reader pays
	isSpoilt   bool
}

// A sighting is a node as far as it had come when it was read.
type sighting struct {
	name               string
	resolved, hasChild bool
}

func (n *node) sighting() sighting { return sighting{n.name(), n.resolved, n.child != nil} }

// traced does a piece of work, and returns its trace if a later check can use that.
func (r *run) traced(work func()) *trace {
	if r.options.Memory == nil {
		work()
		return nil
	}
	outer, before, t := r.trace, r.budget, &trace{}
	r.trace = t
	work()
	r.trace = outer
	whole := r.budget.since(before)
	if t.cost.spend(whole); outer != nil {
		outer.cost = outer.cost.since(whole)
	}
	if t.isSpoilt {
		return nil
	}
	return t
}

func (t *trace) spoil() {
	if t != nil {
		t.isSpoilt = true
	}
}

func (t *trace) addNode(n *node) {
	if t != nil {
		t.nodes = addUnlessLast(t.nodes, n.sighting())
	}
}

func (t *trace) addCondition(key decisionKey, d *decision) {
	if d.trace == nil || len(d.trace.notes) > 0 {
		t.spoil()
	} else if t != nil {
		t.conditions = addUnlessLast(t.conditions, key)
	}
}

func (t *trace) addNote(n note) {
	if t == nil {
		return
	}
	switch n.(type) {
	case *found, readFile:
		t.notes = append(t.notes, n)
	default:
		t.spoil()
	}
}

func addUnlessLast[T comparable](list []T, item T) []T {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}
