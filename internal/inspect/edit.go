package inspect

import "github.com/hotc-project/hotc/ir"

// An Edit replaces the bytes of one text from Start to End by those of another from Start to NewEnd.
type Edit struct {
	From, To           *ir.File
	Start, End, NewEnd int
}

// EditBetween returns the shortest single edit that turns one text into the other.
func EditBetween(from, to *ir.File) Edit {
	a, b := from.Text(), to.Text()
	e := Edit{From: from, To: to, End: len(a), NewEnd: len(b)}
	for _, stride := range []int{256, 1} {
		for e.Start+stride <= min(len(a), len(b)) && a[e.Start:e.Start+stride] == b[e.Start:e.Start+stride] {
			e.Start += stride
		}
	}
	for _, stride := range []int{256, 1} {
		for e.Start+stride <= min(e.End, e.NewEnd) && a[e.End-stride:e.End] == b[e.NewEnd-stride:e.NewEnd] {
			e.End, e.NewEnd = e.End-stride, e.NewEnd-stride
		}
	}
	return e
}

// Move returns where a span of the old text is in the new one, and whether the edit has left it alone.
func (e Edit) Move(span ir.Span) (moved ir.Span, isUntouched bool) {
	shift := func(offset int) int {
		if offset >= e.End {
			return offset - e.End + e.NewEnd
		}
		return min(offset, e.NewEnd)
	}
	return ir.Span{File: e.To, Start: shift(span.Start), End: shift(span.End)}, span.End < e.Start || span.Start > e.End
}
