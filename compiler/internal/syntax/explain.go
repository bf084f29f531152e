package syntax

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

const (
	unclosedBracket = "this bracket is never closed"
	unclosedQuote   = "this quote is never closed"
	missingColon    = `this key has no ":" after it`
	quoteIt         = "put the whole value in quotes"
)

// A mistake is a syntax error, with what recovery needs to know of it.
type mistake struct {
	ir.Diagnostic
	indent     int  // of its line
	wholeEntry bool // the key is at fault too
	lineOnly   bool // the lines below are worth keeping
	spreads    bool // it may change how all the rest of the file is read
}

// An explainer finds the mistake behind a failure. The library gives up where
// the text stops making sense, which may be well past the mistake.
type explainer struct {
	b *builder
	*lexer
	failure
}

func (b *builder) character(at int) ir.Span {
	_, size := utf8.DecodeRuneInString(b.file.Text()[at:])
	return b.span(at, at+size)
}

func (b *builder) restOfLine(at int) ir.Span { return b.span(at, restOfLine(b.file.Text(), at)) }

func quote(c byte) string { return `"` + string(rune(c)) + `"` }

// tokenAt returns the index of the first token that ends after offset.
func (l *lexer) tokenAt(offset int) int {
	return sort.Search(len(l.tokens), func(i int) bool { return int(l.tokens[i].end) > offset })
}

// before returns the last token that ends at or before offset.
func (l *lexer) before(offset int) token {
	if i := l.tokenAt(offset); i > 0 {
		return l.tokens[i-1]
	}
	return token{}
}

func (x explainer) says(words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(x.problem, w) })
}

func (x explainer) mistake(span ir.Span, message, help string) mistake {
	return mistake{Diagnostic: syntaxError(span, message, help), indent: indentation(x.text, span.Start)}
}

func (x explainer) startsLine(at int) bool { return skipBlanks(x.text, lineStart(x.text, at)) >= at }

func (x explainer) sameLine(from, to int) bool { return lineEnd(x.text, from) >= to }

func (x explainer) explain() mistake {
	if at := indexForbidden(x.text[x.start:], false); at >= 0 {
		at += x.start
		return mistake{Diagnostic: forbidden(x.b.character(at), x.text[at:]), lineOnly: true, spreads: true}
	}
	if x.says("exceeded max depth") {
		return mistake{Diagnostic: tooDeep(x.b.character(x.at))}
	}
	if m, ok := x.runawayQuote(); ok {
		return m
	}
	if m, ok := x.runawayBracket(); ok {
		return m
	}
	switch {
	case strings.HasPrefix(x.text[x.at:], "\t") && x.says("tab character", "cannot start any token"):
		m := x.mistake(x.b.character(x.at), "YAML does not allow a tab as indentation", "indent with spaces")
		m.wholeEntry, m.lineOnly, m.spreads = true, true, true
		return m
	case x.says("could not find expected ':'"):
		return x.lacksColon(x.context)
	case x.says("mapping values are not allowed"):
		return x.strayColon()
	case x.says("expected key", "'-' indicator", "<document start>") && x.at < len(x.text) && x.startsLine(x.at):
		return x.misindented(x.at)
	}
	return x.local()
}

// local explains the mistakes that lie where the library stopped.
func (x explainer) local() mistake {
	here, context := x.b.character(x.at), x.b.character(x.context)
	switch previous := x.before(x.at); {
	case x.says("escape", "hexdecimal") && !x.says("URI"):
		return x.mistake(here, "this is not a valid escape inside double quotes", `write a backslash as \\, or use single quotes`)
	case x.says("cannot start any token"):
		return x.mistake(here, "a value without quotes cannot start with this character", quoteIt)
	case x.says("alphabetic or numeric"):
		return x.mistake(context, `"&" and "*" start an anchor or an alias, whose name takes only letters, digits, "-" and "_"`, "correct the name, or "+quoteIt)
	case x.says("directive", "%YAML", "%TAG", "incompatible", "version number"):
		return x.mistake(here, `this line starts with "%" but is no valid YAML directive`, "remove it, or quote the key")
	case x.says("tag", "URI", "'!'", "'>'", "UTF-8", "whitespace"):
		return x.mistake(context, `"!" starts a YAML tag, and this one is not valid`, quoteIt)
	case x.says("comment or line break", "indentation indicator"):
		return x.mistake(context, `text cannot follow "|" or ">" on the same line`, "start the text on the next line, or "+quoteIt)
	case x.says("sequence entries are not allowed", "mapping keys are not allowed"):
		return x.mistake(here, "a list item or a key cannot start in the middle of this line", "move it to a line of its own, or "+quoteIt)
	case x.says("expected ',' or") && x.isCloser(x.at):
		return x.mistake(here, "this bracket does not match the one that is open", "close "+quote(x.text[x.context])+" first")
	case x.says("expected ',' or"):
		return x.mistake(here, "a comma or a closing bracket is missing before this", `separate entries with commas, and quote a value that holds any of , : [ ] { }`)
	case x.isCloser(x.at):
		return x.mistake(here, "this bracket closes nothing", "remove it, or add the bracket that it should close")
	case x.says("node content"):
		return x.mistake(here, "a value is expected here", `remove a stray comma, and write no "-" before the items inside brackets`)
	case previous.kind == quotedToken:
		return x.mistake(here, "there is more text after the closing quote", `quote the whole value, and write a quote inside it as '' or \"`)
	}
	return x.mistake(here, "there is more text after the end of the value", "remove it, or "+quoteIt)
}

func (x explainer) isCloser(at int) bool {
	return at < len(x.text) && (x.text[at] == ']' || x.text[at] == '}')
}

// runawayQuote finds a quote that lacks its partner. It runs to the end of the
// file, or to the start of a later string, whose text then makes no sense.
func (x explainer) runawayQuote() (mistake, bool) {
	start, found := x.at, x.says("unexpected end of stream", "unexpected document indicator")
	if found {
		start = x.context
	} else if previous := x.before(x.at); previous.kind == plainToken {
		start = int(previous.start) // the later string's text may itself run on
	}
	// Each later "" ends one such scalar and starts the next: go back to the first.
	for {
		i := x.tokenAt(lineStart(x.text, start))
		if i == len(x.tokens) || x.tokens[i].kind != quotedToken || int(x.tokens[i].start) >= start || !x.swallowsKeys(x.tokens[i]) {
			break
		}
		start, found = int(x.tokens[i].start), true
	}
	if !found {
		return mistake{}, false
	}
	m := x.mistake(x.b.restOfLine(start), unclosedQuote, "add the closing quote")
	m.spreads = true
	return m, true
}

// swallowsKeys reports whether a quoted scalar takes in a line that is indented
// no further than its first.
func (x explainer) swallowsKeys(t token) bool {
	text := x.text[:min(int(t.end), x.at)]
	return entryEnd(text, int(t.start), indentation(text, int(t.start))) < len(text)
}

// runawayBracket finds a bracket that is still open where its entry has ended.
func (x explainer) runawayBracket() (mistake, bool) {
	var open []int
	for _, t := range x.tokens[:x.tokenAt(x.at)] {
		if t.kind == openToken {
			open = append(open, int(t.start))
		} else if t.kind == closeToken && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return mistake{}, false
	}
	start := open[len(open)-1]
	first := skipBlanks(x.text, lineStart(x.text, open[0]))
	column := indentation(x.text, first)
	if strings.HasPrefix(x.text[first:], "- ") {
		column += len("- ")
	}
	if x.at < len(x.text) && (x.at <= entryEnd(x.text, start, column) || x.isCloser(x.at)) {
		return mistake{}, false
	}
	closer := byte(']')
	if x.text[start] == '{' {
		closer = '}'
	}
	return x.mistake(x.b.character(start), unclosedBracket, "add the matching "+quote(closer)), true
}

func (x explainer) lacksColon(at int) mistake {
	span := x.b.restOfLine(at)
	m := x.mistake(span, missingColon, `write "key: value", or indent the line further if it continues the value above`)
	if strings.Contains(span.Text(), ":") {
		m = x.mistake(span, `this line is not of the form "key: value"`, `put a space after the ":" of a key, or indent the line further if it continues the value above`)
	}
	m.wholeEntry, m.lineOnly = true, true
	return m
}

// strayColon explains a ": " that follows something other than a key.
func (x explainer) strayColon() mistake {
	start := int(x.before(x.at).start)
	line := skipBlanks(x.text, lineStart(x.text, x.at))
	switch previous := x.before(start); {
	case x.sameLine(start, x.at):
		return x.mistake(x.b.character(x.at), `a value without quotes cannot hold ": " or end with ":"`, quoteIt+", or move the second key to a line of its own")
	case x.startsLine(start) || previous.kind == dashToken:
		return x.lacksColon(start) // so it ran on into the next key
	}
	return x.misindented(line)
}
