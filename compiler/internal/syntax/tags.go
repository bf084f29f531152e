package syntax

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/hotc-project/hotc/ir"
)

// untagged stands for the tag "!", with which PyYAML reads even quoted text as plain.
const untagged = "tag:hotc:untagged"

func (b *builder) taggedScalar(n *yaml.Node, span, tag ir.Span) *ir.Expr {
	v, ok := ir.String(n.Value), false
	switch n.Tag {
	case "!!str", "!!timestamp", "!!merge", "!!value":
		ok = true
	case "!!null":
		v, ok = ir.Null(), true
	case "!!bool":
		v, _ = keyword(strings.ToLower(n.Value))
		ok = v.Kind() == ir.BoolKind
	case "!!int":
		v, ok = parseInteger(n.Value)
	case "!!float":
		v, ok = parseFloat(n.Value)
	case "!!binary":
		v, ok = parseBinary(n.Value)
	}
	if !ok {
		return b.badTag(n.Tag, tag, span)
	}
	return b.scalar(v, span)
}

// parseBinary decodes base64. The client sends bytes as text, so they must be UTF-8.
func parseBinary(text string) (ir.Value, bool) {
	data, err := base64.StdEncoding.DecodeString(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf || r == '+' || r == '/' || r == '=' || isNameByte(byte(r)) && r != '_' && r != '-' {
			return r
		}
		return -1 // Python skips it
	}, text))
	return ir.String(string(data)), err == nil && utf8.Valid(data)
}

// taggedCollection gives e the shape that its tag has in JSON.
func (b *builder) taggedCollection(e *ir.Expr, name string, tag ir.Span) *ir.Expr {
	isMap := e.Kind == ir.MapExpr
	switch {
	case name == untagged, name == "!!map" && isMap, name == "!!seq" && !isMap:
		return e
	case name == "!!set" && isMap:
		set := b.expr(ir.ListExpr, e.Span)
		for _, pair := range e.Pairs {
			set.Items = append(set.Items, b.keyExpr(pair))
		}
		return set
	case (name == "!!omap" || name == "!!pairs") && !isMap:
		for i, item := range e.Items {
			if len(item.Pairs) != 1 {
				return b.badTag(name, tag, e.Span)
			}
			e.Items[i] = b.expr(ir.ListExpr, item.Span)
			e.Items[i].Items = []*ir.Expr{b.keyExpr(item.Pairs[0]), item.Pairs[0].Value}
		}
		return e
	}
	return b.badTag(name, tag, e.Span)
}

// keyExpr turns a key back into the scalar that it was.
func (b *builder) keyExpr(pair ir.Pair) *ir.Expr {
	if v, ok := resolve(pair.KeySpan.Text()); ok && v.Kind() != ir.StringKind {
		return b.scalar(v, pair.KeySpan)
	}
	return b.scalar(ir.String(pair.Key), pair.KeySpan)
}

func (b *builder) badTag(name string, tag, value ir.Span) *ir.Expr {
	switch name {
	case "!!str", "!!timestamp", "!!null", "!!bool", "!!int", "!!float", "!!binary", "!!map", "!!seq", "!!set", "!!omap", "!!pairs":
		b.report(syntaxError(tag, "the value does not fit its tag "+name, "correct the value, or remove the tag"))
	default: // the name may be a password that starts with "!"
		b.report(syntaxError(tag, "Heat does not know this YAML tag", `write a function as a map, such as {get_param: name}, and quote a value that starts with "!"`))
	}
	return b.expr(ir.BadExpr, value)
}
