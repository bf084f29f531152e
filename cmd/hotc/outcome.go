package main

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// An outcome is how a preview, an apply or a destroy ended.
type outcome struct {
	// checked is what was found before the run, and has been shown.
	checked report.Findings
	result  runtime.Result
	err     error
}

type outcomeJSON struct {
	Changes     []runtime.Change    `json:"changes"`
	Outputs     *ir.Value           `json:"outputs,omitempty"`
	Diagnostics []report.Diagnostic `json:"diagnostics"`
	Hooks       []runtime.Hook      `json:"hooks,omitempty"`
	Left        []runtime.Resource  `json:"left,omitempty"`
	Error       string              `json:"error,omitempty"`
}

// conclude says on standard error what went wrong, prints the result on standard
// output, as JSON or by calling text, and returns the command's error.
func (o outcome) conclude(format string, withOutputs bool, text func(*report.Printer)) error {
	if errors.As(o.err, &usageError{}) {
		return o.err
	}
	all := o.checked
	all.List = ir.Merge(o.checked.List, o.result.Diagnostics)
	o.explain(all)

	var printErr error
	if format == formatJSON {
		printErr = report.WriteJSON(os.Stdout, o.json(all, withOutputs))
	} else {
		printErr = show(os.Stdout, text)
	}
	if errors.Is(o.err, runtime.ErrFailed) {
		return errReported
	}
	return cmp.Or(o.err, printErr)
}

// explain prints what the run found that the checks before it had not.
func (o outcome) explain(all report.Findings) {
	type identity struct {
		span     ir.Span
		severity ir.Severity
		message  string
	}
	shown := map[identity]bool{}
	for _, d := range o.checked.List {
		shown[identity{d.Span, d.Severity, d.Message}] = true
	}
	fresh := all
	fresh.List = slices.DeleteFunc(slices.Clone(all.List), func(d ir.Diagnostic) bool {
		return shown[identity{d.Span, d.Severity, d.Message}]
	})
	tell(func(p *report.Printer) {
		if len(o.result.Left) > 0 { // first, or a long list would bury the cause
			p.Linef("the run did not complete; the next one goes on from what exists:")
			p.Resources(o.result.Left)
			p.Linef("")
		}
		p.Diagnostics(fresh, ir.Warning)
		if o.result.PlainSecrets {
			p.Linef("the state holds secrets and is not encrypted: set %s to encrypt them", stateKeyVariable)
		}
		if errors.Is(o.err, runtime.ErrFailed) {
			for _, hook := range o.result.Hooks {
				p.Linef("to pass the hook, run again with --clear-hook %q", hook.Name+":"+string(hook.Address))
			}
			// These commands have no --info, so the count leaves out what cannot be shown.
			all.List = slices.DeleteFunc(slices.Clone(all.List), func(d ir.Diagnostic) bool { return d.Severity == ir.Info })
			p.Summary(all, ir.Warning)
		}
	})
}

func (o outcome) json(all report.Findings, withOutputs bool) outcomeJSON {
	r := o.result
	object := outcomeJSON{Changes: append([]runtime.Change{}, r.Changes...), Diagnostics: all.JSON(), Hooks: r.Hooks, Left: r.Left}
	if withOutputs {
		object.Outputs = new(ir.Map(slices.Clone(r.Outputs.Entries())...))
	}
	if o.err != nil {
		object.Error = o.err.Error()
	}
	return object
}
