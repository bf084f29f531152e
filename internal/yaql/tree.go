package yaql

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/hotc-project/hotc/internal/python"
)

type nodeKind uint8

const (
	constantNode nodeKind = iota
	wordNode              // a bare word: a string that can also name a key or an argument
	variableNode
	callNode     // name(args), a method if it follows a dot
	operatorNode // lists, maps and indexing too
	accessNode   // . and ?.
	groupNode
	pairNode // a => b
	gapNode  // an argument that is left out
)

// A node is a part of an expression. Its span is that of its name or operator.
type node struct {
	span
	kind  nodeKind
	name  string
	value value
	args  []*node
}

// How tightly operators bind, loosest first.
const (
	contextBinding = iota + 1
	orBinding
	andBinding
	notBinding
	comparisonBinding
	sumBinding
	productBinding
	matchBinding
	signBinding
	indexBinding
	accessBinding
)

// binding says how tightly each binary operator binds.
var binding = map[string]int{
	".": accessBinding, "?.": accessBinding,
	"=~": matchBinding, "!~": matchBinding,
	"*": productBinding, "/": productBinding, "mod": productBinding,
	"+": sumBinding, "-": sumBinding,
	"<": comparisonBinding, "<=": comparisonBinding, ">": comparisonBinding, ">=": comparisonBinding,
	"=": comparisonBinding, "!=": comparisonBinding, "in": comparisonBinding,
	"and": andBinding, "or": orBinding, "->": contextBinding,
}

// A folder turns a flat run into a tree by precedence climbing.
type folder struct {
	runSyntax                // what is left of it
	indexes   []*indexSyntax // and of the last term
}

func (r *runSyntax) tree() *node { return (&folder{runSyntax: *r}).fold(0) }

// fold reads an operand and the operators that bind tighter than floor.
func (f *folder) fold(floor int) *node {
	left := f.operand()
	for {
		if len(f.indexes) > 0 {
			if indexBinding <= floor {
				return left
			}
			index := f.indexes[0]
			f.indexes = f.indexes[1:]
			left = operation("#indexer", around(index.Tokens), append([]*node{left}, arguments(index.Items)...)...)
			continue
		}
		if len(f.Tokens) == 0 || binding[f.Tokens[0].Value] <= floor {
			return left
		}
		operator := f.Tokens[0]
		f.Tokens = f.Tokens[1:]
		strength := binding[operator.Value]
		if strength == contextBinding {
			strength-- // -> alone groups to the right
		}
		left = operation(operator.Value, spanOf(operator), left, f.fold(strength))
		if strength == accessBinding {
			left.kind = accessNode
		}
	}
}

func (f *folder) operand() *node {
	if f.Tokens[0].Type != prefixToken {
		term := f.Terms[0]
		f.Tokens, f.Terms, f.indexes = f.Tokens[len(term.Tokens):], f.Terms[1:], term.Indexes
		return term.operand()
	}
	operator := f.Tokens[0]
	f.Tokens = f.Tokens[1:]
	strength := signBinding
	if operator.Value == "not" {
		strength = notBinding
	}
	return operation(operator.Value, spanOf(operator), f.fold(strength))
}

func operation(name string, at span, args ...*node) *node {
	return &node{span: at, kind: operatorNode, name: name, args: args}
}

func around(tokens []lexer.Token) span {
	return span{tokens[0].Pos.Offset, spanOf(tokens[len(tokens)-1]).end}
}

func (t *termSyntax) operand() *node {
	tokens := t.Tokens
	for _, index := range t.Indexes {
		tokens = tokens[:len(tokens)-len(index.Tokens)]
	}
	switch first := tokens[0]; {
	case first.Type == callToken:
		at := spanOf(first)
		at.end--
		return &node{span: at, kind: callNode, name: strings.TrimRight(first.Value, "_("), args: arguments(t.Items)}
	case first.Value == "[":
		return operation("#list", around(tokens), arguments(t.Items)...)
	case first.Value == "{":
		return operation("#map", around(tokens), arguments(t.Items)...)
	case t.Group != nil:
		return &node{span: around(tokens), kind: groupNode, args: []*node{t.Group.tree()}}
	}
	return atom(tokens[0])
}

func atom(t lexer.Token) *node {
	n := &node{span: spanOf(t), name: t.Value}
	switch first, _ := utf8.DecodeRuneInString(t.Value); {
	case first == '$':
		n.kind, n.name = variableNode, variableName(t.Value)
	case isQuote(first):
		n.value = text(unquote(t))
	case unicode.IsDigit(first) && strings.Contains(t.Value, "."):
		f, _ := strconv.ParseFloat(python.ASCIIDigits(t.Value), 64) // too large is infinite, as in Python
		n.value = float(f)
	case unicode.IsDigit(first):
		var ok bool
		if n.value, ok = parseInteger(t.Value); !ok {
			panic(n.errorf("an integer may have %d digits at most", python.MaxDigits))
		}
	case t.Value == "null":
		n.value = null{}
	case t.Value == "true" || t.Value == "false":
		n.value = boolean(t.Value == "true")
	default:
		n.kind, n.value = wordNode, text(t.Value)
	}
	return n
}

// arguments checks the commas of a call, a list or a map. Two in a row leave an
// argument out; pairs come last.
func arguments(items []*itemSyntax) []*node {
	var args []*node
	filled := false
	for i, item := range items {
		if item.Value == nil {
			if i == len(items)-1 {
				panic(around(item.Tokens).errorf("YAQL allows no comma after the last item"))
			}
			if !filled {
				args = appendArgument(args, &node{span: around(item.Tokens), kind: gapNode, value: gap{}})
			}
			filled = false
			continue
		}
		if filled {
			panic(unexpected(item.Tokens[0].Value, spanOf(item.Tokens[0])))
		}
		n := item.Value.tree()
		if item.Target != nil {
			n = &node{span: n.span, kind: pairNode, args: []*node{n, item.Target.tree()}}
		}
		args, filled = appendArgument(args, n), true
	}
	return args
}

func appendArgument(args []*node, n *node) []*node {
	last := len(args) - 1
	switch {
	case last < 0:
	case args[last].kind == pairNode && n.kind != pairNode:
		panic(n.errorf("only name => value pairs may follow such a pair"))
	case args[last].kind == gapNode && n.kind == pairNode && (last == 0 || args[last-1].kind == gapNode):
		panic(args[last].errorf("a value is missing before this comma"))
	}
	return append(args, n)
}
