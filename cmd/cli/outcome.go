package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hotc-project/hotc/cmd/cli/internal/preview"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A command is one of those that end in an outcome.
type command string

const (
	previewing command = "preview"
	applying   command = "apply"
	destroying command = "destroy"
)

// An outcome is how a preview, an apply or a destroy ended.
type outcome struct {
	command                 command
	location                driver.Location
	plainState, showSecrets bool
	absent                  bool // a destroy found no stack
	amongOthers             bool // it is one of --all
	// findings are those that have been shown.
	findings report.Findings
	result   runtime.Result
	err      error
}

// where says where the stack is, as far as the run came to know it.
func (o *outcome) where() report.Where { return o.at(o.result.Site) }

func (o *outcome) at(site runtime.Site) report.Where {
	site.Backend = cmp.Or(site.Backend, o.location.Backend)
	return report.Where{Stack: o.location.Stack, Site: site}
}

func (o *outcome) preview(result runtime.Result, failure error) preview.Preview {
	return preview.Preview{Result: result, Where: o.at(result.Site), Findings: o.findings, Failure: failure}
}

type outcomeJSON struct {
	report.Where

	Changes     []preview.Change     `json:"changes"`
	OutputDiff  []runtime.Difference `json:"output_diff,omitempty"`
	Quota       []runtime.QuotaUse   `json:"quota,omitempty"`
	Outputs     *ir.Value            `json:"outputs,omitempty"`
	Diagnostics []report.Diagnostic  `json:"diagnostics"`
	Hooks       []runtime.Hook       `json:"hooks,omitempty"`
	Left        []runtime.Resource   `json:"left,omitempty"`
	Error       string               `json:"error,omitempty"`
}

// showNew prints the findings that have not been shown yet.
func (o *outcome) showNew(p *report.Printer, found []ir.Diagnostic) {
	type identity struct {
		span     ir.Span
		severity ir.Severity
		message  string
	}
	shown := map[identity]bool{}
	for _, d := range o.findings.List {
		shown[identity{d.Span, d.Severity, d.Message}] = true
	}
	o.findings.List = ir.Merge(o.findings.List, found)
	fresh := o.findings
	fresh.List = slices.DeleteFunc(slices.Clone(fresh.List), func(d ir.Diagnostic) bool {
		return shown[identity{d.Span, d.Severity, d.Message}]
	})
	p.Diagnostics(fresh, ir.Warning)
}

// explain prints what the run found, and how to go on.
func (o *outcome) explain(p *report.Printer) {
	if len(o.result.Left) > 0 { // first, or a long list would bury the cause
		p.Linef("the run did not complete; the next one goes on from what exists:")
		p.Resources(o.result.Left)
		p.Linef("")
	}
	o.showNew(p, o.result.Diagnostics)
	if o.result.Encrypted {
		p.Linef("the state is now encrypted: from here on, every command on this stack needs the same %s, and a lost key cannot be recovered", driver.StateKeyVariable)
	}
	if o.result.PlainSecrets && !o.plainState {
		p.Linef("the state holds secrets and is not encrypted: set %s to encrypt them", driver.StateKeyVariable)
	}
	if !errors.Is(o.err, runtime.ErrFailed) {
		return
	}
	for _, hook := range o.result.Hooks {
		p.Linef("to pass the hook, run again with --clear-hook %q", hook.Name+":"+string(hook.Address))
	}
	// These commands have no --info, so the count leaves out what cannot be shown.
	counted := o.findings
	counted.List = slices.DeleteFunc(slices.Clone(counted.List), func(d ir.Diagnostic) bool { return d.Severity == ir.Info })
	p.Summary(counted, ir.Warning)
	if o.command != previewing {
		p.Linef("the %s failed for %s", o.command, o.where())
	}
}

func (o *outcome) json() outcomeJSON {
	all, r := o.findings, o.result
	if login, ok := errors.AsType[driver.LoginError](o.err); ok {
		all.List = append(slices.Clip(all.List), ir.Errorf(ruleLogin, ir.Span{}, "%v", login))
	}
	object := outcomeJSON{Where: o.where(), Changes: o.preview(r, o.err).JSON(), Diagnostics: all.JSON(), Hooks: r.Hooks, Left: r.Left}
	object.OutputDiff, object.Quota = r.OutputDiff, r.Quota
	if o.command == applying {
		outputs := ir.Map(slices.Clone(r.Outputs.Entries())...)
		if !o.showSecrets {
			outputs = outputs.MapChildren(report.Masked)
		}
		object.Outputs = &outputs
	}
	if o.err != nil {
		object.Error = o.err.Error()
	}
	return object
}

// showFindings prints those of the check.
func (o *outcome) showFindings() {
	tell(func(p *report.Printer) { p.Diagnostics(o.findings, ir.Warning) })
}
