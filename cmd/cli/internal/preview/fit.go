package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
)

// Limit is the most bytes of Markdown. A comment on GitHub may have 65,536 characters, and a job may add a line.
const Limit = 65_000

// A rank says how late a line is cut. The lowest is the last to go.
type rank int

const (
	rankErasure rank = iota
	rankError
	rankRemoval
	rankChange
	rankFirstValue // the first few lines of a change
	rankCreate
	rankValue
	rankNewValue
	rankWarning
	rankKept
)

// An entry is one line of a block of code.
type entry struct {
	text string
	rank rank
}

// A block is about one thing. The ranks of its entries never fall.
type block struct {
	head  entry
	lines []entry
}

// A section is one block of code under a title.
type section struct {
	title, language string
	blocks          [][]entry
}

func (s *section) add(b block) {
	all := append([]entry{b.head}, b.lines...)
	for i := range all {
		all[i].text = term.Safe(all[i].text)
	}
	s.blocks = append(s.blocks, all)
}

const (
	cutLines = "    … %d more lines are cut"
	cutParts = "… %d more are cut"
	cutNote  = "\n**This preview is cut to fit.** `hotc preview` shows all of it.\n"
)

// fit writes sections in at most so many bytes. It cuts what matters least, and long blocks before short ones.
func fit(sections []section, room int) string {
	if text := write(sections, nil); len(text) <= room {
		return text
	}
	const longest = 500 // bytes of a line, which also bounds a fence
	type place struct{ section, block, line int }
	var places []place
	for i, s := range sections {
		room -= len(s.title) + len(cutParts) + 2*longest + 50
		for j, b := range s.blocks {
			for k := range b {
				b[k].text, places = clip(b[k].text, longest), append(places, place{i, j, k})
			}
		}
	}
	at := func(p place) entry { return sections[p.section].blocks[p.block][p.line] }
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(at(a).rank, at(b).rank), cmp.Compare(a.line, b.line)) })
	kept, room := map[[2]int]int{}, room-len(cutNote)
	for _, p := range places {
		room -= len(at(p).text) + 1
		if size := len(sections[p.section].blocks[p.block]); p.line == 0 && size > 1 {
			room -= len(cutLines) + 10
		} else if p.line > 0 && p.line == size-1 {
			room += len(cutLines) + 10
		}
		if room < 0 {
			break
		}
		kept[[2]int{p.section, p.block}]++
	}
	return cutNote + write(sections, kept)
}

// write gives so many lines of each block, by section and block, or with nil all of them.
func write(sections []section, kept map[[2]int]int) string {
	var all strings.Builder
	for i, s := range sections {
		var body strings.Builder
		missing := 0
		for j, b := range s.blocks {
			n := len(b)
			if kept != nil {
				n = kept[[2]int{i, j}]
			}
			for _, e := range b[:n] {
				body.WriteString(e.text + "\n")
			}
			if n == 0 {
				missing++
			} else if n < len(b) {
				fmt.Fprintf(&body, cutLines+"\n", len(b)-n)
			}
		}
		if missing > 0 {
			fmt.Fprintf(&body, cutParts+"\n", missing)
		}
		if ticks := fence(body.String(), 3); len(s.blocks) > 0 {
			fmt.Fprintf(&all, "\n#### %s\n\n%s%s\n%s%s\n", s.title, ticks, s.language, &body, ticks)
		}
	}
	return all.String()
}

// clip cuts text to about so many bytes.
func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
