package syntax

import (
	"math"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

const (
	unclosedBracket = "this bracket is never closed"
	unclosedQuote   = "this quote is never closed"
	missingColon    = `this key has no ":" after it`
	valueExpected   = "a value is expected here"
	valueHelp       = `remove a stray comma, and write no "-" before the items inside brackets`
	quoteIt         = "put the whole value in quotes"
)

// A mistake is a syntax error, with what tells it from an echo of an earlier one.
type mistake struct {
	ir.Diagnostic
	indent  int  // of its line
	spreads bool // it may change how all the rest of the file is read
}

// recovery is what the parser keeps to go on after a mistake. The first mistake
// in a node is its fault. The node is read to its end all the same, and then the
// fault is committed and the rest of the entry skipped.
type recovery struct {
	fault     *mistake
	faultLine int
	reported  int      // how many diagnostics there were before the node in hand
	previous  *mistake // the last that was committed
	leftmost  int      // the least column of a key since then

	rereading bool // see outerBrackets
	overruns  int

	entries []entry
	misfits []misfit
}

func quote(c byte) string { return `"` + string(rune(c)) + `"` }

func (b *builder) restOfLine(at int) ir.Span { return b.span(at, restOfLine(b.file.Text(), at)) }

func mistakeAt(span ir.Span, message, help string) mistake {
	return mistake{Diagnostic: syntaxError(span, message, help)}
}

func (p *parser) tabAt(at int) mistake {
	m := mistakeAt(p.character(at), "YAML does not allow a tab as indentation", "indent with spaces")
	m.spreads = true
	return m
}

func (p *parser) badDirective(at int) mistake {
	return mistakeAt(p.character(at), `this line starts with "%" but is no valid YAML directive`, "remove it, or quote the key")
}

// fail finds fault with the character at an offset.
func (p *parser) fail(at int, message, help string) {
	p.failWith(mistakeAt(p.character(at), message, help))
}

func (p *parser) failWith(m mistake) {
	if p.fault == nil {
		first := m
		p.fault, p.faultLine = &first, p.line
	}
}

// failAfter explains the text that follows a value on its line.
func (p *parser) failAfter(n *node) {
	switch p.pos = skipBlanks(p.text, p.pos); {
	case p.atIndicator(':') && p.startsLine():
		p.fail(p.pos, `this ":" has no key before it`, "put it on the line of its key")
	case p.atIndicator(':') && n.start >= p.line && p.pos-n.start > maxKeyLength:
		p.fail(p.pos, `a key cannot be longer than 1024 characters, and a value without quotes cannot hold ": "`, `shorten the key, or `+quoteIt)
	case p.atIndicator(':'):
		p.fail(p.pos, `a value without quotes cannot hold ": " or end with ":"`, quoteIt+", or move the second key to a line of its own")
	case isCloser(p.peek()):
		p.fail(p.pos, "this bracket closes nothing", "remove it, or add the bracket that it should close")
	case n.style == absent:
		p.fail(p.pos, valueExpected, valueHelp)
	case n.style == quoted:
		p.fail(p.pos, "there is more text after the closing quote", `quote the whole value, and write a quote inside it as '' or \"`)
	default:
		p.fail(p.pos, "there is more text after the end of the value", "remove it, or "+quoteIt)
	}
}

// failAsKey explains a node that stands among the keys of a map, and has no ":".
func (p *parser) failAsKey(n *node) {
	const orIndent = ", or indent the line further if it continues the value above"
	switch span := p.restOfLine(n.start); {
	case !p.atLineEnd() && (n.style == absent || n.style == plain):
		p.failAfter(n)
	case strings.Contains(span.Text(), ":\u00a0"):
		p.failWith(mistakeAt(span, `the ":" of this key has a no-break space after it`, "replace it with an ordinary space"))
	case strings.Contains(span.Text(), ":"):
		p.failWith(mistakeAt(span, `this line is not of the form "key: value"`, `put a space after the ":" of a key`+orIndent))
	default:
		p.failWith(mistakeAt(span, missingColon, `write "key: value"`+orIndent))
	}
}

// commitFault reports the fault of the node in hand, in place of what else seemed wrong with it.
func (p *parser) commitFault() {
	if !p.refused {
		p.diagnostics = p.diagnostics[:p.reported]
	}
	p.commit(*p.fault)
	p.fault = nil
}

// commit reports a mistake, unless it may be an echo of the one before. It is surely
// none if a key further left than both lies between them.
func (p *parser) commit(m mistake) {
	before := p.previous
	if before != nil && before.spreads {
		return
	}
	m.indent = indentation(p.file.Text(), m.Span.Start)
	// The earlier line may itself be indented one too far.
	if before == nil || p.leftmost < max(1, min(before.indent-1, m.indent)) {
		p.report(m.Diagnostic)
	}
	last := m
	p.previous, p.leftmost = &last, math.MaxInt
}

// recover commits the fault, and moves to the end of the entry in the parent column.
func (p *parser) recover(parent int) {
	p.commitFault()
	p.skipEntry(parent)
}

func (p *parser) skipEntry(column int) {
	if column < 0 { // the root has no indentation to go by
		p.skipTo(lineEnd(p.text, p.pos))
	} else {
		p.skipTo(entryEnd(p.text, p.pos, column))
	}
}

// skipTo moves to the end of a line over text that cannot be read, and notes what
// look like comments in it.
func (p *parser) skipTo(end int) {
	for p.pos < end {
		switch size := breakAt(p.text, p.pos); {
		case size > 0:
			p.pos += size
			p.line = p.pos
		case blankAt(p.text, p.pos):
			p.pos++
		case p.peek() == '#' && (p.pos == p.line || blankAt(p.text, p.pos-1)):
			p.pos = p.comment(p.pos)
		default:
			p.pos++
			p.end = p.pos
		}
	}
	p.count()
}
