package heat

import (
	"maps"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// The keys under which a note has the entries that happen once. Heat moves and imports
// nothing, so those entries are the ones that had nothing to do.
const (
	noteMoves   = "moves"
	noteImports = "imports"
	noteReplace = "replace"
)

func withDone(n ir.Value, done state.Done) ir.Value {
	var moves, imports, replace []ir.Value
	for _, m := range done.Moves {
		moves = append(moves, fields.Strings(string(m.From), string(m.To)))
	}
	for _, address := range slices.Sorted(maps.Keys(done.Imports)) {
		imports = append(imports, fields.Strings(string(address), done.Imports[address]))
	}
	for _, pattern := range slices.Sorted(maps.Keys(done.Replace)) {
		replace = append(replace, ir.String(string(pattern)))
	}
	for _, e := range []ir.Entry{{Key: noteMoves, Value: ir.List(moves...)}, {Key: noteImports, Value: ir.List(imports...)}, {Key: noteReplace, Value: ir.List(replace...)}} {
		if e.Value.Len() > 0 {
			n = n.With(e.Key, e.Value)
		}
	}
	return n
}

// done reads them back. What an entry of Replace is still asked of has hotc's mark, or is being replaced.
func (n note) done(rows []*row) state.Done {
	done := state.Done{Imports: map[ir.Address]string{}, Replace: map[ir.Address][]string{}}
	for _, item := range n.Get(noteMoves).Items() {
		if pair := fields.Texts(item); len(pair) == 2 {
			done.Moves = append(done.Moves, state.Move{From: ir.Address(pair[0]), To: ir.Address(pair[1])})
		}
	}
	for _, item := range n.Get(noteImports).Items() {
		if pair := fields.Texts(item); len(pair) == 2 {
			done.Imports[ir.Address(pair[0])] = pair[1]
		}
	}
	for _, text := range fields.Texts(n.Get(noteReplace)) {
		pattern, marks := ir.Address(text), []string{}
		for _, r := range rows {
			if pattern.Covers(r.address) && (r.unlisted || r.isMarkedByHotc()) {
				marks = append(marks, r.Mark)
			}
		}
		done.Replace[pattern] = marks
	}
	return done
}

// hasAll reports whether the operation that sent the note was asked for these replacements.
func (n note) hasAll(replace []ir.Address) bool {
	return !slices.ContainsFunc(replace, func(pattern ir.Address) bool { return !n.lists(noteReplace, string(pattern)) })
}
