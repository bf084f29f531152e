package accept

import (
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/ir"
)

// These are formats that several services' schemas have.

// UUID takes what oslo.utils' is_uuid_like does.
func UUID(v ir.Value) string {
	const digits = 32
	text := strings.ReplaceAll(strings.ReplaceAll(v.Text(), "urn:", ""), "uuid:", "")
	if text = strings.ReplaceAll(strings.Trim(text, "{}"), "-", ""); len(text) != digits || strings.Trim(text, "0123456789abcdefABCDEF") != "" {
		return "is not an id, and no name is looked up here"
	}
	return ""
}

// LooksLikeID reports whether a text is long enough for a generated id, and has only the characters of one.
func LooksLikeID(text string) bool {
	return len(text) >= 32 && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}

// AreOtherIDs reports whether two values are sure to name different objects. A name may be that of any.
func AreOtherIDs(a, b ir.Value) bool {
	return UUID(a) == "" && UUID(b) == "" && !strings.EqualFold(a.Text(), b.Text())
}

// Printable takes one line of the characters that Nova and Cinder count as printable, which end at U+FFFE.
func Printable(v ir.Value) string {
	const last = 0xFFFE
	// A pattern's $ matches before a final line break.
	switch text := strings.TrimSuffix(v.Text(), "\n"); {
	case strings.Contains(text, "\n"):
		return "has more than one line"
	case strings.ContainsFunc(text, func(r rune) bool { return r > last || !unicode.IsGraphic(r) }):
		return "has a control character or an emoji"
	}
	return ""
}

// Flag reads a boolean as oslo.utils does. It is Maybe for anything else, and for null.
func Flag(v ir.Value) ir.Truth {
	if v.IsHole() {
		return ir.Maybe
	}
	switch strings.ToLower(strings.TrimSpace(v.PythonText())) {
	case "1", "t", "true", "on", "y", "yes":
		return ir.Yes
	case "0", "f", "false", "off", "n", "no":
		return ir.No
	}
	return ir.Maybe
}
