package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/openstack"
	"github.com/hotc-project/hotc/runtime/sim"
)

// stackFlags say which stack is meant, and where it is.
type stackFlags struct {
	name, backend, cloud, stateDir string
	answers                        sim.Answers // from --sim-answers
}

func (f *stackFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "stack", "", "the stack's `NAME`")
	completeFlag(cmd, "stack", f.completeName)
	addChoice(cmd, &f.backend, "backend", "where the stack runs", backendNames()...)
	addCloud(cmd, &f.cloud)
	cmd.Flags().StringVar(&f.stateDir, "state-dir", "", "keep state in `DIR` (default .hotc on sim, the object store on openstack)")
	completeFlag(cmd, "state-dir", folders)
}

func (f *stackFlags) requireName() error {
	if f.name == "" {
		return usagef("name the stack with --stack NAME")
	}
	return nil
}

// choose returns the backend that the flag names, else that of the plan, else that of
// hotc.yaml. With a cloud at hand it does not guess: a run that only seemed real would be as bad
// as a real one that was not meant.
func (f *stackFlags) choose(planned string) (*backend, error) {
	name := cmp.Or(f.backend, planned)
	if name == "" {
		var err error
		if name, err = configuredBackend(); err != nil {
			return nil, err
		}
	}
	switch {
	case name != "":
	case openstack.Configured(f.cloud):
		return nil, usagef("a cloud is configured, so say where the stack runs: --backend %s, or backend in hotc.yaml", strings.Join(backendNames(), "|"))
	default:
		name = "sim"
		notef("using the simulator, since no backend is named and no cloud is configured: nothing is real")
	}
	if b := backendNamed(name); b != nil {
		f.backend = name
		return b, nil
	}
	return nil, fmt.Errorf("the plan is for backend %q, which this hotc lacks: name another with --backend", name)
}

// open connects to the backend, for a command that has no plan.
func (f *stackFlags) open(ctx context.Context) (runtime.Backend, error) {
	b, err := f.choose("")
	if err != nil {
		return nil, err
	}
	return b.open(ctx, f)
}

// at says where the stack is, as far as a run came to know it.
func (f *stackFlags) at(site runtime.Site) report.Where {
	site.Backend = cmp.Or(site.Backend, f.backend)
	return report.Where{Stack: f.name, Site: site}
}

// named adds the stack's name to the error that there is none.
func (f *stackFlags) named(err error) error {
	if errors.Is(err, runtime.ErrNoStack) {
		return fmt.Errorf("there is no stack %q; `hotc status` lists those that exist", f.name)
	}
	return err
}

// configuredBackend returns the backend that hotc.yaml names, or "".
func configuredBackend() (string, error) {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return "", err
	}
	p := w.project("")
	if setup, _ := p.Setup(); setup.Backend != "" {
		return setup.Backend, nil
	}
	if _, err := w.requireSetup(p); err != nil {
		return "", fmt.Errorf("cannot tell the backend from %s: mend it, or give --backend", project.ConfigName)
	}
	return "", nil
}

// projectStateDir returns where the simulator keeps the stacks of a project that
// has a hotc.yaml, so that each of its folders sees the same ones. It is "" where
// the working directory will do.
func projectStateDir() string {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return ""
	}
	dir := filepath.FromSlash(w.project("").Dir())
	if _, err := os.Stat(filepath.Join(dir, project.ConfigName)); err != nil || dir == w.dir {
		return ""
	}
	return filepath.Join(dir, ".hotc")
}
