//go:build lab

package openstack_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/backendtest"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
	"github.com/hotc-project/hotc/runtime/openstack"
)

func TestConformance(t *testing.T) {
	for _, variable := range labtest.NewProject(t).Env {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OS_") {
			t.Setenv(name, value)
		}
	}
	t.Setenv("OS_CLOUD", "")
	backend, err := openstack.New(t.Context(), openstack.Options{StateKey: "a passphrase that is long enough"})
	if err != nil {
		t.Fatal(err)
	}
	backendtest.Run(t, backendtest.Suite{Backend: backend, Compile: func(template, environment string) (*ir.Program, []ir.Diagnostic) {
		return compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: template, Environments: []string{environment}})
	}})
}

// steps is a project with the stack of testdata/steps.yaml.
type steps struct {
	*labtest.Project
	t     *testing.T
	stack []string
}

func newSteps(t *testing.T) steps {
	p := labtest.NewProject(t)
	return steps{p, t, p.Stack("steps")}
}

func (s steps) command(line string) *exec.Cmd {
	return s.Command("testdata", append(strings.Fields(line), s.stack...)...)
}

// expect runs hotc, and looks at its exit status and its output.
func (s steps) expect(line string, status int, texts ...string) {
	s.t.Helper()
	command := s.command(line)
	output, _ := command.CombinedOutput()
	s.check(command, string(output), status, texts...)
}

func (s steps) check(command *exec.Cmd, output string, status int, texts ...string) {
	s.t.Helper()
	missing := slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(output, text) })
	if missing || command.ProcessState.ExitCode() != status {
		s.t.Errorf("%s: want status %d and %q, got %v:\n%s", command.Args[1], status, texts, command.ProcessState, output)
	}
}

// interrupt calls during while an apply waits for its first resource. That apply
// must fail with the text, and start nothing more.
func (s steps) interrupt(text string, during func(*os.Process)) {
	s.t.Helper()
	command := s.command("apply steps.yaml --yes")
	output, _ := s.Proxy().Run(command, func(r labtest.Request) bool {
		if strings.HasSuffix(r.Path, "/networks") {
			r.Forward()
			during(r.Process)
		}
		return true
	})
	s.check(command, output, 1, text)
	s.made(1, 0)
}

// made counts the stack's networks and subnets.
func (s steps) made(networks, subnets int) {
	s.t.Helper()
	for kind, want := range map[string]int{"networks": networks, "subnets": subnets} {
		all, err := s.Cloud.Service(cloud.Network).List(s.t.Context(), "/"+kind, kind, "project_id", s.Cloud.ProjectID)
		if got := len(all) - 1; got != want || err != nil { // the project came with one of each
			s.t.Errorf("there are %d %s (%v), want %d", got, kind, err, want)
		}
	}
}

func TestLockAndUnlock(t *testing.T) {
	t.Parallel()
	s := newSteps(t)
	s.interrupt("lost the stack's lock", func(holder *os.Process) {
		process := fmt.Sprintf("(process %d, apply since", holder.Pid)
		s.expect("destroy --yes", 1, "is locked by", process)
		s.expect("unlock", 0, "removed the lock of", process)
		time.Sleep(2 * time.Second) // for so long, a holder trusts its last look at the lock
	})
	s.expect("apply steps.yaml --yes", 0)
	s.made(1, 1)
}

func TestSIGTERMSavesTheState(t *testing.T) {
	t.Parallel()
	s := newSteps(t)
	s.interrupt("the run was interrupted", func(holder *os.Process) {
		if err := holder.Signal(syscall.SIGTERM); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Second) // the reply is to come after the signal, and within the grace
	})
	s.expect("unlock", 0, "was not locked")
	s.expect("preview steps.yaml", 0, "1 to create, 1 to keep")
	s.expect("apply steps.yaml --yes", 0)
	s.made(1, 1)
}

func TestForbidWithAnApplicationCredential(t *testing.T) {
	t.Parallel()
	s := newSteps(t)
	reply, err := s.Cloud.Service(cloud.Identity).Post(t.Context(), cloud.Path("users", s.Cloud.UserID, "application_credentials"),
		cloudtest.JSON(t, `{"application_credential": {"name": "ci"}}`))
	if err != nil {
		t.Fatal(err)
	}
	credential := reply.Get("application_credential")
	s.Env = append(slices.DeleteFunc(s.Env, func(variable string) bool { return strings.HasPrefix(variable, "OS_") }),
		"OS_AUTH_URL="+s.Cloud.AuthURL, "OS_AUTH_TYPE=v3applicationcredential",
		"OS_APPLICATION_CREDENTIAL_ID="+credential.Get("id").Text(), "OS_APPLICATION_CREDENTIAL_SECRET="+credential.Get("secret").Text())
	s.expect("apply steps.yaml --yes", 0)
	s.expect("apply steps.yaml --yes -P cidr=10.2.0.0/24 --forbid replace", 1, "forbidden-change", "steps.yaml:14:", "because of cidr")
	s.expect("preview steps.yaml", 0, "no changes")
	s.expect("destroy --yes", 0)
	s.made(0, 0)
}
