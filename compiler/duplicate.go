package compiler

import (
	"strings"

	"github.com/hotc-project/hotc/compiler/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// maxDuplicates is how many one file reports.
const maxDuplicates = 200

func duplicates(document syntax.Document) []ir.Diagnostic {
	var findings []ir.Diagnostic
	for _, dup := range document.Duplicates[:min(len(document.Duplicates), maxDuplicates)] {
		d := ir.Warningf(ruleDuplicate, dup.Kept, "key %q is given twice, and only the last value counts", dup.Key).
			Also(dup.Lost, "this one is lost").Helpf("remove one, or rename it")
		if sameValue(valueSpan(dup.Lost), valueSpan(dup.Kept)) {
			d = ir.Errorf(ruleDuplicate, dup.Kept, "key %q is given twice, with the same value", dup.Key).
				AtMost(ir.Info).Also(dup.Lost, "first given here").Helpf("remove one")
		}
		findings = append(findings, d)
	}
	return findings
}

// lostValues gives the values that duplicate keys lost, by the place of the key
// that replaced each. Only their places are known, which is enough to mask them.
func lostValues(document syntax.Document) map[ir.Span]*ir.Binding {
	lost := map[ir.Span]*ir.Binding{}
	for _, dup := range document.Duplicates[:min(len(document.Duplicates), maxDuplicates)] {
		lost[dup.Kept] = &ir.Binding{Name: dup.Key, NameSpan: dup.Lost, Value: ir.Null().At(valueSpan(dup.Lost))}
	}
	return lost
}

// sameValue reads both values again, so that quotes and comments do not count.
func sameValue(a, b ir.Span) bool {
	const maxReread = 16 << 10
	if a.Text() == b.Text() || max(len(a.Text()), len(b.Text())) > maxReread {
		return a.Text() == b.Text()
	}
	reread := func(value ir.Span) ir.Value {
		document, _ := syntax.Parse(ir.NewFile("", "value: "+strings.TrimSuffix(value.Text(), ",")+"\n"), syntax.Options{})
		if document.Recovered {
			return ir.Poison()
		}
		return document.Root.Data()
	}
	return ir.Equal(reread(a), reread(b))
}

// valueSpan covers the rest of a key's line and the lines that are indented
// below it. In a flow map that is more than the value.
func valueSpan(key ir.Span) ir.Span {
	text := key.File.Text()
	column := key.Start - strings.LastIndexByte(text[:key.Start], '\n') - 1
	value := ir.Span{File: key.File, Start: len(text) - len(strings.TrimLeft(text[key.End:], ": \t"))}
	value.End = value.Start
	offset := value.Start
	for line := range strings.Lines(text[offset:]) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case content == "" || content[0] == '#' && indent <= column:
		case offset == value.Start || indent > column || indent == column && strings.HasPrefix(content+" ", "- "):
			value.End = offset + len(strings.TrimRight(line, " \t\r\n"))
		default:
			return value
		}
		offset += len(line)
	}
	return value
}
