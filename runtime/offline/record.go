package offline

import (
	"cmp"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// anySuffix stands for the random end of a nested stack's name.
const anySuffix = "xxxxxxxxxxxx"

// A recorder walks a program, and makes a record for each node. It is the evaluator's view of them.
type recorder struct {
	*Cloud
	*stack

	request   runtime.ApplyRequest
	byAddress map[ir.Address]*state.Record
	done      state.Done
	faults    []ir.Diagnostic
}

func (c *Cloud) newRecorder(request runtime.ApplyRequest) *recorder {
	r := &recorder{
		Cloud: c, request: request, byAddress: map[ir.Address]*state.Record{},
		stack: &stack{id: builtin.NewUUID(), records: state.New(0), undecided: map[ir.Address]ir.Value{}},
	}
	for _, m := range request.Moves {
		r.done.Moves = append(r.done.Moves, state.Move{From: m.From, To: m.To})
	}
	for _, entry := range request.Imports {
		collect.Put(&r.done.Imports, entry.Address, entry.ID)
	}
	return r
}

// record returns the stack's outputs.
func (r *recorder) record() ir.Value {
	root := &state.Record{Mark: state.Root, Name: r.request.Stack, ID: r.id, Life: state.Ready, Stack: &state.Stack{Done: r.done, Arranged: true}}
	r.byAddress[""], r.madeUp[root.ID] = root, owner{stack: r.request.Stack}
	evaluated, faults := eval.Start(r.request.Program, r.options(r.request, r.stack), r)
	if r.faults = faults; ir.HasErrors(faults) {
		return ir.Null()
	}
	r.walk(evaluated, root)
	outputs, _ := evaluated.Outputs() // one that is faulty is null
	root.Stack.Outputs = state.Of(outputs.MapChildren(func(v ir.Value) ir.Value {
		if v.IsPoisoned() {
			return ir.Null()
		}
		return v
	}))
	r.records.Put(root)
	return root.Stack.Outputs.Value
}

func (r *recorder) walk(s *eval.Stack, record *state.Record) {
	immutable, _ := planner.Immutable(nil, s.Instance())
	record.Stack.Immutable, record.Stack.Removed = state.Of(immutable), s.Removed()
	planner.InOrder(s.Nodes(), func(n *ir.Node) { r.visit(s, n) }, func(cycle ir.Diagnostic) { r.faults = append(r.faults, cycle) })
}

func (r *recorder) visit(s *eval.Stack, n *ir.Node) {
	child, faults := s.Resolve(n)
	if r.faults = append(r.faults, faults...); child == nil {
		r.add(r.resource(n))
	}
	record := r.byAddress[n.Address]
	record.Properties, record.Metadata, record.Hooks = state.Of(n.Properties), state.Of(n.Metadata), n.Hooks
	record.Arrangement = state.Of(planner.Arrangement(n))
	if n.DeletionPolicy == state.Retain || n.DeletionPolicy == state.Snapshot {
		record.DeletionPolicy = n.DeletionPolicy
	}
	if open := hangsOn(n); open.Len() > 0 {
		r.undecided[n.Address] = open
	}
	if child != nil {
		r.walk(child, record)
	}
	r.records.Put(record)
}

func (r *recorder) add(record *state.Record) { r.byAddress[record.Address] = record }

func (r *recorder) resource(n *ir.Node) *state.Record {
	record, traits := planner.NewRecord(r.byAddress[n.Address.Parent()], n.Address, planner.TypeOf(n)), types.Of(n.Type)
	record.Life, record.External = state.Ready, !n.ExternalID.IsNull()
	given := n.ExternalID
	if identity := traits.Identity; !record.External && identity != nil && identity.Named {
		given = n.Properties.Get(identity.Properties[0])
	}
	if given.IsHole() || given.Truthy() {
		record.Reference = state.Of(given)
	}
	if record.ID = r.done.Imports[n.Address]; given.Truthy() {
		record.ID = given.PythonText()
	} else if record.ID == "" {
		record.ID = builtin.NewUUID()
		r.madeUp[record.ID] = owner{r.request.Stack, n.Address}
	}
	if traits.Temporary && !record.External && n.DeletionPolicy != state.Retain {
		record.Life = state.Retired
	}
	if traits.Part == trait.Config {
		record.Data = state.Of(fields.Wrap(contract.ConfigKey, n.Properties))
	}
	return record
}

// Reference gives what get_resource does.
func (r *recorder) Reference(n *ir.Node) ir.Value {
	if record := r.byAddress[n.Address]; record != nil {
		return planner.Reference(record, r.project)
	}
	return ir.Reference(n.Address)
}

// Attribute gives one attribute of a resource.
func (r *recorder) Attribute(n *ir.Node, name string) ir.Value {
	return attribute(n, cmp.Or(r.byAddress[n.Address], &state.Record{}), name)
}

// Nested names a nested stack.
func (r *recorder) Nested(n *ir.Node) eval.Nested {
	parent := r.byAddress[n.Address.Parent()]
	record := planner.NewStack(parent, n.Address, n.Type)
	record.Life, record.Name = state.Ready, contract.PhysicalName(parent.Name, n.Address.Name(), anySuffix, 0)
	r.madeUp[record.ID] = owner{r.request.Stack, n.Address}
	r.add(record)
	return eval.Nested{Name: ir.String(record.Name), ID: ir.String(record.ID)}
}

// attribute returns the unknown that stands for an attribute as the cloud has it now.
func attribute(n *ir.Node, record *state.Record, name string) ir.Value {
	return planner.Unknown(n, name).Signed(record.Mark + " " + name)
}
