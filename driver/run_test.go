package driver

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func inFolderWith(t *testing.T, template string) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("main.yaml", []byte(template), 0o666); err != nil {
		t.Fatal(err)
	}
}

func driverWith(t *testing.T, backends ...Backend) *Driver {
	t.Helper()
	d, err := New(Options{Extensions: Extensions{Backends: backends}})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func requestFor(backend string) Request {
	return Request{Location: Location{Stack: "s", Backend: backend}, Inputs: compiler.Inputs{Template: "main.yaml"}}
}

// A hiding backend has a password that it does not show, as Heat does.
type hiding struct{ runtime.Backend }

func (hiding) Status(context.Context, runtime.StatusRequest) (runtime.StatusResult, error) {
	password := ir.Entry{Key: "password", Value: ir.Unknown(ir.StringType.Plain()).Secret()}
	return runtime.StatusResult{Stacks: []runtime.Stack{{Parameters: ir.Map(password)}}}, nil
}

func TestExistingTakesAHiddenValueAsGiven(t *testing.T) {
	inFolderWith(t, `heat_template_version: 2021-04-16
parameters:
  password: {type: string, hidden: true, constraints: [length: {min: 8}]}
  size: {type: number}
resources:
  both: {type: OS::Heat::Value, properties: {value: [get_param: password, get_param: size]}}
`)
	d := driverWith(t, Backend{Name: "sim", Open: func(context.Context, Location) (runtime.Backend, error) { return hiding{}, nil }})
	request := requestFor("sim")
	request.Existing = true
	r, err := d.Prepare(t.Context(), request)
	if !errors.Is(err, runtime.ErrFailed) || len(r.Checked.Diagnostics) != 1 {
		t.Errorf("with no size: %v, %v", err, r.Checked.Diagnostics)
	}
	if _, err := r.Apply(t.Context()); !errors.Is(err, runtime.ErrFailed) {
		t.Errorf("a run that failed its check is applied: %v", err)
	}
	request.Inputs.Parameters = []*ir.Binding{{Name: "size", Value: ir.String("1")}}
	if r, err = d.Prepare(t.Context(), request); err != nil {
		t.Fatal(r.Checked.Diagnostics)
	}
	if !slices.ContainsFunc(r.Settings.Program.Environment.Parameters, func(b *ir.Binding) bool {
		return b.Name == "password" && !b.NameSpan.IsValid() && !b.Value.IsKnown() && b.Value.IsSecret()
	}) {
		t.Error("the password is not bound as a flag's unknown secret")
	}
}
