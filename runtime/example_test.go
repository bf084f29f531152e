package runtime_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
)

const valueType = "OS::Heat::Value"

// memory is a backend that runs one type in flat stacks, and keeps them in a map.
// A whole one also honours Forbid and Controls: see the package backendtest.
type memory struct {
	mu     sync.Mutex
	stacks map[string]stack
}

type stack struct {
	values  map[ir.Address]ir.Value
	outputs ir.Value
}

// With these three methods a stack is the [eval.View] that tells the evaluator of its resources.
func (stack) Reference(n *ir.Node) ir.Value             { return ir.String(string(n.Address)) }
func (s stack) Attribute(n *ir.Node, _ string) ir.Value { return s.values[n.Address] }
func (stack) Nested(*ir.Node) eval.Nested               { return eval.Nested{} }

// plan resolves each node after those that it waits for.
func plan(request runtime.ApplyRequest, old stack) (next stack, result runtime.Result, err error) {
	next.values = map[ir.Address]ir.Value{}
	root, faults := eval.Start(request.Program, eval.Options{Target: request.Target, StackName: request.Stack, RequireValues: true}, next)
	seen := map[*ir.Node]bool{}
	var visit func(*ir.Node)
	visit = func(n *ir.Node) {
		if seen[n] || ir.HasErrors(faults) {
			return
		}
		seen[n] = true
		for _, edge := range n.Edges {
			visit(edge.To)
		}
		_, found := root.Resolve(n)
		if faults = append(faults, found...); n.Type != valueType {
			faults = append(faults, ir.Errorf("unsupported", n.Resource.TypeSpan, "the memory backend runs only %s", valueType))
		}
		next.values[n.Address] = n.Properties.Get("value")
	}
	for _, n := range root.Nodes() {
		visit(n)
	}
	if ir.HasErrors(faults) {
		return old, runtime.Result{Diagnostics: faults}, runtime.ErrFailed
	}
	next.outputs, faults = root.Outputs()
	return next, runtime.Result{Changes: changes(old, next), Diagnostics: faults}, nil
}

func changes(old, next stack) (list []runtime.Change) {
	add := func(address ir.Address, action runtime.Action, because ...string) {
		list = append(list, runtime.Change{Address: address, Type: valueType, Action: action, Because: append([]string{}, because...)})
	}
	for address, value := range next.values {
		switch before, had := old.values[address]; {
		case !had:
			add(address, runtime.Create)
		case ir.Equal(before, value):
			add(address, runtime.Keep)
		default:
			add(address, runtime.Update, "value")
		}
	}
	for address := range old.values {
		if _, stays := next.values[address]; !stays {
			add(address, runtime.Delete)
		}
	}
	slices.SortFunc(list, func(a, b runtime.Change) int { return cmp.Compare(a.Address, b.Address) })
	return list
}

func (*memory) Support() catalog.Backend {
	return catalog.Backend{Name: "memory", Types: []string{valueType}}
}

func (m *memory) Preview(_ context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, result, err := plan(request, m.stacks[request.Stack])
	return result, err
}

func (m *memory) Apply(_ context.Context, request runtime.ApplyRequest) (runtime.Result, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	next, result, err := plan(request, m.stacks[request.Stack])
	if err == nil {
		m.stacks[request.Stack], result.Outputs = next, next.outputs
	}
	return result, err
}

func (m *memory) Destroy(_ context.Context, request runtime.DestroyRequest) (runtime.Result, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, exists := m.stacks[request.Stack]
	if !exists {
		return runtime.Result{}, runtime.ErrNoStack
	}
	delete(m.stacks, request.Stack)
	return runtime.Result{Changes: changes(old, stack{})}, nil
}

func (m *memory) Outputs(_ context.Context, request runtime.OutputsRequest) (runtime.OutputsResult, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s, exists := m.stacks[request.Stack]; exists {
		return runtime.OutputsResult{Outputs: s.outputs}, nil
	}
	return runtime.OutputsResult{}, runtime.ErrNoStack
}

func (*memory) Status(context.Context, runtime.StatusRequest) (runtime.StatusResult, error) {
	return runtime.StatusResult{}, errors.ErrUnsupported
}

// Unlock finds no holder, since the lock cannot outlive its run.
func (*memory) Unlock(context.Context, runtime.UnlockRequest) (runtime.UnlockResult, error) {
	return runtime.UnlockResult{}, nil
}

// This is a small backend of one's own. The evaluator computes properties and
// outputs, and the backend says what each resource's id and attributes are.
func ExampleBackend() {
	var backend runtime.Backend = &memory{stacks: map[string]stack{}}
	program, _ := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: "testdata/example.yaml"})
	for range 2 {
		result, err := backend.Apply(context.Background(), runtime.ApplyRequest{Stack: "demo", Program: program})
		if err != nil {
			fmt.Println(err, result.Diagnostics)
			return
		}
		for _, c := range result.Changes {
			fmt.Println(c.Action, c.Address)
		}
		fmt.Println(result.Outputs.Get("text").Text())
	}
	// Output:
	// create greeting
	// create sentence
	// hello, world
	// keep greeting
	// keep sentence
	// hello, world
}
