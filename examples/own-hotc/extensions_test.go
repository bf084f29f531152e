package acme

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hotc-project/hotc/cmd/cli"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/provider"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"own-hotc": func() { os.Exit(cli.Run(Extensions)) }})
}

func TestOffline(t *testing.T) {
	testscript.Run(t, testscript.Params{Files: []string{"testdata/offline.txtar"}})
}

// A neutron has address groups, and ends the run at the moment when it has made the first.
type neutron struct {
	provider.Service

	groups []ir.Value
	kill   context.CancelFunc
}

func (n *neutron) Post(_ context.Context, _ string, body ir.Value) (ir.Value, error) {
	n.groups = append(n.groups, body.Get(key).With("id", ir.String("g1")))
	n.kill()
	return ir.Null(), context.Canceled
}

func (n *neutron) List(_ context.Context, _, _ string, filter ...string) (found []ir.Value, _ error) {
	for _, group := range n.groups {
		if group.Get(filter[0]).Text() == filter[1] {
			found = append(found, group)
		}
	}
	return found, nil
}

func (n *neutron) Show(context.Context, string, string) (ir.Value, error) { return n.groups[0], nil }

func TestAnOwnTypeIsRecoveredAndGuarded(t *testing.T) {
	interrupted, kill := context.WithCancel(t.Context())
	service, own, state := &neutron{kill: kill}, addressGroup, t.TempDir()
	own.Schema.Store = true
	own.Simulate = func(provider.Stack) provider.Provider { return groups{service} }
	apply := func(ctx context.Context, addresses string) (runtime.Result, error) {
		d, err := driver.New(driver.Options{Extensions: driver.Extensions{Types: []provider.Definition{own}}})
		if err != nil {
			t.Fatal(err)
		}
		run, err := d.Prepare(ctx, driver.Request{
			Location: driver.Location{Stack: "s", Backend: "sim", StateDir: state},
			Inputs:   compiler.Inputs{Template: "main.yaml", Parameters: []*ir.Binding{{Name: "addresses", Value: ir.String(addresses)}}},
		})
		if err != nil {
			t.Fatal(err, run.Checked.Diagnostics)
		}
		return run.Apply(ctx)
	}
	if _, err := apply(interrupted, "10.0.0.0/8"); !errors.Is(err, runtime.ErrFailed) {
		t.Fatalf("the interrupted run ends with %v", err)
	}
	if result, err := apply(t.Context(), "10.0.0.0/8"); err != nil || len(service.groups) != 1 {
		t.Fatalf("the next run leaves %d groups: %v, %v", len(service.groups), err, result.Diagnostics)
	}
	if result, err := apply(t.Context(), "10.1.0.0/16"); err == nil || result.Diagnostics[0].Rule != "data-loss" {
		t.Errorf("a store is replaced: %v, %v", err, result.Diagnostics)
	}
}
