package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// Decode turns the bytes of a YAML or JSON file into text. They are UTF-8, unless
// a byte order mark says UTF-16. It always returns a file, in which U+FFFD stands
// for each invalid byte; the first is reported. A file over MaxFileSize comes back empty.
func Decode[Bytes []byte | string](name string, data Bytes) (*ir.File, []ir.Diagnostic) {
	if len(data) > MaxFileSize {
		file := ir.NewFile(name, "")
		return file, []ir.Diagnostic{tooLarge(file)}
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // none of these decoders fails
	if utf8.ValidString(text) {
		return ir.NewFile(name, text), nil
	}
	file, at := ir.NewFile(name, string([]rune(text))), 0
	for i, r := range text {
		if at = i; r == utf8.RuneError && !strings.HasPrefix(text[i:], replacement) {
			break
		}
	}
	span := ir.Span{File: file, Start: at, End: at + len(replacement)}
	return file, []ir.Diagnostic{syntaxError(span, "the file is not valid UTF-8 here", "save it as UTF-8")}
}

const replacement = string(utf8.RuneError)

// indexForbidden returns the offset of the first character that the language
// does not allow, or -1.
func indexForbidden(text string, isJSON bool) int {
	for i := range len(text) {
		if text[i]-' ' < 0x7f-' ' || !utf8.RuneStart(text[i]) {
			continue
		}
		if r, _ := utf8.DecodeRuneInString(text[i:]); r < ' ' && r != '\n' && r != '\r' && r != '\t' ||
			r >= 0x7f && !isJSON && (r <= 0x9f && r != 0x85 || r == 0xfffe || r == 0xffff) {
			return i
		}
	}
	return -1
}

func forbidden(character ir.Span) ir.Diagnostic {
	r, _ := utf8.DecodeRuneInString(character.Text())
	d := ir.Errorf(rulename.Syntax, character, "the control character %U is not allowed", r)
	if r == 0 {
		return d.Helpf("if the file is UTF-32, or UTF-16 with no byte order mark, save it as UTF-8; otherwise remove the character")
	}
	return d.Helpf(`remove it, or write it as \u%04x inside double quotes`, r)
}
