// Package lower turns the document of a template, in HOT or in a
// CloudFormation format, into a module. Package bind then gives its expressions their terms.
//
// Heat meets a template's mistakes at three times, and lowering keeps them
// apart. It reads the version and the parameters of every template that the
// client sends, used or not (Template.all_param_schemata). It reads the rest
// when it makes a stack of the template: those are the module's Faults. A few
// matter only for a resource that is enabled: those are the resource's Faults.
package lower

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

const (
	ruleVersion     = "template-version"
	ruleDeclaration = "parameter-declaration"
	ruleName        = "resource-name"
)

// A Result is a module with what was found in it.
type Result struct {
	// Module has the Faults of a provider template.
	Module *ir.Module
	// Findings hold whether or not the module is used.
	Findings []ir.Diagnostic
	// RootFaults take the place of the module's Faults when it is the root
	// template, of whose outputs Heat asks less.
	RootFaults []ir.Diagnostic
}

type lowering struct {
	module  *ir.Module
	version *versions.Version

	always     shape.Findings
	used       shape.Findings
	asRoot     shape.Findings
	asProvider shape.Findings

	parameters map[string]*ir.Parameter
	// conditionsRefused is set once the conditions section was found too new
	// for the version, which also explains every condition key.
	conditionsRefused bool
}

// Template lowers a document, which is nil for an empty file.
func Template(file *ir.File, document *ir.Expr) Result {
	l := &lowering{module: &ir.Module{File: file, Document: document, Memo: &sync.Map{}}}
	if l.version = l.readVersion(); l.version == nil {
		l.module.Broken = true
	} else {
		l.sections()
	}
	bind.Module(l.module)
	l.module.Faults = slices.Concat(l.used, l.asProvider)
	return Result{l.module, l.always, slices.Concat(l.used, l.asRoot)}
}

func (l *lowering) word(hot string) string { return l.version.Word(hot) }

func (l *lowering) sections() {
	m := l.module
	if m.Version = l.version.Date; !l.version.IsHOT() {
		m.Mappings = nonNull(m.Document.Get("Mappings"))
	}
	m.Description = text(m.Document.Get(l.word("description")))
	l.straySections()

	l.parameters = map[string]*ir.Parameter{}
	for _, pair := range l.entries(l.word("parameters"), &l.always) {
		p := l.parameter(&pair)
		m.Parameters, l.parameters[p.Name] = append(m.Parameters, p), p
	}
	l.parameterGroups()
	l.conditions()
	l.resources()
	for _, pair := range l.entries(l.word("outputs"), &l.used) {
		m.Outputs = append(m.Outputs, l.output(&pair))
	}
}

func (l *lowering) straySections() {
	for _, stray := range shape.Strays(l.module.Document, l.version.Sections) {
		l.used.Add(l.refused(stray, "a template", func(v *versions.Version) []string { return v.Sections }))
		l.conditionsRefused = l.conditionsRefused || stray.Key == l.word("conditions")
		// A map may be a misspelt section, or a declaration that lost its indent.
		l.module.Partial = l.module.Partial || shape.IsMap(stray.Value)
	}
}

// entries returns the declarations of a section.
func (l *lowering) entries(section string, faults *shape.Findings) []ir.Pair {
	pairs, ok := faults.Entries(l.module.Document.Pair(section))
	l.module.Partial = l.module.Partial || !ok
	return pairs
}

// conditions differs from the other sections in that Heat refuses an empty one.
func (l *lowering) conditions() {
	section := l.module.Document.Pair(l.word("conditions"))
	if section == nil || !slices.Contains(l.version.Sections, section.Key) {
		return
	}
	if !shape.IsMap(section.Value) {
		l.used.Mismatch(section, "a map")
		l.module.Partial = true
		return
	}
	for _, pair := range section.Value.Pairs {
		condition := &ir.Condition{Declaration: declaration(&pair)}
		if pair.Value.Scalar.Kind() != ir.BoolKind && !bind.IsConditionCall(pair.Value, l.version) {
			condition.Body = l.notACondition(&pair, "true, false or a condition function")
		}
		l.module.Conditions = append(l.module.Conditions, condition)
	}
}

func (l *lowering) notACondition(pair *ir.Pair, want string) *ir.Expr {
	if len(pair.Value.Pairs) != 1 {
		l.used.Mismatch(pair, want)
		return shape.Bad(pair.Value.Span)
	}
	call := pair.Value.Pairs[0]
	d := ir.Errorf(shape.RuleStructure, call.KeySpan, "%q is not a condition function of version %s", call.Key, l.version.Date)
	d = d.Suggest(call.Key, l.version.ConditionFunctions)
	l.used.Add(l.orNewer(d, call.Key, func(v *versions.Version) []string { return v.ConditionFunctions }))
	return shape.Bad(pair.Value.Span)
}

func declaration(pair *ir.Pair) ir.Declaration {
	return ir.Declaration{Name: pair.Key, NameSpan: pair.KeySpan, Body: pair.Value}
}

func nonNull(e *ir.Expr) *ir.Expr {
	if e.IsNull() {
		return nil
	}
	return e
}

// text returns a description, for which Heat takes any value.
func text(e *ir.Expr) string {
	if e.IsNull() || e.Kind != ir.ScalarExpr {
		return ""
	}
	return e.Scalar.PythonText()
}
