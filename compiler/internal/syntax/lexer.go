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

	pos, line  int   // line is the offset at which the current line starts
	parent     int   // the column of the latest key or "-" outside brackets
	keyAllowed bool  // whether a key may start here
	candidate  int   // the token that a ":" would make a key, or -1
	brackets   []int // the candidate outside each open bracket
	begun      bool  // the first document has begun
	ended      bool
	versioned  bool // a mend has given the version
	questions  int
	anchors    map[string]bool
}

func newLexer(text string, start int) *lexer {
	const bytesPerToken = 16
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
		switch l.text[l.pos] {
		case ' ':
			l.pos++
		case '\t':
			if l.keyAllowed && !l.inFlow() && !afterPlain {
				l.refuseTab()
				afterPlain = true
			}
			l.pos++
		case '#':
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

func (l *lexer) marker() {
	opens := l.text[l.pos] == '-'
	if opens && l.begun && !l.inFlow() {
		l.cut()
		return
	}
	l.begun, l.ended, l.keyAllowed = true, !opens, false
	l.pos += len("---")
}

func (l *lexer) cut() { l.second, l.text = l.pos, l.text[:l.pos] }

// directive hides from the library what PyYAML accepts and ignores: any YAML
// version 1, and directives that it does not know. The first of them becomes a
// directive that the library knows, so that it still asks for a "---".
func (l *lexer) directive() {
	end := lineEnd(l.text, l.pos)
	name, rest, _ := strings.Cut(l.text[l.pos+1:end], " ")
	switch {
	case l.begun || name == "TAG" || name == "" || skipName(name, 0) < len(name):
	case name == "YAML" && !strings.HasPrefix(strings.TrimSpace(rest), "1."):
	case l.versioned:
		l.mend(l.pos, end, "")
	default:
		l.mend(l.pos, end, "%YAML 1.1")
		l.versioned = true
	}
	l.pos = end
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
	if len(l.tokens)+l.questions > MaxTokens { // a lone "?" makes two nodes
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
		l.entry(l.pos-l.line, true)
		return dashToken
	case c == '?' && (l.inFlow() || blankAt(l.text, l.pos+1)):
		l.questions++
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

// anchor moves over an anchor or an alias.
func (l *lexer) anchor() tokenKind {
	start := l.pos
	l.pos = skipName(l.text, start+1)
	name := l.text[start+1 : l.pos]
	if l.text[start] == '&' {
		if l.anchors == nil {
			l.anchors = map[string]bool{}
		}
		l.anchors[name] = true
		return anchorToken
	}
	if !l.anchors[name] && name != "" {
		// The library would give up without a place. The builder reports it.
		l.mend(start, l.pos, `""`)
	}
	return aliasToken
}

func skipName(text string, i int) int {
	for i < len(text) && isNameByte(text[i]) {
		i++
	}
	return i
}

func isNameByte(c byte) bool {
	return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '-'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *lexer) tag() {
	start := l.pos
	verbatim := strings.HasPrefix(l.text[start:], "!<")
	for !blankAt(l.text, l.pos) {
		if l.text[l.pos] == ',' && l.inFlow() && !verbatim {
			break
		}
		l.pos++
	}
	if tag := l.text[start:l.pos]; tag == "!" || tag == "!<!>" {
		l.mend(start, l.pos, "!<"+untagged+">") // the library drops this tag without a trace
	}
	if !blankAt(l.text, l.pos) {
		l.mend(l.pos, l.pos, " ")
	}
}
