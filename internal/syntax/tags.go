package syntax

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
)

// A tag says what type a node has.
type tag struct {
	name string // one of YAML's own is short, as in "!!str"
	span ir.Span
}

const (
	// untagged is the tag with which PyYAML reads even quoted text as plain.
	untagged = "!"
	// ownTags is what "!!" stands for.
	ownTags = "tag:yaml.org,2002:"
)

func (p *parser) tag() *tag {
	start, end := p.pos, p.pos
	verbatim := strings.HasPrefix(p.text[start:], "!<")
	for !blankAt(p.text, end) && (p.flow == 0 || verbatim || !isFlowByte(p.text[end])) {
		end++
	}
	name, valid := p.text[start:end], blankAt(p.text, end) || p.text[end] == ','
	switch handle := handleOf(name); {
	case verbatim:
		name, valid = strings.CutSuffix(name[len("!<"):], ">")
	case name == untagged:
	case handle == "!!":
		name = cmp.Or(p.handles[handle], ownTags) + name[len(handle):]
	default:
		name = cmp.Or(p.handles[handle], handle) + name[len(handle):]
	}
	if !valid {
		p.fail(start, `"!" starts a YAML tag, and this one is not valid`, quoteIt)
	}
	name, _ = url.PathUnescape(name) // if that fails, no tag has the name
	if short, ok := strings.CutPrefix(name, ownTags); ok {
		name = "!!" + short
	} else if name != untagged {
		name = ""
	}
	p.take(end)
	return &tag{name, p.span(start, end)}
}

// handleOf returns the start of a tag that stands for a prefix: "!", "!!" or "!name!".
func handleOf(tag string) string {
	if end := skipName(tag, 1); strings.HasPrefix(tag, "!") && strings.HasPrefix(tag[end:], "!") {
		return tag[:end+1]
	}
	return "!"
}

func (b *builder) taggedScalar(text string, span ir.Span, t *tag) *ir.Expr {
	v, ok := ir.String(text), false
	switch t.name {
	case "!!str", "!!timestamp", "!!merge", "!!value":
		ok = true
	case "!!null":
		v, ok = ir.Null(), true
	case "!!bool":
		v, _ = keyword(strings.ToLower(text))
		ok = v.Kind() == ir.BoolKind
	case "!!int":
		v, ok = parseInteger(text)
	case "!!float":
		v, ok = parseFloat(text)
	case "!!binary":
		v, ok = parseBinary(text)
	}
	if !ok {
		return b.badTag(t, span)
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
func (b *builder) taggedCollection(e *ir.Expr, t *tag) *ir.Expr {
	name, isMap := t.name, e.Kind == ir.MapExpr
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
				return b.badTag(t, e.Span)
			}
			e.Items[i] = b.expr(ir.ListExpr, item.Span)
			e.Items[i].Items = []*ir.Expr{b.keyExpr(item.Pairs[0]), item.Pairs[0].Value}
		}
		return e
	}
	return b.badTag(t, e.Span)
}

// keyExpr turns a key back into the scalar that it was.
func (b *builder) keyExpr(pair ir.Pair) *ir.Expr {
	if v, ok := resolve(pair.KeySpan.Text()); ok && v.Kind() != ir.StringKind {
		return b.scalar(v, pair.KeySpan)
	}
	return b.scalar(ir.String(pair.Key), pair.KeySpan)
}

func (b *builder) badTag(t *tag, value ir.Span) *ir.Expr {
	switch t.name {
	case "!!str", "!!timestamp", "!!null", "!!bool", "!!int", "!!float", "!!binary", "!!map", "!!seq", "!!set", "!!omap", "!!pairs":
		b.report(syntaxError(t.span, "the value does not fit its tag "+t.name, "correct the value, or remove the tag"))
	default: // the name may be a password that starts with "!"
		b.report(syntaxError(t.span, "Heat does not know this YAML tag", `write a function as a map, such as {get_param: name}, and quote a value that starts with "!"`))
	}
	return b.expr(ir.BadExpr, value)
}
