package planner

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// renamed guesses the step that a record which goes was renamed to, or gives nil.
func (f *forecast) renamed(record *state.Record) *Step {
	if f.renames == nil {
		f.renames = f.pairRenames()
	}
	return f.renames[record.Mark]
}

// pairRenames pairs those that are most alike first, since a wrong guess would give one's data to another.
func (f *forecast) pairRenames() map[string]*Step {
	pairs, taken := map[string]*Step{}, map[*Step]bool{}
	for _, likeness := range []func(at ir.Address, properties ir.Value) string{
		func(at ir.Address, properties ir.Value) string { return at.Name() + " " + keyOf(properties.Sorted()) },
		func(_ ir.Address, properties ir.Value) string { return keyOf(properties.Sorted()) },
		func(at ir.Address, _ ir.Value) string { return at.Name() },
		func(ir.Address, ir.Value) string { return "" },
	} {
		waiting := map[[2]string][]*Step{}
		for _, s := range f.Steps {
			if s.Makes() && !s.External && !taken[s] && !slices.Contains(s.Because, becauseGone) && (s.Old == nil || s.Old.Type != s.Type) {
				key := [2]string{s.Type, likeness(s.Address, s.Node.Properties)}
				waiting[key] = append(waiting[key], s)
			}
		}
		for _, r := range f.Removals {
			stays := f.Step(r.Address) != nil && f.Step(r.Address).Type == r.Type // under its name, to be replaced
			if stays || pairs[r.Record.Mark] != nil || r.Record.Stack != nil || r.Record.Superseded() || !f.Whole(r.Record) {
				continue
			}
			if key := [2]string{r.Type, likeness(r.Address, r.Record.Properties.Value)}; len(waiting[key]) > 0 {
				s := waiting[key][0]
				pairs[r.Record.Mark], taken[s], waiting[key] = s, true, waiting[key][1:]
			}
		}
	}
	return pairs
}

// moveHelp says how to tell that a record is the resource of a step, which may be nil.
func (f *forecast) moveHelp(record *state.Record, s *Step) string {
	if f.FixedAddresses {
		return "if it was renamed, put the old name back"
	}
	if s == nil {
		return "if it was renamed, say so under moved in hotc.yaml, or with --move"
	}
	from, to := record.Address, s.Address
	for f.movesWithItsStack(record, to) {
		record, to = f.Have.Get(record.Parent), to.Parent()
		from = record.Address
	}
	if was := f.origins[record.Mark]; was != "" { // a stack around it moves already
		from = was
	}
	return fmt.Sprintf("if it was renamed, add `moved: {%s: %s}` to the stack in hotc.yaml, or pass --move %s", yamlWord(from), yamlWord(to), shellWord(string(from+"="+to)))
}

// movesWithItsStack reports whether a record would get to an address if the stack around it, which goes, were a new one.
func (f *forecast) movesWithItsStack(record *state.Record, to ir.Address) bool {
	old, s := f.Have.Get(record.Parent), f.Step(to.Parent())
	return record.Address.Name() == to.Name() && old.Mark != state.Root && !f.claimed[old.Mark] &&
		s != nil && s.Have == nil && fills(old, s.Node)
}

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.][\w./=-]*$`) })

func yamlWord(address ir.Address) string {
	if plainWord().MatchString(string(address)) {
		return string(address)
	}
	return strconv.Quote(string(address))
}

func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
