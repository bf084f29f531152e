// Package boot holds the rules on what a guest does with its user data and its scripts.
// One reader goes through those texts, and each rule reports its share of what that finds.
package boot

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

const (
	configRule   = "cloud-config"
	mergeRule    = "user-data-merge"
	userRule     = "default-user"
	typeRule     = rulename.UserDataType
	pasteRule    = "pasted-value"
	shellRule    = "shell-syntax"
	commandRule  = "shell-command"
	leftoverRule = "unfilled-placeholder"
	sizeRule     = "user-data-size"
)

var (
	_ = define(configRule, ir.Warning, "a cloud-config that cloud-init cannot read, or reads otherwise than it is meant")
	_ = define(mergeRule, ir.Warning, "parts of the user data that replace each other")
	_ = define(userRule, ir.Warning, "a list of users that leaves out the one who gets the server's key")
	_ = define(typeRule, ir.Warning, "a part of the user data that the guest does not take for what it is")
	_ = define(pasteRule, ir.Warning, "a value that cannot work where it is pasted into a script or a cloud-config")
	_ = define(shellRule, ir.Warning, "a script that its shell cannot read")
	_ = define(commandRule, ir.Warning, "a command in a script that does not do what it seems to")
	_ = define(leftoverRule, ir.Warning, "a variable or a placeholder in a script or a cloud-config that nothing fills in")
	_ = define(sizeRule, ir.Error, "user data that is larger than Nova takes")
)

func define(name string, severity ir.Severity, summary string) *rule.Rule {
	return builtin.Define(rule.Rule{Name: name, Summary: summary, Severity: severity, Run: func(pass *rule.Pass) {
		for _, f := range findings.Of(pass)[name] {
			pass.Report(f.node, f.Diagnostic)
		}
	}})
}
