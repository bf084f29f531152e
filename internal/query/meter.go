package query

import (
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

const (
	// costLimit bounds the steps of one answer.
	costLimit = 1_000_000
	// StepsPerResource is what an answer may take beyond that, for each resource that it can look through.
	StepsPerResource = 200
	// bytesPerStep is how much of a computed string counts as one step.
	bytesPerStep = 16
	// readingName gives a metered step its reading. No expression can spell it.
	readingName = "#reading"
)

// meter counts every call and every turn of a loop. cel-go's own cost tracker takes
// quadratic time in the turns of a loop, so it would not bound the time.
func meter(checked *ast.AST) interpreter.InterpretableDecoratorV2 {
	turns := map[int64]bool{}
	ast.PreOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			turns[e.AsComprehension().LoopCondition().ID()] = true
		}
	}))
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		if _, isCall := step.(interpreter.InterpretableCall); isCall || turns[step.ID()] {
			return metered{step}, nil
		}
		return step, nil
	}
}

type metered struct{ interpreter.InterpretableV2 }

func (m metered) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return charge(frame, m.InterpretableV2.Exec(frame))
}

func (m metered) Eval(variables interpreter.Activation) ref.Val {
	return charge(variables, m.InterpretableV2.Eval(variables))
}

// charge counts the size of a result too, since each call can double it.
func charge(variables interpreter.Activation, result ref.Val) ref.Val {
	steps := 1
	switch v := result.(type) {
	case types.String:
		steps += len(v) / bytesPerStep
	case types.Bytes:
		steps += len(v) / bytesPerStep
	case *sharedList: // it has been paid for
	case traits.MutableLister: // a loop's result, which grows in place
	case traits.Lister:
		size, _ := v.Size().(types.Int)
		steps += int(size)
	}
	readingOf(variables).spend(steps)
	return result
}

func readingOf(variables interpreter.Activation) *reading {
	r, _ := variables.ResolveName(readingName)
	return r.(*reading)
}

// spend ends the evaluation at the limit, in the way that cel-go provides for.
func (r *reading) spend(steps int) {
	if r.cost += uint64(steps); r.cost > max(costLimit, r.limit) {
		panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: ErrCost.Error()})
	}
}
