package deploy

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "script-encoding",
	Summary:  "a deployed script that was saved with CRLF or a byte order mark",
	Severity: ir.Warning,
	Run:      findUnrunnableScripts,
})

func findUnrunnableScripts(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config == nil || d.IsIdle() || d.Config.Properties.Get("group").Text() != "script" {
			continue
		}
		text := d.Config.Properties.Get("config")
		first, _, _ := strings.Cut(text.Parts()[0].Text(), "\n")
		var cause string
		switch {
		case strings.HasPrefix(first, "\ufeff#!"):
			cause = "starts with a byte order mark"
		case strings.HasPrefix(first, "#!") && strings.Contains(first, "\r"):
			cause = "has carriage returns at its line ends"
		default:
			continue
		}
		f := pass.Findingf(d.Config.Place("config"), "the script of config %q %s", guest.Name(d.Config), cause)
		f.Effect = "the server does not find the interpreter after #!, and the deployment fails"
		pass.Report(d.Node, guest.Trail(f, text, "the script").Helpf("save it as UTF-8 with LF line ends and no byte order mark"))
	}
}
