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
	stack                   *stackFlags
	plainState, showSecrets bool
	// checked is what was found before the run, and has been shown.
	checked report.Findings
	result  runtime.Result
	err     error
}

func (o outcome) where() report.Where { return o.stack.at(o.result.Site) }

type outcomeJSON struct {
	report.Where

	Changes     []runtime.Change    `json:"changes"`
	Outputs     *ir.Value           `json:"outputs,omitempty"`
	Diagnostics []report.Diagnostic `json:"diagnostics"`
	Hooks       []runtime.Hook      `json:"hooks,omitempty"`
	Left        []runtime.Resource  `json:"left,omitempty"`
	Error       string              `json:"error,omitempty"`
}

// conclude says on standard error what went wrong, prints the result on standard
// output, as JSON or by calling text, and returns the command's error.
func (o outcome) conclude(format string, text func(*report.Printer)) error {
	if errors.As(o.err, &usageError{}) {
		return o.err
	}
	all := o.checked
	all.List = ir.Merge(o.checked.List, o.result.Diagnostics)
	o.explain(all)

	var printErr error
	if format == formatJSON {
		printErr = report.WriteJSON(os.Stdout, o.json(all))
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
		if note := o.encryption(); note != "" {
			p.Linef("%s", note)
		}
		if errors.Is(o.err, runtime.ErrFailed) {
			for _, hook := range o.result.Hooks {
				p.Linef("to pass the hook, run again with --clear-hook %q", hook.Name+":"+string(hook.Address))
			}
			// These commands have no --info, so the count leaves out what cannot be shown.
			all.List = slices.DeleteFunc(slices.Clone(all.List), func(d ir.Diagnostic) bool { return d.Severity == ir.Info })
			p.Summary(all, ir.Warning)
			if o.command != previewing {
				p.Linef("the %s failed for %s", o.command, o.where())
			}
		}
	})
}

const (
	needsKey    = "every command on this stack needs the same " + stateKeyVariable + ", and a lost key cannot be recovered"
	willEncrypt = "the apply will encrypt the state: after it, " + needsKey
)

// encryption returns what there is to say of the state's encryption, or "".
func (o outcome) encryption() string {
	switch {
	case o.result.Encrypted && o.command == previewing:
		return willEncrypt
	case o.result.Encrypted:
		return "the state is now encrypted: from here on, " + needsKey
	case o.result.PlainSecrets && !o.plainState:
		return "the state holds secrets and is not encrypted: set " + stateKeyVariable + " to encrypt them"
	}
	return ""
}

func (o outcome) json(all report.Findings) outcomeJSON {
	if login, ok := errors.AsType[loginError](o.err); ok {
		all.List = append(slices.Clip(all.List), ir.Errorf(ruleLogin, ir.Span{}, "%v", login))
	}
	r := o.result
	object := outcomeJSON{Where: o.where(), Changes: append([]runtime.Change{}, r.Changes...), Diagnostics: all.JSON(), Hooks: r.Hooks, Left: r.Left}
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
