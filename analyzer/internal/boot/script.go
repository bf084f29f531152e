package boot

import (
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/shell"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

const stops = "the script stops there"

// script reads a text if its #! line names a shell.
func (r *reader) script(u use, t *traced.Text) {
	line := shell.FirstLine(t.String)
	name := line.Shell()
	if name == "" || r.hasBadArgument(u, t, line) {
		return
	}
	u.dash = name == "dash" || name == "sh" && (u.dash || isForDebian(t.String))
	r.shell(u, t)
}

// isForDebian goes by the package manager.
func isForDebian(script string) bool {
	return guest.Mentions(script, "apt-get ", "apt install ") && !guest.Mentions(script, "yum", "dnf", "zypper")
}

// hasBadArgument reports a #! line with more on it than Linux can pass on.
func (r *reader) hasBadArgument(u use, t *traced.Text, line shell.Line) bool {
	first, words := t.Line(0), strings.Fields(line.Argument)
	if len(words) < 2 || t.HasHole(first) || strings.Contains(line.Argument, `\n`) { // the last is for literal-newline
		return false
	}
	d := t.Place(first).Findingf("Linux passes all that follows the program on this line as one argument")
	if d.Effect, d.Help = "the script does not start", "move the options to a line of their own, after set"; first.End >= len(t.String)-1 {
		d.Message, d.Help = "all of this script is on its #! line", keepLines
	}
	r.report(shellRule, u.node, d)
	return true
}

func (r *reader) isShell(text string) bool {
	return collect.Cached(&r.valid, text, func() bool { return shell.Parse(text).Fault() == nil })
}

// shell reads a text that a shell runs.
func (r *reader) shell(u use, t *traced.Text) {
	if !collect.IsNew(r.scripts, reading{t.Origin(), t.String, u.dash}) || r.checkPastes(u, t) {
		return
	}
	if excess := shell.Excess(t.String); excess != "" {
		d := t.Place(t.Line(0)).Findingf("this script is not checked, since it has %s", excess)
		r.report(shellRule, u.node, d.Helpf("split it, or check it with shellcheck"))
	}
	script := shell.Parse(t.String)
	if f := script.Fault(); f != nil {
		r.syntaxFault(u, t, f)
		return
	}
	r.checkLeftovers(u, t)
	if u.dash {
		r.checkBashisms(u, t, script)
	}
	if u.atBoot {
		r.checkVariables(u, t, script)
	}
	pitfalls := script.Pitfalls(traced.Filler)
	for _, p := range capped(pitfalls) {
		if at := t.Word(p.Offset); !t.IsSecret(at) {
			d := t.Place(at).Findingf("%s", p.Message)
			d.Effect, d.Help = p.Effect, p.Help
			r.report(commandRule, u.node, d)
		}
	}
}

func (r *reader) syntaxFault(u use, t *traced.Text, f *shell.Fault) {
	if mayMend(t, f.Offset, f.Open) || strings.Contains(f.Message, traced.Filler) || t.HasHole(t.Word(f.Offset)) && !f.Open ||
		len(t.Holes) > 0 && r.isShell(t.Covered(t.Holes, ' ')) {
		return
	}
	values := collect.Where(t.Pastes, func(m traced.Mark) bool { return !t.HasLines(m.Range) && !t.HasHole(m.Range) })
	if paste, found := culprit(t, values, r.isShell); found {
		r.badPaste(u, t, paste, "breaks the syntax of this script", stops, useDocument)
		return
	}
	d := t.Place(t.Word(f.Offset)).Findingf("the shell cannot read this script")
	if d.Effect = stops; !t.IsSecret(t.Line(f.Offset)) {
		d.Label = f.Message
	}
	if strings.Contains(f.Message, "here-document") {
		d.Effect, d.Help = "the rest of the script is taken for the document, and is not run", "end it with a line that has the delimiter alone, with no indent"
	}
	r.report(shellRule, u.node, d)
}

func (r *reader) checkBashisms(u use, t *traced.Text, script shell.Script) {
	f := script.Bashism()
	if f == nil || t.HasHole(t.Word(f.Offset)) || t.IsSecret(t.Word(f.Offset)) || mayMend(t, f.Offset, false) {
		return
	}
	d := t.Place(t.Word(f.Offset)).Findingf("this is for bash, and the script is run by dash")
	d.Label, d.Effect = "dash lacks "+f.Message, "the line fails, or does something else"
	r.report(shellRule, u.node, d.Helpf("/bin/sh is dash on Debian and Ubuntu: use a script that starts with #!/bin/bash"))
}

// mayMend reports whether a hole could make a fault go away. One within a line is taken for a
// word. But one that has a line to itself may be any code, unless it is a resource's attribute.
func mayMend(t *traced.Text, fault int, evenLater bool) bool {
	for _, hole := range t.Holes {
		if hole.Start > fault && !evenLater {
			break
		}
		if standsAlone(t, hole.Range) && !isAttribute(hole.Value) {
			return true
		}
	}
	return false
}

func standsAlone(t *traced.Text, r traced.Range) bool {
	before, after := strings.TrimRight(t.String[:r.Start], " \t"), strings.TrimLeft(t.String[r.End:], " \t\r")
	return (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n')
}

func isAttribute(v ir.Value) bool {
	return inspect.WaitsForAttribute(v) && len(v.Sources()) == 1 && v.Sources()[0].Name != "config"
}

func startsWithHole(t *traced.Text, line traced.Range) bool {
	return strings.HasPrefix(strings.TrimSpace(t.In(line)), traced.Filler)
}
