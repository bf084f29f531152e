package cursor

import "strings"

type style uint8

const (
	block   style = iota
	flow          // in brackets
	oneFlow       // the map of a pair in a flow list, as in [a: b]
)

// A frame is an open map or list, with the entry in hand.
type frame struct {
	Step
	style    style
	indent   int // of a flow collection: that of the block around it
	hasKey   bool
	hasValue bool
	value    string
}

// next finishes the entry in hand.
func (f *frame) next() {
	if f.IsItem || f.hasKey {
		f.Earlier = append(f.Earlier, Entry{f.Key, f.value})
	}
	f.Key, f.value, f.hasKey, f.hasValue = "", "", false, false
}

// A scanner reads a text that ends at the cursor.
type scanner struct {
	text      string
	pos, line int
	frames    []frame
	fresh     bool // only indentation and dashes precede pos on its line
}

func (s *scanner) top() *frame  { return &s.frames[len(s.frames)-1] }
func (s *scanner) pop()         { s.frames = s.frames[:len(s.frames)-1] }
func (s *scanner) column() int  { return s.pos - s.line }
func (s *scanner) inFlow() bool { return s.top().style != block }

func (s *scanner) push(f frame) {
	s.top().hasValue = true
	s.frames = append(s.frames, f)
}

func (s *scanner) spaceAt(i int) bool { return i < len(s.text) && isSpace(s.text[i]) }

func (s *scanner) run() Place {
	s.frames, s.fresh = []frame{{indent: -1, hasKey: true}}, true // the document
	for {
		s.skipSpace()
		if s.pos < len(s.text) && s.text[s.pos] == '#' {
			if s.skipLine(); s.pos == len(s.text) {
				return Place{}
			}
			continue
		}
		if s.fresh {
			s.unwind()
		}
		if s.pos == len(s.text) {
			return s.place(s.pos, s.column())
		}
		if p, reached := s.token(); reached {
			return p
		}
	}
}

func (s *scanner) skipSpace() {
	for ; s.spaceAt(s.pos); s.pos++ {
		if isBreak(s.text[s.pos]) {
			s.line, s.fresh = s.pos+1, true
		}
	}
}

func (s *scanner) skipLine() {
	for s.pos < len(s.text) && !isBreak(s.text[s.pos]) {
		s.pos++
	}
}

func (s *scanner) atDash() bool { return strings.HasPrefix(s.text[s.pos:], "-") && s.spaceAt(s.pos+1) }

// unwind closes what the indentation of a line ends.
func (s *scanner) unwind() {
	column := s.column()
	if s.inFlow() && (column > s.top().indent || s.pos < len(s.text) && isFlowMark(s.text[s.pos])) {
		return
	}
	for t := s.top(); t.style != block || t.indent > column || t.indent == column && t.IsItem && !s.atDash(); t = s.top() {
		s.pop()
	}
}

// token reads one token, and gives the place if the cursor is in it.
func (s *scanner) token() (p Place, reached bool) {
	switch c := s.text[s.pos]; {
	case s.pos == s.line && strings.HasPrefix(s.text[s.pos:], "---") && s.spaceAt(s.pos+3):
		s.pos += 3
	case s.fresh && !s.inFlow() && s.atDash():
		s.enter(s.column(), true)
		s.pos++
	case c == '[' || c == '{':
		s.push(frame{Step: Step{IsItem: c == '['}, style: flow, indent: s.top().indent})
		s.pos, s.fresh = s.pos+1, false
	case s.inFlow() && isFlowMark(c):
		s.endFlowEntry(c == ',')
	case c == '&' || c == '!':
		for s.pos < len(s.text) && !s.spaceAt(s.pos) {
			s.pos++
		}
		return Place{}, s.pos == len(s.text)
	case (c == '|' || c == '>') && !s.inFlow():
		s.top().hasValue = true
		s.pos = s.entryEnd()
		return Place{}, s.pos == len(s.text)
	default:
		return s.scalar()
	}
	return Place{}, false
}

// enter starts an entry of the block map or list at a column.
func (s *scanner) enter(column int, isItem bool) {
	if t := s.top(); t.indent == column && t.IsItem == isItem {
		t.next()
	} else {
		s.push(frame{Step: Step{IsItem: isItem}, indent: column})
	}
}

func (s *scanner) endFlowEntry(isComma bool) {
	if s.top().style == oneFlow {
		s.pop()
	}
	if isComma {
		s.top().next()
	} else {
		s.pop()
	}
	s.pos, s.fresh = s.pos+1, false
}

// entryEnd returns the end of the line and of those after it that are blank or
// indented beyond the open block.
func (s *scanner) entryEnd() int {
	ahead := scanner{text: s.text, pos: s.pos}
	for {
		ahead.skipLine()
		end := ahead.pos
		if ahead.skipSpace(); end == len(s.text) || ahead.column() <= s.top().indent {
			return end
		}
	}
}

func (s *scanner) scalar() (p Place, reached bool) {
	start, column := s.pos, s.column()
	quoted := s.text[start] == '"' || s.text[start] == '\''
	var text string
	var closed bool
	if quoted {
		start++
		text, closed = s.quoted()
	} else {
		text = s.plain()
	}
	if s.pos == len(s.text) && !closed {
		p = s.place(start, column)
		p.Quoted = quoted
		return p, true
	}
	if strings.HasPrefix(s.text[s.pos:], ":") {
		s.pos++
		s.key(text, column)
	} else if t := s.top(); !t.hasValue && (!s.fresh || s.inFlow() || column > t.indent) {
		t.value, t.hasValue = text, true
	}
	s.fresh = false
	return Place{}, false
}

func (s *scanner) key(text string, column int) {
	switch t := s.top(); {
	case t.style == flow && t.IsItem:
		s.push(frame{style: oneFlow, indent: t.indent})
	case t.style != block:
		t.next()
	case s.fresh:
		s.enter(column, false)
	default: // a second colon on the line
		t.hasValue = true
		return
	}
	t := s.top()
	t.Key, t.hasKey = text, true
}

// plain reads a scalar up to the end of its line. A colon right before the
// cursor is part of it, as in OS:.
func (s *scanner) plain() string {
	start := s.pos
	for s.pos++; s.pos < len(s.text); s.pos++ {
		c := s.text[s.pos]
		if isBreak(c) || c == ':' && s.spaceAt(s.pos+1) || c == '#' && s.spaceAt(s.pos-1) || s.inFlow() && isFlowMark(c) {
			break
		}
	}
	return strings.TrimRight(s.text[start:s.pos], " \t")
}

func (s *scanner) quoted() (text string, closed bool) {
	quote, start := s.text[s.pos], s.pos+1
	limit := -1 // found only for a scalar of several lines
	for s.pos++; s.pos < len(s.text); s.pos++ {
		switch c := s.text[s.pos]; {
		case isBreak(c):
			if limit < 0 {
				limit = s.entryEnd()
			}
			if s.pos >= limit {
				return s.text[start:s.pos], false
			}
		case c == '\\' && quote == '"' || quote == '\'' && strings.HasPrefix(s.text[s.pos:], "''"):
			s.pos = min(s.pos+1, len(s.text)-1)
		case c == quote:
			s.pos++
			return s.text[start : s.pos-1], true
		}
	}
	return s.text[start:], false
}

// place describes a word that starts at the given offset and column.
func (s *scanner) place(start, column int) Place {
	t := s.top()
	p := Place{Start: start, InBrackets: s.inFlow()}
	for _, f := range s.frames[1:] {
		p.Path = append(p.Path, f.Step)
	}
	switch {
	case strings.ContainsAny(s.text[start:], "\r\n"):
		return Place{}
	case t.style == block && !t.IsItem && s.fresh && column == t.indent, t.style != block && !t.IsItem && !t.hasKey:
		t.next()
		p.Path, p.Siblings, p.Key = p.Path[:len(p.Path)-1], t.Earlier, true
	case t.hasValue:
		return Place{}
	default:
		p.Key, p.Value = t.IsItem || s.fresh && t.style == block, true
	}
	return p
}
