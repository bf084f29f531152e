package query

import (
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/hotc-project/hotc/internal/collect"
)

// indexedSize is the length from which a list is worth an index.
const indexedSize = 16

// A join is a loop on which an item has an effect only if it agrees in some terms with what is outside
// the loop. In resources.exists(r, r.name == resource.name && x), an item of another name changes
// nothing, even where x fails or is unknown. So the loop is given only the items that may agree.
type join struct {
	variable string
	test     cel.Program
	idle     types.Bool // what the test gives for an item with no effect
	terms    []term
	complete bool // the terms are all of the test
}

// A term is an equality that an item must have.
type term struct {
	item  cel.Program // reads only the item
	other cel.Program // does not read it; nil where the first must give want
	want  types.Bool
}

func (p *planner) addJoin(loop ast.ComprehensionExpr) (err error) {
	list, test, idle := loop.IterRange(), testOf(loop), types.Bool(false)
	if loop.LoopStep().AsCall().FunctionName() == operators.LogicalAnd {
		idle = true
	}
	isShared := p.inputs[list.ID()].scans && (list.Kind() == ast.IdentKind || list.Kind() == ast.ComprehensionKind)
	if test == nil || !isShared {
		return nil
	}
	program := func(e ast.Expr) cel.Program {
		made, fault := p.program(e)
		if fault != nil {
			err = fault
		}
		return made
	}
	j := &join{variable: loop.IterVar(), idle: idle, complete: true}
	eachTerm(test, !idle, func(e ast.Expr, want types.Bool) {
		switch item, other := p.sides(e, want, j.variable); {
		case p.inputs[e.ID()].hasOnly(j.variable):
			j.terms = append(j.terms, term{item: program(e), want: want})
		case item != nil:
			j.terms = append(j.terms, term{item: program(item), other: program(other)})
		default:
			j.complete = false
		}
	})
	if j.terms != nil && !p.inputs[test.ID()].hasOnly(j.variable) { // else it goes through the list only once
		j.test, p.joins[list.ID()] = program(test), j
	}
	return err
}

// testOf returns what all, exists, exists_one or filter asks of each item, or nil for another loop.
func testOf(loop ast.ComprehensionExpr) ast.Expr {
	switch step := loop.LoopStep().AsCall(); step.FunctionName() {
	case operators.LogicalAnd, operators.LogicalOr:
		return step.Args()[1]
	case operators.Conditional:
		return step.Args()[0]
	}
	return nil
}

// eachTerm visits the parts that must each give a value for the whole to give want.
func eachTerm(e ast.Expr, want types.Bool, visit func(ast.Expr, types.Bool)) {
	switch function, operands := operandsOf(e); {
	case function == operators.LogicalNot:
		eachTerm(operands[0], !want, visit)
	case function == operators.LogicalAnd && bool(want), function == operators.LogicalOr && !bool(want):
		for _, operand := range operands {
			eachTerm(operand, want, visit)
		}
	default:
		visit(e, want)
	}
}

// sides returns those of an equality between the item and something else, or nils.
func (p *planner) sides(e ast.Expr, want types.Bool, variable string) (item, other ast.Expr) {
	if function, operands := operandsOf(e); function == operators.Equals && bool(want) || function == operators.NotEquals && !bool(want) {
		for i, side := range operands {
			if p.inputs[side.ID()].hasOnly(variable) && !p.inputs[operands[1-i].ID()].has(variable) {
				return side, operands[1-i]
			}
		}
	}
	return nil, nil
}

// narrowed is the step that gives a join its list.
type narrowed struct {
	interpreter.InterpretableV2
	join *join
}

func (n narrowed) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return n.join.narrow(frame, n.InterpretableV2.Exec(frame))
}

func (n narrowed) Eval(variables interpreter.Activation) ref.Val {
	return n.join.narrow(variables, n.InterpretableV2.Eval(variables))
}

// A side says of each term how far one of its sides is known, with a byte for each.
const (
	plain   = '='
	unknown = '?'
	failing = '!'
	guessed = '~' // it has a value, which rests on a hole
)

// A row is one side of each of a join's terms.
type row struct {
	states string
	keys   []string // of the plain ones
}

// key joins the keys of the terms whose sides are plain here and in another row.
func (w row) key(otherStates string) string {
	var key strings.Builder
	for i, k := range w.keys {
		if w.states[i] == plain && otherStates[i] == plain {
			key.WriteString(k + ",")
		}
	}
	return key.String()
}

// keyOf is the same for equal values. Lists and maps all have one.
func keyOf(v ref.Val) string {
	switch v := v.(type) {
	case types.String:
		return strconv.Quote(string(v))
	case types.Bool:
		return strconv.FormatBool(bool(v))
	case types.Int, types.Uint, types.Double:
		return strconv.FormatFloat(float64(v.ConvertToType(types.DoubleType).(types.Double))+0, 'g', -1, 64) // +0 turns -0 into 0
	}
	return ""
}

// bound adds a loop's variable to those outside it.
type bound struct {
	interpreter.Activation
	name  string
	value ref.Val
}

func (b bound) ResolveName(name string) (any, bool) {
	if name == b.name {
		return b.value, true
	}
	return b.Activation.ResolveName(name)
}

// run evaluates a part of a join.
func (r *reading) run(program cel.Program, variables interpreter.Activation) result {
	return r.apart(func() ref.Val {
		v, _, err := program.Eval(variables)
		if r.spend(1); v == nil { // it has ended the evaluation, if the part took too long
			return types.WrapErr(err)
		}
		return v
	})
}

func rowOf(sides []result) (w row) {
	for _, side := range sides {
		state := plain
		switch {
		case types.IsUnknown(side.value):
			state = unknown
		case side.metHole:
			state = guessed
		case types.IsError(side.value):
			state = failing
		}
		w.states, w.keys = w.states+string(state), append(w.keys, keyOf(side.value))
	}
	return w
}

// A sharedList is one that many evaluations go through.
type sharedList struct {
	traits.Lister
	tables  map[*join]*table
	members map[string][]ref.Val // by key
}

// A table has a row for each item of a list.
type table struct {
	rows   []row
	states []string // those that occur
	// found has the positions of the items, by the states of the other side, and then by their own and their key.
	found map[string]map[[2]string][]int
}

func (j *join) tableOf(r *reading, list *sharedList, variables interpreter.Activation) *table {
	return collect.Cached(&list.tables, j, func() *table {
		t := &table{}
		for items := list.Iterator(); items.HasNext() == types.True; {
			item := r.apart(items.Next)
			inside := bound{variables, j.variable, item.value}
			w := rowOf(collect.Map(j.terms, func(t term) result {
				side := r.run(t.item, inside)
				if t.other == nil && side.value.Type() != types.BoolType { // a logical operator fails on it
					side.value = types.MaybeNoSuchOverloadErr(side.value)
				}
				return side
			}))
			t.rows, t.states = append(t.rows, w), collect.Add(t.states, w.states)
		}
		return t
	})
}

// narrow returns the items of a list that may have an effect on the loop.
func (j *join) narrow(variables interpreter.Activation, v ref.Val) ref.Val {
	list, isShared := v.(*sharedList)
	if !isShared || list.Size().(types.Int) < indexedSize {
		return v
	}
	r := readingOf(variables)
	t := j.tableOf(r, list, variables)
	wanted := rowOf(collect.Map(j.terms, func(t term) result {
		if t.other == nil {
			return result{value: t.want}
		}
		side := r.run(t.other, variables)
		r.add(notes{last: side.last}) // a finding is placed there, if no item is left
		return side
	}))
	found := collect.Cached(&t.found, wanted.states, func() (found map[[2]string][]int) {
		for i, w := range t.rows {
			key := [2]string{w.states, w.key(wanted.states)}
			collect.Put(&found, key, append(found[key], i))
		}
		return found
	})
	left := &narrowList{Lister: list}
	left.hasEffect = func(item ref.Val) bool { return r.run(j.test, bound{variables, j.variable, item}).value != j.idle }
	for _, states := range t.states {
		has := func(state rune) bool { return strings.ContainsRune(states+wanted.states, state) }
		if agreeing := found[[2]string{states, wanted.key(states)}]; agreeing != nil {
			left.groups = append(left.groups, group{agreeing, has(unknown) || j.complete && has(failing) && !has(guessed)})
		}
	}
	r.spend(len(t.states))
	return left
}

// A narrowList gives one loop the items of some groups, in the list's order. It finds them step by step, since the loop may end early.
type narrowList struct {
	traits.Lister
	groups    []group // none is empty
	hasEffect func(item ref.Val) bool
}

// Fold implements traits.Foldable, which is how cel-go runs a loop.
func (l *narrowList) Fold(loop traits.Folder) {
	for len(l.groups) > 0 {
		if position, item := l.next(); !loop.FoldEntry(position, item) {
			return
		}
	}
}

// A group is the positions of items whose rows are alike.
type group struct {
	positions []int
	// oneWillDo is set if those that have an effect are all unknown, or all fail.
	oneWillDo bool
}

func (l *narrowList) next() (position types.Int, item ref.Val) {
	first := 0
	for i, g := range l.groups {
		if g.positions[0] < l.groups[first].positions[0] {
			first = i
		}
	}
	g := &l.groups[first]
	position = types.Int(g.positions[0])
	item = l.Get(position)
	if g.positions = g.positions[1:]; len(g.positions) == 0 || g.oneWillDo && l.hasEffect(item) {
		l.groups = slices.Delete(l.groups, first, first+1)
	}
	return position, item
}

// Contains implements traits.Container, for the operator "in".
func (l *sharedList) Contains(v ref.Val) ref.Val {
	if l.Size().(types.Int) < indexedSize || keyOf(v) == "" {
		return l.Lister.Contains(v)
	}
	if l.members == nil {
		members := map[string][]ref.Val{}
		for items := l.Iterator(); items.HasNext() == types.True; {
			item := items.Next()
			if types.IsUnknown(item) {
				return l.Lister.Contains(v)
			}
			members[keyOf(item)] = append(members[keyOf(item)], item)
		}
		l.members = members
	}
	return types.Bool(slices.ContainsFunc(l.members[keyOf(v)], func(item ref.Val) bool { return v.Equal(item) == types.True }))
}
