package sim_test

import (
	"context"
	"fmt"
	"os"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

// This compiles a template and applies it. For a real cloud, make the backend
// with openstack.New or heat.New instead.
func Example() {
	program, faults := compiler.New(compiler.Disk()).Compile(compiler.Inputs{
		Template:   "testdata/example.yaml",
		Parameters: []*ir.Binding{{Name: "cidr", Value: ir.String("10.1.0.0/24")}},
	})
	if ir.HasErrors(faults) {
		fmt.Println(faults)
		return
	}
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer os.RemoveAll(dir)

	backend := sim.New(sim.Options{StateDir: dir})
	result, err := backend.Apply(context.Background(), runtime.ApplyRequest{Stack: "demo", Program: program})
	if err != nil {
		fmt.Println(err, result.Diagnostics)
		return
	}
	for _, c := range result.Changes {
		fmt.Println(c.Action, c.Address, c.Type)
	}
	fmt.Println("gateway:", result.Outputs.Get("gateway").Text())
	// Output:
	// create net OS::Neutron::Net
	// create subnet OS::Neutron::Subnet
	// gateway: 10.1.0.1
}
