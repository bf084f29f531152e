package ir_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestPositionsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a", "\t", "é", "日", "😀", "ש", "\u0301", "\n", "\r\n", "\r"}
	for range 500 {
		var text strings.Builder
		places := map[int]ir.Position{0: {Line: 1, Column: 1}}
		for range random.IntN(20) {
			piece, next := pieces[random.IntN(len(pieces))], places[text.Len()]
			if piece == "\n" && strings.HasSuffix(text.String(), "\r") {
				continue // the two would be one line ending
			}
			if next.Column++; strings.ContainsAny(piece, "\r\n") {
				next = ir.Position{Line: next.Line + 1, Column: 1}
			}
			text.WriteString(piece)
			places[text.Len()] = next
		}
		file := ir.NewFile("f", text.String())
		for offset, want := range places {
			if got := file.Position(offset); got != want {
				t.Fatalf("%q: %d is at %v, but got %v", file.Text(), offset, want, got)
			}
		}
	}
}

func TestPlacesOutOfRange(t *testing.T) {
	file := ir.NewFile("f", "ab\r\ncd")
	for line, want := range map[int]string{-1: "ab", 2: "cd", 9: ""} {
		if got := file.Line(line).Text(); got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
	for offset, want := range map[int]ir.Position{-1: {Line: 1, Column: 1}, 99: {Line: 2, Column: 3}} {
		if got := file.Position(offset); got != want {
			t.Errorf("%d: got %v, want %v", offset, got, want)
		}
	}
}

func TestSpans(t *testing.T) {
	file := ir.NewFile("dir/f", "ab\r\n日本")
	line, last, nowhere := file.Line(2), ir.Span{File: file, Start: 7, End: 10}, ir.Span{}
	if got := file.Line(1).Text() + " " + last.Text() + " " + last.String() + " " + nowhere.String(); got != "ab 本 dir/f:2:2 -" {
		t.Errorf("got %s", got)
	}
	if !line.Contains(last) || last.Contains(line) || line.Contains(nowhere) {
		t.Error("only the line contains the other")
	}
	if nowhere.Or(line) != line || last.Or(line) != last {
		t.Error("Or gives the first span that is somewhere")
	}
}

func TestColumnsOnALongLine(t *testing.T) {
	const piece, count = "aé€😀", 500
	f := ir.NewFile("f", "é\n"+strings.Repeat(piece, count))
	for i := range count {
		before := ir.Span{File: f, Start: 3, End: 3 + i*len(piece)}
		if all, wide := before.CodePoints(); all != 4*i || wide != i || f.Position(before.End) != (ir.Position{Line: 2, Column: 4*i + 1}) {
			t.Fatalf("after %d pieces: %d code points, %d wide, at %v", i, all, wide, f.Position(before.End))
		}
	}
}
