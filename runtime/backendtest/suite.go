// Package backendtest holds every [runtime.Backend] to the same behaviour. Its
// stacks use only types that Heat implements itself, so they need no image,
// flavor or network: OS::Heat::RandomString, OS::Heat::TestResource,
// OS::Heat::ResourceGroup and provider templates. Later releases may add cases.
package backendtest

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A Suite is a backend to test.
type Suite struct {
	Backend runtime.Backend
	// Compile compiles a template and its environment, which are on disk:
	//
	//	compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: template, Environments: []string{environment}})
	Compile func(template, environment string) (*ir.Program, []ir.Diagnostic)
}

// Run runs each case as a subtest, on a stack of its own, and destroys the stack.
func Run(t *testing.T, suite Suite) {
	t.Helper()
	for _, c := range []struct {
		name string
		run  func(*stack)
	}{
		{"lifecycle", lifecycle}, {"groups", groups}, {"forbid", forbid}, {"reviewed", reviewed}, {"confirm", confirm},
		{"failure", failure}, {"immutable", immutable}, {"secrets", secrets}, {"faulty output", faultyOutput}, {"no stack", noStack},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &stack{T: t, Suite: suite, name: "conformance-" + strings.ToLower(rand.Text()[:8])}
			t.Cleanup(func() {
				_, err := suite.Backend.Destroy(context.WithoutCancel(t.Context()), runtime.DestroyRequest{Stack: s.name})
				if err != nil && !errors.Is(err, runtime.ErrNoStack) {
					t.Errorf("destroy: %v", err)
				}
			})
			c.run(s)
		})
	}
}

type stack struct {
	*testing.T
	Suite
	name string
}

const version = "heat_template_version: 2021-04-16\n"

// member is the provider template that every case may use.
const member = `
parameters:
  text: {type: string}
resources:
  item: {type: OS::Heat::TestResource, properties: {value: {get_param: text}}}
outputs:
  text: {value: {get_attr: [item, output]}}
`

// request compiles a template, with parameters in YAML's flow style.
func (s *stack) request(template, parameters string) runtime.ApplyRequest {
	s.Helper()
	dir := s.TempDir()
	for name, text := range map[string]string{
		"main.yaml": version + template, "member.yaml": version + member, "env.yaml": "parameters: {" + parameters + "}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			s.Fatal(err)
		}
	}
	program, faults := s.Compile(filepath.Join(dir, "main.yaml"), filepath.Join(dir, "env.yaml"))
	if ir.HasErrors(faults) {
		s.Fatalf("compile: %v", faults)
	}
	return runtime.ApplyRequest{Stack: s.name, Program: program}
}

// step previews and applies, and expects the same changes of both and none
// afterwards. Each is an action and an address; those that keep are left out.
func (s *stack) step(request runtime.ApplyRequest, want ...string) (preview, applied runtime.Result) {
	s.Helper()
	preview = s.expect("preview", s.Backend.Preview, request, want)
	applied = s.expect("apply", s.Backend.Apply, request, want)
	s.expect("preview after apply", s.Backend.Preview, request, nil)
	return preview, applied
}

type method func(context.Context, runtime.ApplyRequest) (runtime.Result, error)

func (s *stack) expect(what string, do method, request runtime.ApplyRequest, want []string) runtime.Result {
	s.Helper()
	result, err := do(s.Context(), request)
	if err != nil {
		s.Fatalf("%s: %v: %v", what, err, result.Diagnostics)
	}
	if got := summary(result.Changes); !slices.Equal(got, want) {
		s.Fatalf("%s: changes are %q, want %q", what, got, want)
	}
	return result
}

// refused expects an apply to fail, and returns its first error.
func (s *stack) refused(request runtime.ApplyRequest) (runtime.Result, ir.Diagnostic) {
	s.Helper()
	result, err := s.Backend.Apply(s.Context(), request)
	i := slices.IndexFunc(result.Diagnostics, func(d ir.Diagnostic) bool { return d.Severity == ir.Error })
	if !errors.Is(err, runtime.ErrFailed) || i < 0 {
		s.Fatalf("apply gave %v and %v, want a failure", err, result.Diagnostics)
	}
	return result, result.Diagnostics[i]
}

func summary(changes []runtime.Change) (lines []string) {
	for _, c := range changes {
		if c.Action != runtime.Keep {
			lines = append(lines, string(c.Action)+" "+string(c.Address))
		}
	}
	return lines
}

// output expects a stored output to have this JSON.
func (s *stack) output(name, want string) {
	s.Helper()
	result, err := s.Backend.Outputs(s.Context(), runtime.OutputsRequest{Stack: s.name})
	if got := result.Outputs.Get(name).PythonJSON(); err != nil || got != want {
		s.Errorf("output %s is %s (%v), want %s", name, got, err, want)
	}
}

func (s *stack) status() runtime.Stack {
	s.Helper()
	result, err := s.Backend.Status(s.Context(), runtime.StatusRequest{Stack: s.name})
	if err != nil || len(result.Stacks) != 1 {
		s.Fatalf("status: %v, %v", result, err)
	}
	return result.Stacks[0]
}
