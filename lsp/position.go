package lsp

import (
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/ir"
)

// offsetOf converts a position, whose characters are UTF-16 units. Past the end of
// a line or of the file, it gives that end.
func offsetOf(f *ir.File, p protocol.Position) int {
	line, units := f.Line(int(p.Line)+1), 0
	for i, r := range line.Text() {
		if units += utf16.RuneLen(r); units > int(p.Character) {
			return line.Start + i
		}
	}
	return line.End
}

func positionOf(f *ir.File, offset int) protocol.Position {
	number := f.Position(offset).Line
	before := f.Line(number)
	before.End = max(before.Start, min(offset, before.End))
	all, wide := before.CodePoints() // a wide one takes two units
	return protocol.Position{Line: uint32(number - 1), Character: uint32(all + wide)}
}

func rangeOf(s ir.Span) protocol.Range {
	return protocol.Range{Start: positionOf(s.File, s.Start), End: positionOf(s.File, s.End)}
}

func locationOf(s ir.Span) protocol.Location {
	return protocol.Location{URI: uriOf(s.File.Name()), Range: rangeOf(s)}
}
