package syntax

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// scalar reads a plain or a quoted scalar.
func (c *composer) scalar() *yaml.Node {
	t := c.peek()
	if !c.require(t.kind == plainToken || t.kind == quotedToken) {
		return c.node(yaml.ScalarNode, 0, "")
	}
	c.next++
	source := c.text[t.start:t.end]
	if t.kind == quotedToken {
		return c.quotedScalar(source)
	}
	c.require(strings.IndexByte("@`%|>", source[0]) < 0 && (!t.flow || !strings.Contains(source, "?")))
	if lineEnd(source, 0) < len(source) {
		source = foldPlain(source)
	}
	return c.node(yaml.ScalarNode, 0, source)
}

// foldPlain joins lines with a space, or with a break for each empty line between them.
func foldPlain(source string) string {
	var b strings.Builder
	b.Grow(len(source))
	separate := false
	for line := 0; line < len(source); line = nextLine(source, line) {
		words := strings.Trim(source[line:lineEnd(source, line)], " ")
		if words == "" {
			b.WriteByte('\n')
		} else if separate {
			b.WriteByte(' ')
		}
		b.WriteString(words)
		separate = words != ""
	}
	return b.String()
}

// quotedScalar leaves escapes and line breaks to the library.
func (c *composer) quotedScalar(source string) *yaml.Node {
	style, escape := yaml.DoubleQuotedStyle, `\`
	if source[0] == '\'' {
		style, escape = yaml.SingleQuotedStyle, `'`
	}
	value := source[1 : len(source)-1]
	if strings.Contains(value, escape) || lineEnd(value, 0) < len(value) {
		var document yaml.Node
		if c.require(yaml.Unmarshal([]byte(source), &document) == nil) {
			value = document.Content[0].Value
		}
	}
	return c.node(yaml.ScalarNode, style, value)
}

// blockScalar reads a scalar after "|", "|-", ">" or ">-".
func (c *composer) blockScalar(parent int) *yaml.Node {
	t := c.peek()
	c.next++
	source := c.text[t.start:t.end]
	header, _, _ := strings.Cut(source[:lineEnd(source, 0)], " #")
	chomping, lines := strings.TrimRight(header[1:], " "), source[nextLine(source, 0):]
	style := yaml.LiteralStyle
	if source[0] == '>' {
		style = yaml.FoldedStyle
	}
	if !c.require(lines != "" && (chomping == "" || chomping == "-")) {
		return c.node(yaml.ScalarNode, style, "")
	}
	var b strings.Builder
	b.Grow(len(lines) + 1)
	indent, _ := detectIndent(lines, 0, parent)
	writeBlock(&b, lines, indent, style == yaml.FoldedStyle)
	if chomping == "" && int(t.end) < len(c.text) {
		b.WriteByte('\n')
	}
	return c.node(yaml.ScalarNode, style, b.String())
}

// writeBlock writes lines without their indentation. Folding takes away one
// break between two lines that are not indented further, and leaves a space if
// it was the only one.
func writeBlock(b *strings.Builder, lines string, indent int, fold bool) {
	breaks, foldable := 0, false
	for line := 0; line < len(lines); breaks++ {
		end := lineEnd(lines, line)
		if end-line > indent {
			text := lines[line+indent : end]
			flush := fold && text[0] != ' '
			if foldable && flush {
				if breaks--; breaks == 0 {
					b.WriteByte(' ')
				}
			}
			b.WriteString(strings.Repeat("\n", breaks))
			b.WriteString(text)
			breaks, foldable = 0, flush
		}
		line = end + breakAt(lines, end)
	}
}
