package syntax

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

type tokenKind uint8

const (
	noToken tokenKind = iota
	plainToken
	quotedToken
	blockToken // a scalar after "|" or ">"
	aliasToken
	anchorToken
	tagToken
	openToken // "[" or "{"
	closeToken
	commaToken
	dashToken
	questionToken
	colonToken
)

type token struct {
	start, end int32
	column     int32
	kind       tokenKind
	key        bool // it is the first token of a key that a ":" follows
	flow       bool // it is inside brackets
}

// A mend replaces a range of the text before the library reads it.
type mend struct {
	start, end int
	text       string
}

// A lexer finds the tokens and comments of YAML text by libyaml's rules. It
// takes any text: refusing is left to the library.
type lexer struct {
	text   string
	start  int // of the part to read
	tokens []token
	mends  []mend
	// onComment, if set, gets the bounds of each comment.
	onComment func(start, end int)
	// limit, if set, describes the limit that was passed just before pos.
	limit func(ir.Span) ir.Diagnostic
	// second is where a second document starts, or 0. The text is cut there.
	second int
	// unusual is set by a directive, an open quote, or a marker that is not a first line of its own.
	unusual bool

	pos, line  int   // line is the offset at which the current line starts
	parent     int   // the column of the latest key or "-" outside brackets
	keyAllowed bool  // whether a key may start here
	candidate  int   // the token that a ":" would make a key, or -1
	brackets   []int // the candidate outside each open bracket
	begun      bool  // the first document has begun
	ended      bool
	versioned  bool // a mend has given the version
	unwritten  int  // nodes that take no token: after a lone "?" or "-"
	anchors    map[string]bool
}

func newLexer(text string, start int) *lexer {
	const bytesPerToken = 12
	return &lexer{
		text: text, start: start, pos: start, line: start, parent: -1, candidate: -1, keyAllowed: true,
		tokens: make([]token, 0, len(text)/bytesPerToken),
	}
}

func (l *lexer) run() *lexer {
	for l.skipSpace(); l.pos < len(l.text); l.skipSpace() {
		switch {
		case l.pos == l.line && markerAt(l.text, l.pos):
			l.marker()
		case l.ended:
			l.cut()
		case l.pos == l.line && l.text[l.pos] == '%':
			l.directive()
		default:
			l.begun = true
			l.token()
		}
		if l.limit != nil {
			break
		}
	}
	return l
}

func (l *lexer) inFlow() bool { return len(l.brackets) > 0 }

func (l *lexer) mend(start, end int, text string) {
	if len(l.mends) == MaxTokens {
		l.limit = tooLong
		return
	}
	l.mends = append(l.mends, mend{start, end, text})
}

// skipSpace moves over white space and comments.
func (l *lexer) skipSpace() {
	// The blanks after a plain scalar are part of it, and may hold tabs.
	afterPlain := len(l.tokens) > 0 && l.tokens[len(l.tokens)-1].kind == plainToken
	for l.pos < len(l.text) {
		switch c := l.text[l.pos]; {
		case c == ' ':
			l.pos++
		case c == '\t':
			if l.keyAllowed && !l.inFlow() && !afterPlain {
				l.refuseTab()
				afterPlain = true
			}
			l.pos++
		case c == byteOrderMark[0] && l.atStrayMark():
			l.mend(l.pos, l.pos+len(byteOrderMark), " ")
			l.pos += len(byteOrderMark)
			l.line = l.pos - 1
		case c == '#':
			l.pos, afterPlain = l.comment(l.pos), false
		default:
			size := breakAt(l.text, l.pos)
			if size == 0 {
				return
			}
			l.pos += size
			l.line = l.pos
			l.keyAllowed = l.keyAllowed || !l.inFlow()
		}
	}
}

// atStrayMark reports a byte order mark, left by joining files, that libyaml
// takes for a space. Before a key, PyYAML's fallback makes it part of the key.
func (l *lexer) atStrayMark() bool {
	rest, ok := strings.CutPrefix(l.text[l.pos:], byteOrderMark)
	return ok && l.pos == l.line && (l.inFlow() || blankAt(rest, 0) || rest[0] == '#')
}

// refuseTab puts a character that starts no token in the place of a tab, which
// the library would overlook near a comment.
func (l *lexer) refuseTab() {
	if l.pos == l.line || l.text[l.pos-1] == ' ' {
		l.mend(l.pos, l.pos+1, "`")
	} else {
		l.mend(l.pos, l.pos+1, " `")
	}
}

func (l *lexer) comment(start int) (end int) {
	end = lineEnd(l.text, start)
	if l.onComment != nil {
		l.onComment(start, end)
	}
	return end
}

func (l *lexer) token() {
	t := token{start: int32(l.pos), column: int32(l.pos - l.line), flow: l.inFlow()}
	if t.kind = l.indicator(); t.kind != noToken {
		l.pos++
	} else {
		if l.keyAllowed {
			l.candidate, l.keyAllowed = len(l.tokens), false
		}
		t.kind = l.node()
	}
	t.end = int32(l.pos)
	if len(l.tokens) == cap(l.tokens) {
		l.tokens = slices.Grow(l.tokens, len(l.tokens)) // append grows large slices in small steps
	}
	l.tokens = append(l.tokens, t)
	if len(l.tokens)+l.unwritten > MaxTokens {
		l.limit = tooLong
	}
}

// indicator takes note of punctuation that starts no node.
func (l *lexer) indicator() tokenKind {
	switch c := l.text[l.pos]; {
	case c == ']' || c == '}':
		if last := len(l.brackets) - 1; last >= 0 {
			l.candidate, l.brackets = l.brackets[last], l.brackets[:last]
		}
		l.keyAllowed = false
		return closeToken
	case c == ',':
		l.candidate, l.keyAllowed = -1, true
		return commaToken
	case c == '-' && blankAt(l.text, l.pos+1):
		if n := len(l.tokens); n > 0 && l.tokens[n-1].kind == dashToken {
			l.unwritten++
		}
		l.entry(l.pos-l.line, true)
		return dashToken
	case c == '?' && (l.inFlow() || blankAt(l.text, l.pos+1)):
		l.unwritten++
		if next := skipBlanks(l.text, l.pos+1); l.inFlow() && next < len(l.text) && strings.IndexByte(",:]", l.text[next]) >= 0 {
			l.mend(next, next, " !!null ") // the library loses its way after an empty key
		}
		l.entry(l.pos-l.line, !l.inFlow())
		return questionToken
	case c == ':' && (l.inFlow() || blankAt(l.text, l.pos+1)):
		if l.candidate >= 0 && int(l.tokens[l.candidate].start) >= l.line {
			l.tokens[l.candidate].key = true
			l.entry(int(l.tokens[l.candidate].column), false)
		} else {
			l.entry(l.pos-l.line, !l.inFlow())
		}
		return colonToken
	}
	return noToken
}

// entry notes that an entry of a list or map starts at a column.
func (l *lexer) entry(column int, keyAllowed bool) {
	l.candidate, l.keyAllowed = -1, keyAllowed
	if !l.inFlow() {
		l.parent = column
	}
}

// node moves over a token that can start a node.
func (l *lexer) node() tokenKind {
	switch c := l.text[l.pos]; {
	case c == '[' || c == '{':
		l.brackets = append(l.brackets, l.candidate)
		l.candidate, l.keyAllowed = -1, true
		if l.pos++; len(l.brackets) > MaxDepth {
			l.limit = tooDeep
		}
		return openToken
	case c == '&' || c == '*':
		return l.anchor()
	case c == '!':
		l.tag()
		return tagToken
	case c == '"' || c == '\'':
		l.quoted(c)
		return quotedToken
	case (c == '|' || c == '>') && !l.inFlow():
		l.block()
		return blockToken
	}
	l.plain()
	return plainToken
}
