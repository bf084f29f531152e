// Package preview shows what a run would do, as text for a terminal or as Markdown
// for a merge request. Both forms have the same lines.
package preview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A Preview is a backend's result, with what it takes to show it.
type Preview struct {
	runtime.Result

	Where report.Where
	// Findings has all diagnostics, and says how files are named.
	Findings report.Findings
	// Failure is the error that the preview ended with, if any.
	Failure error
	// ShowKept lists the resources to which nothing happens, which are otherwise only counted.
	ShowKept bool
	// Others counts the previews with which this one shares a comment.
	Others int
	// Against names the revision that stands for what exists, if no cloud was asked. The working
	// tree may then have Removed the stack, or it may be LeftOut of the comparison.
	Against          string
	Removed, LeftOut bool
}

// listed returns the changes to show: those that erase, and the others.
func (p Preview) listed() (erasing, others []runtime.Change) {
	for _, c := range p.Changes {
		if c.Erases {
			erasing = append(erasing, c)
		} else if c.HasWork() || p.ShowKept {
			others = append(others, c)
		}
	}
	return erasing, others
}

// isKnown reports whether the preview came far enough to say what would change.
func (p Preview) isKnown() bool { return p.Failure == nil && !p.LeftOut || len(p.Changes) > 0 }

// tally counts the changes, as in "1 to update, 3 to keep".
func (p Preview) tally() string {
	text := report.Tally(p.Changes, func(w report.Words) string { return "to " + w.Do })
	if len(p.OutputDiff) > 0 && !slices.ContainsFunc(p.Changes, runtime.Change.HasWork) {
		return strings.Replace(text, "no changes", "only outputs change", 1)
	}
	return text
}

// notes returns the sentences that follow the changes.
func (p Preview) notes() (notes []string) {
	for _, hook := range p.Hooks {
		notes = append(notes, fmt.Sprintf("the run stops at the %s hook of %s, unless it is cleared with --clear-hook", hook.Name, hook.Address))
	}
	if p.Removed {
		notes = append(notes, "the stack is no longer in the project; it stays in the cloud until `hotc destroy` does this")
	}
	if len(p.Quota) > 0 {
		uses := make([]string, len(p.Quota))
		for i, q := range p.Quota {
			uses[i] = fmt.Sprintf("%s %d of %d", q.Name, q.Takes, q.Left)
		}
		notes = append(notes, "the new resources take, of the quota that is left: "+strings.Join(uses, ", "))
	}
	return notes
}

// A narrator tells what lies behind each change.
type narrator struct {
	Preview

	done map[ir.Address]string // what happens to each resource, as in "replaced"
	told map[string]ir.Address // long values, by their lines
}

func (p Preview) narrator() narrator {
	n := narrator{p, make(map[ir.Address]string, len(p.Changes)), map[string]ir.Address{}}
	for _, c := range p.Changes {
		if n.done[c.Address] == "" || c.Action != runtime.Delete {
			n.done[c.Address] = report.WordsOf(c).Done
		}
	}
	return n
}

// remarks returns what is said of a change beside its action.
func remarks(c runtime.Change) string {
	var all []string
	for _, remark := range []struct {
		applies bool
		text    string
	}{
		{c.Possible, "possibly"},
		{len(c.Because) > 0, c.Why()},
		{c.Erases, "(erases its data)"},
		{c.From != "", "(moves from " + string(c.From) + ")"},
		{c.Imported != "", "(takes in " + c.Imported + ")"},
		{c.Retained && c.Action == runtime.Replace, "(the old one stays in the cloud)"},
		{c.Retained && c.Action != runtime.Replace, "(stays in the cloud)"},
		{c.DeleteAction, "(runs its DELETE action)"},
		{c.Temporary, "(deleted when the apply ends)"},
	} {
		if remark.applies {
			all = append(all, remark.text)
		}
	}
	return strings.Join(all, " ")
}

// details returns the lines below a change: where a replacement starts, and then the values.
func (n narrator) details(c runtime.Change) (lines []line) {
	for _, cause := range n.causes(c) {
		text := ""
		for _, address := range cause.Through {
			text += fmt.Sprintf("because %s is %s, ", address, n.done[address])
		}
		if text != "" || cause.File != "" || cause.Parameter != "" {
			lines = append(lines, line{explains, text + root(cause)})
		}
	}
	for i := range c.Diff {
		lines = append(lines, n.once(c.Address, linesOf(c.Diff[i:i+1]))...)
	}
	return lines
}

// once shows a long value the first time only, since the members of a group all have the same.
func (n narrator) once(address ir.Address, lines []line) []line {
	const long = 10
	if len(lines) < long {
		return lines
	}
	text := fmt.Sprintf("%q", lines)
	if first, told := n.told[text]; told {
		return []line{{lines[0].mark, fmt.Sprintf("%s as in %s", lines[0].text, first)}}
	}
	n.told[text] = address
	return lines
}

func root(cause Cause) string {
	what := "`" + strings.Trim(cause.Because, "()") + "`"
	if len(cause.Through) > 0 {
		what = "its " + what
	}
	switch {
	case cause.Parameter != "":
		return fmt.Sprintf("because %s changed with the parameter %s", what, cause.Parameter)
	case cause.File != "":
		return fmt.Sprintf("because %s changed in %s:%d", what, cause.File, cause.Line)
	}
	return runtime.Change{Because: []string{cause.Because}}.Why()
}
