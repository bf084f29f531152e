package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// requestFlags are those that preview and apply share.
type requestFlags struct {
	stack                stackFlags
	inputs               inputFlags
	forbid               []string
	allowDataLoss        addressPatterns
	once                 onceFlags
	existing, plainState bool
	fromHeat             bool
	format               string
}

func (f *requestFlags) add(cmd *cobra.Command, moreFormats ...string) {
	f.stack.add(cmd)
	f.inputs.add(cmd)
	addFormat(cmd, &f.format, moreFormats...)
	addAllowDataLoss(cmd, &f.allowDataLoss, &f.stack)
	f.once.add(cmd, &f.stack)
	flags := cmd.Flags()
	flags.BoolVar(&f.existing, "existing", false, "keep the parameters that the last apply took from flags, unless they are given anew")
	flags.BoolVar(&f.plainState, "plain-state", false, "do not encrypt a new or plain state, even if it holds secrets")
	flags.BoolVar(&f.fromHeat, "from-heat", false, "take over the stack of this name from Heat, which then lets go of it")
	flags.StringSliceVar(&f.forbid, "forbid", nil, "fail before anything is touched if one of these `ACTIONS` may be needed, as in replace,delete")
	completeFlag(cmd, "forbid", commaList(forbiddable))
}

var forbiddable = []string{string(runtime.Create), string(runtime.Update), string(runtime.Replace), string(runtime.Delete)}

// prepare checks the stack and shows what it finds. The outcome has the error, if the run cannot start.
func (f *requestFlags) prepare(ctx context.Context, c command, path string) (*driver.Run, *outcome) {
	end := &outcome{command: c, location: f.stack.Location, plainState: f.plainState}
	request, err := f.request(path)
	var w workspace
	if err == nil {
		w, err = newWorkspace(&f.inputs)
	}
	if end.err = err; err != nil {
		return nil, end
	}
	run, err := w.Prepare(ctx, request)
	end.location.Backend, end.findings, end.err = cmp.Or(run.Backend.Name, f.stack.Backend), w.findings(run.Checked), err
	tell(func(p *report.Printer) { p.Diagnostics(end.findings, ir.Warning) })
	return run, end
}

func (f *requestFlags) request(path string) (r driver.Request, err error) {
	r.Location, r.Existing = f.stack.Location, f.existing
	r.Settings.AllowDataLoss, r.Settings.PlainState = f.allowDataLoss, f.plainState
	r.Settings.FromHeat = f.fromHeat
	for _, name := range f.forbid {
		if !slices.Contains(forbiddable, name) {
			return r, driver.Usagef("--forbid: %q is no action; choose from %s", name, strings.Join(forbiddable, ", "))
		}
		r.Settings.Forbid = append(r.Settings.Forbid, runtime.Action(name))
	}
	if err := f.once.into(&r.Settings); err != nil {
		return r, err
	}
	r.Inputs, err = f.inputs.inputs(path)
	return r, err
}
