package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/hotc-project/hotc/ir"
)

const byteOrderMark = "\ufeff"

// Decode turns the bytes of a YAML or JSON file into text. It takes UTF-8, with
// or without a byte order mark, and UTF-16. It always returns a file, in which
// U+FFFD stands for each character that YAML forbids; the first is reported.
// A file over MaxFileSize comes back empty.
func Decode(name string, data []byte) (*ir.File, []ir.Diagnostic) {
	if len(data) > MaxFileSize {
		file := ir.NewFile(name, "")
		return file, []ir.Diagnostic{tooLarge(file)}
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		file := ir.NewFile(name, "")
		return file, []ir.Diagnostic{ir.Errorf(ruleSyntax, ir.Span{File: file}, "the file is encoded as UTF-32").Helpf("save it as UTF-8")}
	}
	text := strings.TrimPrefix(toUTF8(data), byteOrderMark)
	// The client strips form feeds and the like from the ends of a template.
	end := len(strings.TrimRightFunc(text, isPythonSpace))
	start := end - len(strings.TrimLeftFunc(text[:end], isPythonSpace))
	body := text[start:end]
	isJSON := strings.HasPrefix(body, "{")
	at := indexForbidden(body, isJSON)
	if at < 0 {
		return ir.NewFile(name, text), nil
	}
	clean := strings.Map(func(r rune) rune {
		if isForbidden(r, isJSON) {
			return utf8.RuneError
		}
		return r
	}, body)
	file := ir.NewFile(name, text[:start]+clean+text[end:])
	span := ir.Span{File: file, Start: start + at, End: start + at + utf8.RuneLen(utf8.RuneError)}
	return file, []ir.Diagnostic{forbidden(span, body[at:])}
}

// toUTF8 tells UTF-16 by its byte order mark, or by the zero bytes of its first
// two characters.
func toUTF8(data []byte) string {
	var order unicode.Endianness
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		order = unicode.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) >= 4 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		order = unicode.BigEndian
	default:
		return string(data)
	}
	decoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	if err != nil {
		return string(data) // to be reported as invalid UTF-8
	}
	return string(decoded)
}

// indexForbidden returns the offset of the first invalid byte or forbidden
// character, or -1.
func indexForbidden(text string, isJSON bool) int {
	for i, r := range text {
		if r >= ' ' && r <= '~' {
			continue
		}
		if isForbidden(r, isJSON) || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

func isForbidden(r rune, isJSON bool) bool {
	if r < ' ' {
		return r != '\n' && r != '\r' && r != '\t'
	}
	return !isJSON && (r >= 0x7f && r <= 0x9f && r != 0x85 || r == 0xfffe || r == 0xffff)
}

// forbidden describes the character that text starts with.
func forbidden(span ir.Span, text string) ir.Diagnostic {
	r, _ := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError {
		return ir.Errorf(ruleSyntax, span, "the file is not valid UTF-8 here").Helpf("save it as UTF-8")
	}
	return ir.Errorf(ruleSyntax, span, "the control character %U is not allowed", r).
		Helpf(`remove it, or write it as \u%04x inside double quotes`, r)
}
