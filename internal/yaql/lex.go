package yaql

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/runenames"
)

// The types of token. An Atom is a variable, a number, a string or a word. A Call is a name and the
// bracket that touches it. A Prefix is "not", or a sign that follows no value.
const (
	atomToken lexer.TokenType = iota + 1
	callToken
	prefixToken
	operatorToken
	punctuationToken
)

// definition gives participle the scanner. Regular expressions would not do, as
// Go's know only ASCII word boundaries.
type definition struct{}

// Symbols names the types of token for the grammar.
func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Atom": atomToken, "Call": callToken,
		"Prefix": prefixToken, "Operator": operatorToken, "Punctuation": punctuationToken,
	}
}

// Lex starts a scanner.
func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	source, err := io.ReadAll(r)
	return &scanner{source: string(source)}, err
}

type scanner struct {
	source      string
	at, nesting int
	afterValue  bool
}

// Next returns the next token as it is written.
func (s *scanner) Next() (lexer.Token, error) {
	rest := strings.TrimLeft(s.source[s.at:], " \t\r\n")
	s.at = len(s.source) - len(rest)
	token := lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Offset: s.at}}
	if rest == "" {
		return token, nil
	}
	var length int
	token.Type, length = s.scan(rest)
	token.Value, s.afterValue = rest[:length], token.Type == atomToken
	switch rest[length-1] {
	case '(', '[', '{':
		if s.nesting++; s.nesting > maxNesting {
			panic(spanOf(token).limitf("brackets are nested more than %d deep", maxNesting))
		}
	case ')', ']', '}':
		s.nesting--
		s.afterValue = true
	}
	s.at += length
	return token, nil
}

func spanOf(t lexer.Token) span { return span{t.Pos.Offset, t.Pos.Offset + len(t.Value)} }

func (s *scanner) scan(rest string) (lexer.TokenType, int) {
	first, size := utf8.DecodeRuneInString(rest)
	two := rest[:min(2, len(rest))]
	switch {
	case first == '$':
		return atomToken, 1 + lengthWhile(rest[1:], isWordRune)
	case unicode.IsDigit(first):
		return atomToken, s.number(rest)
	case isWordRune(first):
		return s.word(rest)
	case isQuote(first):
		return atomToken, s.quoted(rest)
	case two == "=>":
		return punctuationToken, len(two)
	case (first == '+' || first == '-' && two != "->") && !s.afterValue:
		return prefixToken, 1
	case binding[two] > 0:
		return operatorToken, len(two)
	case binding[rest[:1]] > 0:
		return operatorToken, 1
	case strings.ContainsRune("()[]{},", first):
		return punctuationToken, 1
	}
	panic(span{s.at, s.at + size}.errorf("%q has no meaning in YAQL outside quotes", string(first)))
}

func isQuote(r rune) bool { return strings.ContainsRune("'\"`", r) }

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func lengthWhile(s string, accept func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, accept))
}

func (s *scanner) number(rest string) int {
	length := lengthWhile(rest, unicode.IsDigit)
	if fraction, ok := strings.CutPrefix(rest[length:], "."); ok {
		if digits := lengthWhile(fraction, unicode.IsDigit); digits > 0 {
			length += 1 + digits
		}
	}
	if end := length + lengthWhile(rest[length:], isWordRune); end > length {
		panic(span{s.at, s.at + end}.errorf("%s is not a number: write digits alone, or put text in quotes", rest[:end]))
	}
	return length
}

func (s *scanner) word(rest string) (lexer.TokenType, int) {
	length := lengthWhile(rest, isWordRune)
	switch word := rest[:length]; {
	case strings.HasPrefix(rest[length:], "("):
		return callToken, length + 1
	case strings.HasPrefix(word, "__"):
		panic(span{s.at, s.at + length}.errorf("a word cannot start with two underscores: put it in quotes"))
	case word == "not":
		return prefixToken, length
	case binding[word] > 0:
		return operatorToken, length
	}
	return atomToken, length
}

func (s *scanner) quoted(rest string) int {
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == rest[0]:
			return i + 1
		case strings.HasPrefix(rest[i:], "\\\n"):
			panic(span{s.at + i, s.at + i + 1}.errorf("a backslash cannot end a line inside a string"))
		case rest[i] == '\\':
			i++
		}
	}
	panic(span{s.at, len(s.source)}.errorf("this string has no closing %c", rest[0]))
}

var escapePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(U.{8}|u.{4}|x..|[0-7]{1,3}|N\{[^}]+\}|[\\'"abfnrtv])`)
})

// unquote decodes a string token. An unknown escape keeps its backslash.
func unquote(t lexer.Token) string {
	body := t.Value[1 : len(t.Value)-1]
	if t.Value[0] == '`' || !strings.Contains(body, `\`) {
		return strings.ReplaceAll(body, "\\`", "`")
	}
	return escapePattern().ReplaceAllStringFunc(body, func(escape string) string {
		r, ok := unescape(escape[1:])
		if !ok {
			panic(spanOf(t).errorf("%s is not a valid escape: double the backslash, or use backquotes", escape))
		}
		return string(r)
	})
}

func unescape(code string) (rune, bool) {
	if i := strings.Index(`\'"abfnrtv`, code[:1]); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), true
	}
	base := 8
	switch code[0] {
	case 'N':
		r, ok := runesByName()[strings.ToUpper(code[2:len(code)-1])]
		return r, ok
	case 'U', 'u', 'x':
		code, base = code[1:], 16
	}
	n, err := strconv.ParseUint(code, base, 31)
	return rune(n), err == nil && n <= unicode.MaxRune
}

var runesByName = sync.OnceValue(func() map[string]rune {
	const lastNamed = 0x1ffff
	runes := map[string]rune{}
	for r := range rune(lastNamed) {
		runes[runenames.Name(r)] = r
	}
	return runes
})
