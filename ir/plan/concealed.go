package plan

import "github.com/hotc-project/hotc/ir"

// A concealedPart is the part of an environment where a position would tell the length
// of a secret: the rest of its line, and after a secret of several lines, the
// rest of the file.
type concealedPart struct {
	fromOffset int
	fromColumn map[int]int // by line
}

func concealedParts(secrets []ir.Span) map[*ir.File]*concealedPart {
	all := map[*ir.File]*concealedPart{}
	for _, span := range secrets {
		if !span.IsValid() {
			continue
		}
		s := all[span.File]
		if s == nil {
			s = &concealedPart{fromOffset: len(span.File.Text()), fromColumn: map[int]int{}}
			all[span.File] = s
		}
		start, end := span.File.Position(span.Start), span.File.Position(span.End)
		if start.Line != end.Line {
			s.fromOffset = min(s.fromOffset, span.Start)
		} else if column, ok := s.fromColumn[start.Line]; !ok || start.Column < column {
			s.fromColumn[start.Line] = start.Column
		}
	}
	return all
}

func (s *concealedPart) covers(file *ir.File, offset int) bool {
	if s == nil {
		return false
	}
	at := file.Position(offset)
	column, ok := s.fromColumn[at.Line]
	return offset > s.fromOffset || ok && at.Column > column
}
