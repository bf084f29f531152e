package report

import (
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/runtime"
)

// Words say what happens to a resource, in each tense.
type Words struct {
	Do, Doing, Done string
	Style           term.Style
}

var (
	create  = Words{"create", "creating", "created", term.Green}
	read    = Words{"read", "reading", "read", term.Plain}
	update  = Words{"update", "updating", "updated", term.Blue}
	replace = Words{"replace", "replacing", "replaced", term.Yellow}
	remove  = Words{"delete", "deleting", "deleted", term.Red}
	letGo   = Words{"let go", "letting go", "let go", term.Yellow}
	move    = Words{"move", "moving", "moved", term.Blue}
	keep    = Words{"keep", "keeping", "kept", term.Faint}
)

// WordsFor returns the words for an event.
func WordsFor(e runtime.Event) Words {
	return wordsOf(runtime.Change{Action: e.Action, Retained: e.Retained, External: e.External})
}

func wordsOf(c runtime.Change) Words {
	switch {
	case c.Action == runtime.Create && c.External:
		return read
	case c.Action == runtime.Create:
		return create
	case c.Action == runtime.Update:
		return update
	case c.Action == runtime.Replace:
		return replace
	case c.Action == runtime.Delete && c.Retained:
		return letGo
	case c.Action == runtime.Delete:
		return remove
	case c.From != "":
		return move
	}
	return keep
}

// tally counts changes, as in "3 created, 1 kept".
func tally(changes []runtime.Change, tense func(Words) string) string {
	counts := map[Words]int{}
	for _, c := range changes {
		counts[wordsOf(c)]++
	}
	var parts []string
	if counts[keep] == len(changes) {
		parts = append(parts, "no changes")
	}
	for _, w := range []Words{create, read, update, replace, remove, letGo, move, keep} {
		if n := counts[w]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, tense(w)))
		}
	}
	return strings.Join(parts, ", ")
}

// remarks returns what a preview says of a change beside its action.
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
