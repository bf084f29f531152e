package driver_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/driver"
)

// This does what hotc preview and hotc apply do, with the same checks and guards.
func Example() {
	state, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Fatal(err)
	}
	d, err := driver.New(driver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	run, err := d.Prepare(ctx, driver.Request{
		Location: driver.Location{Stack: "data", Backend: "sim", StateDir: state},
		Inputs:   compiler.Inputs{Template: "../examples/storage/main.yaml"},
	})
	if err != nil {
		log.Fatal(err, run.Checked.Diagnostics)
	}
	defer os.RemoveAll(state)
	run.Settings.Timeout = driver.DefaultTimeout

	preview, _ := run.Preview(ctx)
	for _, c := range preview.Changes {
		fmt.Println(c.Action, c.Address)
	}
	result, err := run.Apply(ctx)
	fmt.Println(len(result.Changes), err)
	// Output:
	// create data
	// 1 <nil>
}
