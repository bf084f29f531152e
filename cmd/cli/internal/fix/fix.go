// Package fix applies the edits that diagnostics carry. It tries them in memory
// first, and leaves every other byte of a file as it is.
package fix

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// maxRounds bounds the checks of one run. A fix can bring another mistake to light.
const maxRounds = 16

// A Check returns the findings about the files of a source.
type Check func(compiler.Source) ([]ir.Diagnostic, error)

// Prepare returns the files with every fix made that holds up. A fix does not hold
// up if the check then finds as bad a fault in the text that it wrote: so it is when
// an alias shares that text with a place where it was right.
func Prepare(check Check) (*Draft, error) {
	draft := &Draft{}
	found, err := check(draft)
	for range maxRounds {
		if err != nil {
			return nil, err
		}
		next, made := draft.with(found)
		if len(made) == 0 {
			break
		}
		var after []ir.Diagnostic
		after, err = check(next)
		if harmful := harmfulAmong(made, after); len(harmful) > 0 {
			found = slices.Clone(found)
			for _, i := range harmful {
				found[i].Edits = nil
			}
			continue
		}
		draft, found = next, after
	}
	return draft, err
}

// A change is an edit that has been made.
type change struct {
	ir.Edit

	finding  int // the index of its diagnostic
	severity ir.Severity
	start    int // of its text in the new file
}

// with returns the draft with the diagnostics' edits made, by file name. A fix is
// made whole or not at all, and one that overlaps an earlier one is left for later.
func (d *Draft) with(found []ir.Diagnostic) (*Draft, map[string][]change) {
	made := map[string][]change{}
	formats, edited := map[string]*format{}, map[string]bool{}
	canEdit := func(e ir.Edit) bool {
		if !e.Span.IsValid() {
			return false
		}
		name := e.Span.File.Name()
		stored := collect.Cached(&formats, name, func() *format { return d.formatOf(e.Span.File, edited) })
		if stored != nil {
			edited[stored.path] = true
		}
		_, overlaps := slices.BinarySearchFunc(made[name], e, order)
		return stored != nil && !overlaps
	}
	for i, finding := range found {
		if slices.ContainsFunc(finding.Edits, func(e ir.Edit) bool { return !canEdit(e) }) {
			continue
		}
		for _, e := range finding.Edits {
			name := e.Span.File.Name()
			if at, overlaps := slices.BinarySearchFunc(made[name], e, order); !overlaps {
				made[name] = slices.Insert(made[name], at, change{Edit: e, finding: i, severity: finding.Severity})
			}
		}
	}

	next := &Draft{files: map[string]*file{}}
	maps.Copy(next.files, d.files)
	for name, changes := range made {
		next.rewrite(formats[name], changes)
	}
	return next, made
}

// order compares places. Those that overlap, or start together, are equal.
func order(c change, e ir.Edit) int {
	switch {
	case c.Span.Start < e.Span.Start && c.Span.End <= e.Span.Start:
		return -1
	case e.Span.Start < c.Span.Start && e.Span.End <= c.Span.Start:
		return 1
	}
	return 0
}

// harmfulAmong returns the indexes of the findings whose fixes did not hold up.
func harmfulAmong(made map[string][]change, after []ir.Diagnostic) (harmful []int) {
	var known anchors
	for _, d := range after {
		if !d.Span.IsValid() {
			continue
		}
		changes := made[d.Span.File.Name()]
		i, inside := slices.BinarySearchFunc(changes, known.written(d.Span), func(c change, offset int) int {
			if offset < c.start {
				return 1
			}
			return min(0, c.start+len(c.Text)-1-offset)
		})
		if inside && (d.Severity <= changes[i].severity || d.Rule == rulename.DuplicateKey) {
			harmful = append(harmful, changes[i].finding)
		}
	}
	return harmful
}

// anchors has, for each file and name, the offsets of the text after "&name ", in order.
type anchors map[*ir.File]map[string][]int

// written returns the offset of a span's text, which for an alias is after its anchor.
func (a *anchors) written(s ir.Span) int {
	name, isAlias := strings.CutPrefix(s.Text(), "*")
	if !isAlias {
		return s.Start
	}
	offsets := collect.Cached(a, s.File, func() map[string][]int { return anchorsIn(s.File.Text()) })[name]
	if i, _ := slices.BinarySearch(offsets, s.Start+1); i > 0 {
		return offsets[i-1]
	}
	return s.Start
}

func anchorsIn(text string) map[string][]int {
	offsets, end := map[string][]int{}, -1
	for piece := range strings.SplitSeq(text, "&") {
		name, rest, isAnchor := strings.Cut(piece, " ")
		if end += 1 + len(piece); isAnchor && end > len(piece) {
			offsets[name] = append(offsets[name], end-len(strings.TrimLeft(rest, " ")))
		}
	}
	return offsets
}
