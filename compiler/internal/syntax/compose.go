package syntax

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// maxKeyLength lies below the 1024 characters within which YAML wants a key's ":".
const maxKeyLength = 1000

// A composer makes the library's nodes straight from the tokens, several times
// faster than the library, which scans the text again. It knows only everyday
// YAML. At anything else, and so at any mistake, it gives up and the library
// reads the file. FuzzCompose holds it to the library's result.
type composer struct {
	*lexer
	next   int // the index of a token
	depth  int
	gaveUp bool

	nodes    slab[yaml.Node]
	contents slab[*yaml.Node]
	open     []*yaml.Node // the contents so far of the collections that are open
}

// compose returns the root of an everyday document, or nil.
func (l *lexer) compose() *yaml.Node {
	if l.unusual || len(l.mends) > 0 || l.second > 0 || !hasOnlyEverydayCharacters(l.text[l.start:]) {
		return nil
	}
	c := &composer{lexer: l}
	root := c.blockNode(-1, false)
	if c.gaveUp || c.next < len(c.tokens) || root.Kind == yaml.ScalarNode {
		return nil
	}
	return root
}

// hasOnlyEverydayCharacters leaves out tabs, rare line breaks and what YAML forbids.
func hasOnlyEverydayCharacters(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && (isForbidden(r, false) || strings.ContainsRune("\t\u0085\u2028\u2029\ufeff\ufffd", r)) {
			return false
		}
	}
	return true
}

// require gives up unless ok. From then on there seems to be no more token.
func (c *composer) require(ok bool) bool {
	if !ok {
		c.gaveUp, c.next = true, len(c.tokens)
	}
	return ok
}

func (c *composer) peek() token {
	if c.next >= len(c.tokens) {
		return token{column: -1}
	}
	return c.tokens[c.next]
}

func (c *composer) accept(kind tokenKind) bool {
	if c.peek().kind != kind {
		return false
	}
	c.next++
	return true
}

// atLineStart reports whether the next token is the first on its line, or missing.
func (c *composer) atLineStart() bool {
	t := c.peek()
	return t.kind == noToken || c.next == 0 || c.tokens[c.next-1].end <= t.start-t.column
}

func (c *composer) node(kind yaml.Kind, style yaml.Style, value string) *yaml.Node {
	n := &c.nodes.take(1)[0]
	n.Kind, n.Style, n.Value = kind, style, value
	return n
}

// collection makes a list or a map of the nodes that fill adds.
func (c *composer) collection(kind yaml.Kind, style yaml.Style, fill func()) *yaml.Node {
	n, first := c.node(kind, style, ""), len(c.open)
	if c.depth++; c.require(c.depth <= MaxDepth) {
		fill()
	}
	c.depth--
	n.Content = c.contents.take(len(c.open) - first)
	copy(n.Content, c.open[first:])
	c.open = c.open[:first]
	return n
}

func (c *composer) add(n *yaml.Node) { c.open = append(c.open, n) }

// blockNode reads what follows the key or the "-" in the parent column. A key's
// list may lie in the key's own column.
func (c *composer) blockNode(parent int32, afterKey bool) *yaml.Node {
	belongs := func() bool {
		t := c.peek()
		return t.column > parent || afterKey && t.kind == dashToken && t.column == parent
	}
	anchor := ""
	if belongs() {
		anchor = c.anchorName()
	}
	var n *yaml.Node
	switch t := c.peek(); {
	case !belongs():
		n = c.node(yaml.ScalarNode, 0, "")
	case t.key:
		n = c.collection(yaml.MappingNode, 0, func() { c.blockPairs(t.column) })
	case t.kind == dashToken:
		c.require(c.atLineStart() || c.tokens[c.next-1].kind == dashToken)
		n = c.collection(yaml.SequenceNode, 0, func() { c.blockItems(t.column) })
	case t.kind == blockToken:
		n = c.blockScalar(int(parent))
	default:
		n = c.inlineNode()
	}
	return c.anchored(n, anchor)
}

func (c *composer) blockPairs(column int32) {
	for c.peek().column == column {
		c.key()
		c.add(c.blockNode(column, true))
		c.require(c.atLineStart() && c.peek().column <= column)
	}
}

func (c *composer) blockItems(column int32) {
	for c.peek().column == column && c.accept(dashToken) {
		c.add(c.blockNode(column, false))
		c.require(c.atLineStart() && c.peek().column <= column)
	}
}

// key adds a scalar, and takes the ":" after it.
func (c *composer) key() {
	t := c.peek()
	c.add(c.scalar())
	c.require(t.key && c.peek().start-t.start < maxKeyLength && c.accept(colonToken))
}

// inlineNode reads a node that may stand inside brackets.
func (c *composer) inlineNode() *yaml.Node {
	switch t := c.peek(); {
	case t.kind == aliasToken:
		return c.node(yaml.AliasNode, 0, c.name())
	case t.kind == openToken && c.text[t.start] == '[':
		return c.collection(yaml.SequenceNode, yaml.FlowStyle, func() { c.bracketed(']', c.flowItem) })
	case t.kind == openToken:
		return c.collection(yaml.MappingNode, yaml.FlowStyle, func() { c.bracketed('}', c.flowPair) })
	}
	return c.scalar()
}

func (c *composer) bracketed(closer byte, entry func()) {
	c.next++
	for c.peek().kind != closeToken {
		if entry(); !c.accept(commaToken) {
			break
		}
	}
	c.require(c.text[c.peek().start] == closer && c.accept(closeToken))
}

func (c *composer) flowItem() {
	if c.peek().key {
		c.add(c.collection(yaml.MappingNode, yaml.FlowStyle, c.flowPair))
	} else {
		c.flowValue()
	}
}

func (c *composer) flowPair() {
	c.key()
	c.flowValue()
}

func (c *composer) flowValue() {
	anchor := c.anchorName()
	c.add(c.anchored(c.inlineNode(), anchor))
}

// anchorName takes an anchor, if one comes next and is not a key's.
func (c *composer) anchorName() string {
	if t := c.peek(); t.kind != anchorToken || t.key {
		return ""
	}
	return c.name()
}

// name takes an anchor or an alias.
func (c *composer) name() string {
	t := c.peek()
	c.next++
	c.require(t.end > t.start+1 && (blankAt(c.text, int(t.end)) || strings.IndexByte(",]}", c.text[t.end]) >= 0))
	return c.text[t.start+1 : t.end]
}

func (c *composer) anchored(n *yaml.Node, anchor string) *yaml.Node {
	c.require(anchor == "" || n.Kind != yaml.AliasNode)
	n.Anchor = anchor
	return n
}
