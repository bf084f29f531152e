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
	takeIn  = Words{"import", "importing", "imported", term.Green}
	amend   = Words{"amend", "amending", "amended", term.Blue}
	keep    = Words{"keep", "keeping", "kept", term.Faint}
)

// WordsFor returns the words for an event.
func WordsFor(e runtime.Event) Words {
	return WordsOf(runtime.Change{Action: e.Action, Retained: e.Retained, External: e.External, Imported: e.Imported})
}

// WordsOf returns the words for a change.
func WordsOf(c runtime.Change) Words {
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
	case c.Imported != "":
		return takeIn
	case c.From != "":
		return move
	case len(c.Diff) > 0: // only its deletion policy changes
		return amend
	}
	return keep
}

// Tally counts changes, as in "3 created, 1 kept". A move or an import counts beside what else happens to the resource.
func Tally(changes []runtime.Change, tense func(Words) string) string {
	counts := map[Words]int{}
	for _, c := range changes {
		words := WordsOf(c)
		if counts[words]++; c.Imported != "" && words != takeIn {
			counts[takeIn]++
		}
		if c.From != "" && words != move {
			counts[move]++
		}
	}
	var parts []string
	if counts[keep] == len(changes) {
		parts = append(parts, "no changes")
	}
	for _, w := range []Words{create, read, takeIn, update, amend, replace, remove, letGo, move, keep} {
		if n := counts[w]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, tense(w)))
		}
	}
	return strings.Join(parts, ", ")
}
