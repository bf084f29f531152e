package planner

import (
	"crypto/rand"
	"strings"

	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// NewRecord returns the record of a resource that is still to be made in a stack.
func NewRecord(stack *state.Record, address ir.Address, typeName string) *state.Record {
	const suffixLength = 12
	random := strings.ToLower(rand.Text())
	return &state.Record{
		Mark: "hotc:" + random, Parent: stack.Mark, Address: address, Type: typeName, Life: state.Creating,
		Name: contract.PhysicalName(stack.Name, address.Name(), random[:suffixLength], types.Of(typeName).NameLimit),
	}
}

// NewStack is NewRecord for a nested stack of any kind.
func NewStack(stack *state.Record, address ir.Address, typeName string) *state.Record {
	record := NewRecord(stack, address, typeName)
	record.ID = builtin.NewUUID()
	record.MakeStack()
	return record
}
