package syntax

import "github.com/hotc-project/hotc/ir"

// maxOverruns is how often in one file brackets are followed past their entry in
// vain. The file then ends with that entry, which keeps the cost linear.
const maxOverruns = 12

// outerBrackets reads a list or a map in brackets that are inside no others.
//
// YAML ignores indentation there, so a bracket that is left open takes in the
// entries below, until one of them makes no sense. After a mistake the brackets
// are therefore read again, as if the text ended with their entry.
func (p *parser) outerBrackets() *ir.Expr {
	start, line, fault := p.pos, p.line, p.fault
	comments, duplicates, diagnostics := len(p.Comments), len(p.Duplicates), len(p.diagnostics)
	if e := p.brackets(); p.fault == nil || p.refused {
		return e
	}
	text, end := p.text, entryEnd(p.text, start, p.margin)
	if p.pos > end {
		p.overruns++
	}
	p.Comments, p.Duplicates, p.diagnostics = p.Comments[:comments], p.Duplicates[:duplicates], p.diagnostics[:diagnostics]
	p.text, p.pos, p.line, p.fault, p.rereading = text[:end], start, line, fault, true
	e := p.brackets()
	if p.rereading = false; !p.refused && p.overruns < maxOverruns {
		p.text = text
	}
	return e
}

func (p *parser) brackets() *ir.Expr {
	kind, closer := ir.ListExpr, byte(']')
	if p.peek() == '{' {
		kind, closer = ir.MapExpr, '}'
	}
	start, line := p.pos, p.line
	p.take(start + 1)
	c := p.open(kind, start)
	p.flow++
	for p.skipSpace(false); !p.atEnd() && !isCloser(p.peek()) && (p.fault == nil || p.rereading); p.skipSpace(false) {
		p.flowEntry(&c)
		if p.skipSpace(false); p.peek() == ',' {
			p.take(p.pos + 1)
		} else if !p.atEnd() && !isCloser(p.peek()) {
			p.fail(p.pos, "a comma or a closing bracket is missing before this", `separate entries with commas, and quote a value that holds any of , : [ ] { }`)
		}
	}
	switch p.flow--; {
	case p.peek() == closer:
		p.take(p.pos + 1)
	case p.atEnd():
		// What makes no sense on a later line was likely not meant to be in the bracket.
		if f := p.fault; f != nil && !f.spreads && f.Message != unclosedBracket && p.faultLine > line {
			p.fault = nil
		}
		p.fail(start, unclosedBracket, "add the matching "+quote(closer))
	default:
		p.fail(p.pos, "this bracket does not match the one that is open", "close "+quote(p.text[start])+" first")
	}
	return p.close(&c)
}

func (p *parser) flowEntry(c *collection) {
	start, explicit := p.pos, p.peek() == '?'
	if explicit {
		p.take(start + 1)
		p.skipSpace(false)
	}
	n := p.node()
	if p.pos == start {
		p.fail(start, valueExpected, valueHelp)
		p.pos = min(start+1, len(p.text))
		return
	}
	p.skipSpace(false)
	hasColon := p.peek() == ':' && (explicit || p.fitsKey(&n, p.pos))
	switch {
	case c.Kind == ir.MapExpr:
		p.flowPair(c, &n, hasColon)
	case explicit || hasColon: // the map in [a: b]
		single := p.open(ir.MapExpr, start)
		p.flowPair(&single, &n, hasColon)
		p.addItem(p.close(&single))
	default:
		p.addItem(p.value(&n))
	}
}

func (p *parser) flowPair(c *collection, n *node, hasColon bool) {
	k, value := p.key(n), node{span: p.span(p.end, p.end)}
	if hasColon {
		p.take(p.pos + 1)
		p.skipSpace(false)
		value = p.node()
	}
	p.addPair(c, k, p.value(&value))
}

func isCloser(c byte) bool { return c == ']' || c == '}' }

func isFlowByte(c byte) bool { return c == ',' || c == '[' || c == '{' || isCloser(c) }
