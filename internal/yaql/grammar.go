package yaql

import (
	"errors"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar is LL(1), so the parser never backtracks. It reads operators and
// arguments as flat runs; tree.go gives them their precedence and their commas.
//
// Each alternative and each capture costs participle an allocation, so there are few.
// It fills in a field named Tokens with all that its struct has matched.

type runSyntax struct {
	Tokens []lexer.Token
	Terms  []*termSyntax `parser:"Prefix* @@ (Operator Prefix* @@)*"`
}

// A termSyntax is an operand with its indexes.
type termSyntax struct {
	Tokens  []lexer.Token
	Items   []*itemSyntax  `parser:"(Atom | Call @@* ')' | '[' @@* ']' | '{' @@* '}'"`
	Group   *runSyntax     `parser:"| '(' @@ ')')"`
	Indexes []*indexSyntax `parser:"@@*"`
}

type indexSyntax struct {
	Tokens []lexer.Token
	Items  []*itemSyntax `parser:"'[' @@* ']'"`
}

// An itemSyntax with no Value is a comma.
type itemSyntax struct {
	Tokens []lexer.Token
	Value  *runSyntax `parser:"',' | @@"`
	Target *runSyntax `parser:"('=>' @@)?"`
}

var grammar = sync.OnceValue(func() *participle.Parser[runSyntax] {
	return participle.MustBuild[runSyntax](participle.Lexer(definition{}), participle.UseLookahead(0))
})

func parse(source string) *node {
	if len(source) > maxLength {
		panic(span{0, len(source)}.limitf("the expression is longer than %d bytes", maxLength))
	}
	run, err := grammar().ParseString("", source)
	if err == nil {
		return run.tree()
	}
	offset := len(source)
	if located, ok := errors.AsType[participle.Error](err); ok {
		offset = located.Position().Offset
	}
	panic(explain(source, offset))
}

// explain says what is wrong with the token at offset, from those before it.
func explain(source string, offset int) *Error {
	var previous lexer.Token
	var open []lexer.Token
	s := &scanner{source: source}
	t, _ := s.Next()
	for ; !t.EOF() && t.Pos.Offset < offset; t, _ = s.Next() {
		switch previous = t; t.Value[len(t.Value)-1] {
		case '(', '[', '{':
			open = append(open, t)
		case ')', ']', '}':
			open = open[:max(0, len(open)-1)]
		}
	}
	wantsValue := previous.Type == operatorToken || previous.Type == prefixToken || previous.Value == "=>"
	switch {
	case t.EOF() && previous.Value == "":
		return span{0, len(source)}.errorf("the expression is empty")
	case t.EOF() && (wantsValue || len(open) == 0):
		return spanOf(previous).errorf("the expression ends after %q, where a value must follow", previous.Value)
	case t.EOF():
		return spanOf(open[len(open)-1]).errorf("%q is never closed", open[len(open)-1].Value)
	case previous.Value == "=" && t.Value == "=":
		return span{previous.Pos.Offset, spanOf(t).end}.errorf("YAQL compares with a single =")
	case wantsValue:
		return spanOf(t).errorf("a value must follow %q, not %q", previous.Value, t.Value)
	}
	return unexpected(t.Value, spanOf(t))
}

func unexpected(token string, at span) *Error {
	if name, ok := strings.CutSuffix(token, "("); ok && binding[name] > 0 {
		return at.errorf("%q reads as a call: put a space after %q", token, name)
	}
	switch token {
	case "(":
		return at.errorf(`unexpected "(": in a call, no space may stand between the name and the bracket`)
	case ")", "]", "}":
		return at.errorf("unexpected %q: check that the brackets match and that none is empty", token)
	case ",", "=>":
		return at.errorf("unexpected %q: it belongs between the items of a call, a list or a map", token)
	}
	return at.errorf("unexpected %q: an operator, a comma or a value is missing before it", token)
}
