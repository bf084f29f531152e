package project

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
)

const ignoreMark = "hotc:ignore"

// suppressions reads the comments "# hotc:ignore RULE, RULE reason". Those of one
// file come together and in order.
func suppressions(comments []ir.Span) []setup.Suppression {
	var found []setup.Suppression
	for len(comments) > 0 {
		n := 1
		for n < len(comments) && comments[n].File == comments[0].File && comments[n].Start > comments[n-1].Start {
			n++
		}
		if slices.ContainsFunc(comments[:n], func(c ir.Span) bool { return strings.Contains(c.Text(), ignoreMark) }) {
			found = append(found, suppressionsIn(comments[0].File, comments[:n])...)
		}
		comments = comments[n:]
	}
	return found
}

func suppressionsIn(file *ir.File, comments []ir.Span) []setup.Suppression {
	starts := make(map[int]int, len(comments)) // by line
	for _, comment := range comments {
		starts[file.Position(comment.Start).Line] = comment.Start
	}
	var found []setup.Suppression
	var lines ir.Span
	for _, comment := range comments {
		names := ruleNames(comment)
		if names == nil {
			continue
		}
		// Stacked comments share their lines, which keeps a long run linear.
		if line := file.Position(comment.Start).Line; comment.Start >= lines.End || code(file, line, starts) != "" {
			lines = covered(file, line, starts)
		}
		for _, name := range names {
			s := setup.Suppression{Rule: name.Text(), Span: name, Lines: lines}
			if s.Rule == "" {
				s.Span = comment
			}
			found = append(found, s)
		}
	}
	return found
}

// ruleNames returns the words after the mark that commas join. A comment with the
// mark and no name gives one empty span.
func ruleNames(comment ir.Span) []ir.Span {
	before, rest, marked := strings.Cut(comment.Text(), ignoreMark)
	if !marked || !strings.HasSuffix(strings.TrimRight(before, " \t"), "#") || rest != "" && rest[0] != ' ' && rest[0] != '\t' {
		return nil
	}
	var names []ir.Span
	for more := true; more; {
		rest = strings.TrimLeft(rest, " \t")
		length := strings.IndexAny(rest+" ", " \t,:;#")
		if start := comment.End - len(rest); length > 0 || names == nil {
			names = append(names, ir.Span{File: comment.File, Start: start, End: start + length})
		}
		rest, more = strings.CutPrefix(strings.TrimLeft(rest[length:], " \t"), ",")
	}
	return names
}

// code returns a line without its comment and its margins.
func code(file *ir.File, number int, comments map[int]int) string {
	line := file.Line(number)
	if start, ok := comments[number]; ok {
		line.End = start
	}
	return strings.TrimSpace(line.Text())
}

// covered returns the lines that a comment silences: its own, the next that has
// code if it stands alone, and the first line of the value if that code is a key.
func covered(file *ir.File, line int, comments map[int]int) ir.Span {
	lines := file.Line(line)
	advance := func() {
		for line++; code(file, line, comments) == "" && file.Line(line).End < len(file.Text()); {
			line++
		}
	}
	if code(file, line, comments) == "" {
		advance()
	}
	if strings.HasSuffix(code(file, line, comments), ":") {
		advance()
	}
	lines.End = file.Line(line).End
	return lines
}
