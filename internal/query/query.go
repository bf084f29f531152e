// Package query asks questions about the nodes of a graph in CEL, the Common
// Expression Language. Policies, selectors and the assertions of tests are such questions.
//
// An expression sees properties, typed by a schema; resource, with its name,
// address, kind, metadata and properties; and resources, a list of every one in
// a [Scope]. A property that is not set reads as the empty value of its type,
// and has() tells it from one that is set. An answer that hangs on a hole is
// Maybe.
//
// Nothing of CEL is built before the first call of [Compile].
package query

import (
	"errors"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// maxLength bounds an expression, in code points.
const maxLength = 10_000

// ErrCost is the error of an answer that took too many steps.
var ErrCost = errors.New("it takes more than a million steps")

var errSecret = errors.New("it fails on a secret value")

// A Query is a checked expression that gives a boolean. It is safe for
// concurrent use.
type Query struct {
	program    cel.Program
	properties *ir.Type // nil if they are free
	// CEL carries an unknown through its operators, but takes one inside a list
	// or a map for an ordinary value, and a key with an unknown value for present.
	readsWhole, testsPresence bool

	scans bool // it reads resources
}

// An Answer is what a query says of one node.
type Answer struct {
	// Truth is No when Err is set.
	Truth ir.Truth
	// Err says why the expression failed, as on a key that a map lacks. It holds
	// no secret.
	Err error
	// Path leads to the part of the node that was read last, which is the one
	// that settled the answer. It starts with "properties" or "metadata", and is
	// empty if neither was read.
	Path []string
	// Value is what lies at Path. It is null for a property that is not set.
	Value ir.Value
	// Cost is the steps taken: one for each call, turn of a loop and item that is read.
	// What the scope had worked out already is not counted again.
	Cost uint64
}

var baseEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(ext.Strings(), cel.CrossTypeNumericComparisons(true), cel.ParserExpressionSizeLimit(maxLength),
		cel.ASTValidators(cel.ValidateRegexLiterals()))
})

// Compile checks an expression that is written at a place. The properties may
// have the fields of any of the schemas, and are free if there is none. The
// diagnostics point into the expression and have no rule. With any, the query is nil.
func Compile(expression string, at ir.Span, schemas ...*ir.Type) (*Query, []ir.Diagnostic) {
	q := &Query{properties: union(schemas)}
	env, declared, err := environment(q.properties)
	if err != nil {
		return nil, []ir.Diagnostic{ir.Errorf("", at, "the expression cannot be checked: %v", err)}
	}
	if _, faults := q.build(env, declared, expression, at); faults != nil {
		return nil, faults
	}
	return q, nil
}

// build checks an expression, and makes it the query's.
func (q *Query) build(env *cel.Env, declared *declarations, expression string, at ir.Span) (_ *ast.AST, faults []ir.Diagnostic) {
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, source{expression, at}.diagnose(issues.Errors(), declared)
	}
	if kind := checked.OutputType().Kind(); kind != types.BoolKind && kind != types.DynKind {
		d := ir.Errorf("", at, "the expression must give true or false, but gives %s", plainNames(checked.OutputType().String()))
		return nil, []ir.Diagnostic{d.Helpf("compare the value with something")}
	}
	q.inspect(checked.NativeRep())
	var err error
	if q.program, q.scans, err = plan(env, checked.NativeRep()); err != nil {
		return nil, []ir.Diagnostic{ir.Errorf("", at, "the expression cannot be run: %v", err)}
	}
	return checked.NativeRep(), nil
}

func environment(properties *ir.Type) (*cel.Env, *declarations, error) {
	base, err := baseEnvironment()
	if err != nil {
		return nil, nil, err
	}
	declared := &declarations{Provider: base.CELTypeProvider(), objects: map[string]*ir.Type{}, variables: []string{"properties", "resource", "resources"}}
	own, other := declared.typeOf("resource", resourceType(properties)), declared.typeOf("resources", resourceType(nil))
	env, err := base.Extend(cel.CustomTypeProvider(declared),
		cel.Variable("properties", declared.typeOf("resource.properties", properties)),
		cel.Variable("resource", own), cel.Variable("resources", cel.ListType(other)))
	return env, declared, err
}

// inspect notes the operations in which CEL can lose an unknown.
func (q *Query) inspect(checked *ast.AST) {
	isScalar := func(e ast.Expr) bool {
		switch checked.GetType(e.ID()).Kind() {
		case types.ListKind, types.MapKind, types.StructKind, types.DynKind, types.AnyKind, types.TypeParamKind:
			return false
		default:
			return true
		}
	}
	ast.PreOrderVisit(checked.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.SelectKind && e.AsSelect().IsTestOnly() {
			q.testsPresence = true
		}
		if e.Kind() != ast.CallKind {
			return
		}
		switch call := e.AsCall(); call.FunctionName() {
		case operators.Equals, operators.NotEquals:
			q.readsWhole = q.readsWhole || !isScalar(call.Args()[0]) && !isScalar(call.Args()[1])
		case operators.In:
			isLiteral := call.Args()[1].Kind() == ast.ListKind
			q.readsWhole = q.readsWhole || !isLiteral || !isScalar(call.Args()[0])
		case "join", "format", overloads.TypeConvertString:
			q.readsWhole = true
		}
	}))
}

// Ask evaluates the query for a node. The scope is what it sees as resources.
func (q *Query) Ask(n *ir.Node, scope *Scope) Answer {
	fresh := reading{node: n, scope: scope, properties: q.properties}
	if !q.scans {
		return q.answer(&fresh)
	}
	scope.mu.Lock()
	defer scope.mu.Unlock()
	r := &scope.reading
	fresh.memo = r.memo
	*r = fresh
	answer := q.answer(r)
	if r.recalled && answer.Path != nil {
		answer.Value = inspect.At(describe(n), answer.Path) // n's own value has its own origin
	}
	return answer
}

func (q *Query) answer(r *reading) Answer {
	result, _, err := q.program.Eval(r)
	answer := Answer{Path: r.last.path.steps(), Value: r.last.value, Cost: r.cost}
	verdict, isBool := result.(types.Bool)
	switch {
	case errors.As(err, &interpreter.EvalCancelledError{}):
		answer.Err = ErrCost
	case r.metHole && (!isBool || q.readsWhole), r.metOptional && q.testsPresence:
		answer.Truth = ir.Maybe
	case isBool:
		answer.Truth = ir.TruthOf(bool(verdict))
	case r.metSecret:
		answer.Err = errSecret
	default:
		answer.Err = failure(result, err)
	}
	return answer
}

func failure(result ref.Val, err error) error {
	if err != nil {
		return errors.New(plainNames(err.Error()))
	}
	return errors.New("it gives " + plainNames(result.Type().TypeName()) + ", not true or false")
}
