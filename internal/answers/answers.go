// Package answers reads the file of --sim-answers.
package answers

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A File holds what the simulated servers say in place of success and dummies.
// The zero value has no answer.
type File struct {
	deployments, signals section
}

// An answer is one entry of the file.
type answer struct {
	pattern ir.Address // it covers what is nested in it, such as a group's members
	at      ir.Span
	body    *ir.Expr
}

// Rule is the name of the findings about the file.
const Rule = "sim-answers"

// Read reads a document of this form, in which each key is optional:
//
//	deployments:
//	  ADDRESS: {outputs: {NAME: VALUE}, exit_code: 0, stdout: "", stderr: "", actions: [CREATE, UPDATE]}
//	signals:
//	  ADDRESS: [{status: SUCCESS, id: 1, data: VALUE, reason: ""}]
//
// A deployment may have a list of answers, for different actions.
func Read(document *ir.Expr) (File, []ir.Diagnostic) {
	var (
		a File
		r reader
	)
	if !document.IsNull() && r.keys(document, "a file of answers", "deployments", "signals") {
		a.deployments = r.section(document.Get("deployments"), r.deployment)
		a.signals = r.section(document.Get("signals"), r.signal)
	}
	return a, r.faults
}

type reader struct{ faults []ir.Diagnostic }

// expect reports a mistake unless ok holds, or the parser has reported one there.
func (r *reader) expect(ok bool, e *ir.Expr, format string, args ...any) bool {
	if !ok && e != nil && e.Kind != ir.BadExpr {
		r.faults = append(r.faults, ir.Errorf(Rule, e.Span, format, args...))
	}
	return ok
}

// keys checks that e is a map with none but these keys.
func (r *reader) keys(e *ir.Expr, what string, known ...string) bool {
	if !r.expect(e != nil && e.Kind == ir.MapExpr, e, "%s is a map with the keys %s", what, strings.Join(known, ", ")) {
		return false
	}
	for _, pair := range e.Pairs {
		if !slices.Contains(known, pair.Key) {
			d := ir.Errorf(Rule, pair.KeySpan, "%s has no key %q", what, pair.Key)
			r.faults = append(r.faults, d.Helpf("its keys are %s", strings.Join(known, ", ")).Suggest(pair.Key, known))
		}
	}
	return true
}

func (r *reader) section(e *ir.Expr, check func(*ir.Expr)) (s section) {
	if e.IsNull() || !r.expect(e.Kind == ir.MapExpr, e, "a map from the addresses of resources to their answers is needed here") {
		return s
	}
	for _, pair := range e.Pairs {
		for _, item := range pair.Value.OneOrMany() {
			check(item)
		}
		s.add(answer{ir.Address(pair.Key), pair.KeySpan, pair.Value})
	}
	return s
}

func (r *reader) deployment(e *ir.Expr) {
	if !r.keys(e, "a deployment's answer", "actions", "exit_code", "outputs", "stderr", "stdout") {
		return
	}
	for key, kind := range map[string]ir.Kind{"exit_code": ir.IntKind, "outputs": ir.MapKind, "stderr": ir.StringKind, "stdout": ir.StringKind} {
		form := map[ir.Kind]string{ir.IntKind: "a whole number", ir.MapKind: "a map from names to values", ir.StringKind: "text"}[kind]
		r.expect(e.Get(key).IsNull() || e.Get(key).Data().Kind() == kind, e.Get(key), "%s must be %s", key, form)
	}
	for _, action := range e.Get("actions").OneOrMany() {
		r.expect(slices.Contains([]string{"CREATE", "UPDATE", "DELETE"}, action.Data().Text()), action, "an action is CREATE, UPDATE or DELETE")
	}
}

func (r *reader) signal(e *ir.Expr) {
	if r.keys(e, "a signal", "data", "id", "reason", "status") {
		status := e.Get("status")
		r.expect(status == nil || slices.Contains([]string{"SUCCESS", "FAILURE"}, status.Data().Text()), status, "a status is SUCCESS or FAILURE")
	}
}

// ForJob returns the first answer that is for this action of a deployment, or null.
func (a File) ForJob(address ir.Address, action string) ir.Value {
	for _, i := range a.deployments.covering(address) {
		for _, e := range a.deployments.entries[i].body.OneOrMany() {
			actions := e.Get("actions").OneOrMany()
			listed := slices.ContainsFunc(actions, func(a *ir.Expr) bool { return a.Data().Text() == action })
			if listed || len(actions) == 0 && action != "DELETE" {
				return e.Data()
			}
		}
	}
	return ir.Null()
}

// ForCondition returns a wait condition's signals, and whether any are given.
func (a File) ForCondition(address ir.Address) ([]*ir.Expr, bool) {
	if found := a.signals.covering(address); found != nil {
		return a.signals.entries[found[0]].body.OneOrMany(), true
	}
	return nil, false
}
