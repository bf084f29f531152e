package planner

import (
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// wildcard stands for any one name in a move, as for each member of a group.
const wildcard = "*"

// entries finds the move for an address. The zero value has none.
type entries struct {
	byFrom   map[ir.Address]runtime.Move
	patterns []runtime.Move // those that have a wildcard
}

func (e *entries) add(m runtime.Move) {
	if e.byFrom == nil {
		e.byFrom = map[ir.Address]runtime.Move{}
	}
	if e.byFrom[m.From] = m; wildcardsIn(m.From) > 0 {
		e.patterns = append(e.patterns, m)
	}
}

// at returns the entry that names an address, and where it moves that.
func (e *entries) at(address ir.Address) (m runtime.Move, to ir.Address, named bool) {
	if m, named := e.byFrom[address]; named {
		return m, m.To, true
	}
	for _, m := range e.patterns {
		if names, fits := match(m.From, address); fits {
			for name := range strings.SplitSeq(string(m.To), "/") {
				if name == wildcard && len(names) > 0 {
					name, names = names[0], names[1:]
				}
				to = to.Child(name)
			}
			return m, to, true
		}
	}
	return m, "", false
}

// onward returns where the innermost entry that is not taken yet moves an address, and takes it.
func (e *entries) onward(taken map[ir.Address]bool, address ir.Address) (ir.Address, bool) {
	for outer := address; outer != ""; outer = outer.Parent() {
		if m, to, named := e.at(outer); named && !taken[m.From] {
			taken[m.From] = true
			return to + address[len(outer):], true
		}
	}
	return "", false
}

// match returns the names that a pattern's wildcards stand for in an address.
func match(pattern, address ir.Address) (names []string, fits bool) {
	want, have := strings.Split(string(pattern), "/"), strings.Split(string(address), "/")
	if len(want) != len(have) || address == "" {
		return nil, false
	}
	for i, name := range want {
		if name == wildcard {
			names = append(names, have[i])
		} else if name != have[i] {
			return nil, false
		}
	}
	return names, true
}

func wildcardsIn(pattern ir.Address) int {
	names, _ := match(pattern, pattern)
	return len(names)
}
