// Package language lists the rules that the compiler, the evaluator and the
// plan raise. They have a name and a page like any other, and nothing to run.
package language

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

var _ = []*rule.Rule{
	raised("conditional-reference", ir.Error, "a reference to a resource that its condition may leave out"),
	raised(rulename.Config, ir.Error, "a mistake in hotc.yaml, in a target or in a test"),
	raised("constraint", ir.Error, "a value that breaks a constraint of a parameter or a property"),
	raised(rulename.DuplicateKey, ir.Warning, "a key that is given twice in one map"),
	raised("environment-merge", ir.Error, "environment files that Heat cannot merge"),
	raised("evaluated-too-early", ir.Error, "an expression that fails while attributes are still null"),
	raised("facade", ir.Error, "a provider template that does not fit the type it replaces"),
	raised(rulename.FromOutputs, ir.Error, "a parameter that cannot take another stack's output"),
	raised(rulename.HiddenDefault, ir.Warning, "a hidden parameter's default that a plan must leave out"),
	raised(rulename.HostedOn, ir.Error, "a library config whose server cannot be told"),
	raised("ignored-key", ir.Warning, "a key that Heat passes over without a word"),
	raised("include-cycle", ir.Error, "templates that name each other by path"),
	raised(rulename.InvalidCondition, ir.Error, "a condition that is not true or false"),
	raised(rulename.InvalidFunction, ir.Error, "a function whose arguments Heat refuses"),
	raised("invalid-parameter", ir.Error, "a parameter's value or constraint that does not fit its type"),
	raised("invalid-resource", ir.Error, "a resource whose deletion policy or other keys Heat refuses"),
	raised(rulename.Limit, ir.Error, "a stack beyond a limit of the target or of hotc"),
	raised(rulename.MissingFile, ir.Error, "a path that leads to no file"),
	raised("missing-key", ir.Error, "a declaration that lacks a key it must have"),
	raised(rulename.MissingParameter, ir.Error, "a parameter that has no value when the stack is run"),
	raised(rulename.MissingPath, ir.Warning, "a path into a value that finds nothing"),
	raised(rulename.MissingProperty, ir.Error, "a required property that is left out"),
	raised("not-a-function", ir.Error, "a map that looks like a call but is plain data"),
	raised("parameter-declaration", ir.Error, "a parameter whose type or constraints are wrongly declared"),
	raised(rulename.ParameterGroup, ir.Error, "a parameter group that Heat refuses"),
	raised(rulename.PropertyConflict, ir.Error, "a property that is given under both its old and its new name"),
	raised("registry", ir.Error, "an entry of resource_registry that Heat refuses or ignores"),
	raised(rulename.RemoteFile, ir.Warning, "a template or a file at a URL"),
	raised("resource-name", ir.Error, "a name that a resource cannot have"),
	raised("structure", ir.Error, "a part of a template or an environment that has the wrong shape"),
	raised(rulename.Syntax, ir.Error, "text that is not YAML or JSON"),
	raised("template-version", ir.Error, "a template with no version, or with one that does not exist"),
	raised("type-mismatch", ir.Error, "a property's value that Heat cannot convert to its type"),
	raised(rulename.UnknownAttribute, ir.Error, "an attribute that the resource does not have"),
	raised(rulename.UnknownCondition, ir.Error, "a condition that is not declared"),
	raised("unknown-key", ir.Error, "a section or a key that does not exist"),
	raised(rulename.UnknownParameter, ir.Error, "a parameter that is not declared"),
	raised(rulename.UnknownProperty, ir.Error, "a property that the type does not have"),
	raised(rulename.UnknownResource, ir.Error, "a resource that is not declared"),
	raised(rulename.UnknownType, ir.Error, "a resource type that does not exist"),
	raised(rulename.UnreadableFile, ir.Error, "a file that exists but cannot be read"),
	raised(rulename.UnusedSuppression, ir.Warning, "a hotc:ignore comment that silences nothing"),
	raised("yaql", ir.Error, "a YAQL expression that does not parse, or that fails"),
}

func raised(name string, severity ir.Severity, summary string) *rule.Rule {
	return builtin.Define(rule.Rule{Name: name, Summary: summary, Severity: severity})
}
