package query

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A loop over resources costs as much as the stack is large, and a policy asks it of each resource.
// Two things keep that linear. A part of an expression that scans is evaluated once for equal
// inputs, which this file does. A loop that compares goes only through the items that may be
// equal, which join.go does.

// A planner makes the programs of an expression and of its parts.
type planner struct {
	env     *cel.Env
	checked *ast.AST
	meter   interpreter.InterpretableDecoratorV2
	inputs  map[int64]inputs
	kept    map[int64]bool  // the parts whose results are kept
	joins   map[int64]*join // by the list that the loop goes through
}

// plan returns the program of an expression, and whether it scans.
func plan(env *cel.Env, checked *ast.AST) (_ cel.Program, scans bool, err error) {
	p := &planner{env: env, checked: checked, meter: meter(checked), inputs: inputsOf(checked), kept: map[int64]bool{}, joins: map[int64]*join{}}
	accumulator := ""
	ast.PreOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			accumulator = e.AsComprehension().AccuVar()
		}
	}))
	// The parts inside come first, so that they are ready for the programs that a join makes.
	ast.PostOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		in, isLoop := p.inputs[e.ID()], e.Kind() == ast.ComprehensionKind
		p.kept[e.ID()] = in.scans && (isLoop || e.Kind() == ast.CallKind) && !in.has(accumulator)
		if isLoop && err == nil {
			err = p.addJoin(e.AsComprehension())
		}
	}))
	if err != nil {
		return nil, false, err
	}
	program, err := p.program(checked.Expr())
	return program, p.inputs[checked.Expr().ID()].scans, err
}

func (p *planner) program(e ast.Expr) (cel.Program, error) {
	part := ast.NewCheckedAST(ast.NewAST(e, p.checked.SourceInfo()), p.checked.TypeMap(), p.checked.ReferenceMap())
	return p.env.PlanProgram(part, cel.CustomDecoratorV2(p.meter), cel.CustomDecoratorV2(p.decorate))
}

func (p *planner) decorate(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	id := step.ID()
	// cel-go adds to an attribute what is selected from it, so that must stay one.
	if _, isAttribute := step.(interpreter.InterpretableAttribute); p.kept[id] && !isAttribute {
		step = &kept{step, p.inputs[id].paths}
	}
	if j := p.joins[id]; j != nil {
		step = narrowed{step, j}
	}
	return step, nil
}

// A memo is what a reading has worked out that holds for all nodes.
type memo struct {
	results map[question]result
	lists   map[string]*sharedList // by variable
	types   map[*ir.Type]int       // a number for each
}

type question struct {
	step   *kept
	inputs string
}

type result struct {
	value ref.Val
	notes
}

// kept is a step whose results are kept.
type kept struct {
	interpreter.InterpretableV2
	inputs [][]string
}

func (k *kept) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return k.recall(frame, func() ref.Val { return k.InterpretableV2.Exec(frame) })
}

func (k *kept) Eval(variables interpreter.Activation) ref.Val {
	return k.recall(variables, func() ref.Val { return k.InterpretableV2.Eval(variables) })
}

func (k *kept) recall(variables interpreter.Activation, evaluate func() ref.Val) ref.Val {
	r := readingOf(variables)
	var inputs strings.Builder
	for _, path := range k.inputs {
		if !r.describeInput(&inputs, variables, path) {
			return evaluate()
		}
	}
	key := question{k, inputs.String()}
	earlier, isKnown := r.results[key]
	if !isKnown {
		earlier = r.apart(evaluate)
		if list, is := earlier.value.(traits.Lister); is {
			earlier.value = &sharedList{Lister: list}
		}
		collect.Put(&r.results, key, earlier)
	}
	r.recalled = r.recalled || isKnown
	r.add(earlier.notes)
	return earlier.value
}

// apart evaluates something, and returns what that has met in place of noting it.
func (r *reading) apart(evaluate func() ref.Val) result {
	before := r.notes
	r.notes = notes{}
	got := result{value: evaluate()}
	got.notes, r.notes = r.notes, before
	return got
}

// describeInput writes all that an expression can learn through a path. It reports false if
// that cannot be written: a secret, or a value with holes in it, tells more than its text.
func (r *reading) describeInput(to *strings.Builder, variables interpreter.Activation, path []string) bool {
	var p part
	root := r.apart(func() ref.Val {
		v, _ := variables.ResolveName(path[0])
		return r.NativeToValue(v)
	})
	switch v := root.value.(type) {
	case object:
		p = *v.part
	case orderedMap:
		p = v.part
	case types.String, types.Int, types.Double, types.Bool, types.Null:
		_, _ = fmt.Fprintf(to, "%T %#[1]v\n", v)
		return true
	default:
		return false
	}
	found := true
	for path = path[1:]; found && len(path) > 0 && p.value.Kind() == ir.MapKind; path = path[1:] {
		var v ir.Value
		if v, found = p.value.Lookup(path[0]); found {
			field := p.typ.Field(path[0])
			if p = p.child(path[0], v, nil); field != nil {
				p.typ = field.Type
			}
		}
	}
	_, _ = fmt.Fprintf(to, "%v %d %q ", found, len(path), p.path.steps())
	if p.value.IsNull() || p.value.Kind() == ir.MapKind || p.value.Kind() == ir.ListKind { // the type gives what is not set
		_, _ = fmt.Fprint(to, collect.Cached(&r.types, p.typ, func() int { return len(r.types) }))
	}
	switch v := p.value; {
	case !found && !v.IsWhollySecret():
		to.WriteByte('\n')
	case v.IsSecret():
		return false
	case v.IsHole():
		_, _ = fmt.Fprintln(to, "?", v.Type().Kind)
	case v.IsKnown():
		r.spend(v.Size() / bytesPerStep)
		_, _ = fmt.Fprintln(to, "=", v.PythonJSON())
	default:
		return false
	}
	return true
}
