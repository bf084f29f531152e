package text

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Text.Define(rule.Rule{
	Name:     "literal-newline",
	Summary:  `a delimiter of \n outside double quotes, which is a backslash and an n`,
	Severity: ir.Warning,
	Run:      findLiteralNewlines,
})

func findLiteralNewlines(pass *rule.Pass) {
	for _, t := range calls.Templates.Of(pass) {
		for _, e := range unusual.Of(t.Module).scripts {
			reportOneLineScript(pass, e)
		}
		for _, args := range calls.ArgsOf(t.Module, function.Join, function.Split, function.FnSplit) {
			if len(args.Items) == 0 {
				continue
			}
			for _, delimiter := range textsAt(pass, t, args.Items[0]) {
				reportLiteralNewline(pass, delimiter, args.Items[0].Span)
			}
		}
	}
}

// reportOneLineScript looks at a script's first line, where no backslash belongs.
func reportOneLineScript(pass *rule.Pass, e *ir.Expr) {
	text := e.Scalar.Text()
	if !strings.HasPrefix(text, "#!") && !strings.HasPrefix(text, "#cloud-config") {
		return
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Contains(first, `\n`) && strings.HasPrefix(e.Span.Text(), "'") {
		d := pass.Findingf(e.Span, `\n is a backslash and a letter here, since only double quotes have escapes`)
		d.Effect = "the script stays on its first line, and nothing in it runs"
		pass.Report(nil, d.Helpf("use double quotes, or a block that starts with |"))
	}
}

func reportLiteralNewline(pass *rule.Pass, delimiter ir.Value, use ir.Span) {
	text, at := delimiter.Text(), delimiter.Origin().Or(use)
	if !strings.Contains(text, `\`) {
		return
	}
	onlyEscapes := strings.Trim(strings.NewReplacer(`\n`, "", `\r`, "", `\t`, "").Replace(text), " ,;-") == ""
	// "\\n" is written on purpose, to make an escape for something else to read.
	if !onlyEscapes || strings.HasPrefix(at.Text(), `"`) || delimiter.IsSecret() {
		return
	}
	d := pass.Findingf(at, "%s is a backslash and a letter here, since only double quotes have escapes", text)
	if at != use {
		d = d.Also(use, "it is used as a delimiter here")
	}
	pass.Report(nil, d.Helpf(`write "%s", or "%s" if the backslash is meant`, text, strings.ReplaceAll(text, `\`, `\\`)))
}

// textsAt returns the strings that e is known to be: written out, read from a
// file, or a parameter's value in the template's stacks.
func textsAt(pass *rule.Pass, t *calls.Template, e *ir.Expr) []ir.Value {
	if _, written := e.Text(); written {
		return []ir.Value{e.Data()}
	}
	if ref, isFile := e.Term.(*ir.FileRef); isFile {
		if text, read := pass.Graph.Program.Data[t.Links[ref.Args.Scalar.Text()]]; read {
			return []ir.Value{ir.String(text).At(e.Span)}
		}
	}
	return t.ValuesAt(e, func(v ir.Value) bool { return v.Text() != "" })
}
