package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	digits      = "0123456789"
	octalDigits = "01234567"
	hexDigits   = digits + "abcdefABCDEF"
	// wordSet is Python's \w. That of .NET has marks, and lacks numerals such as ².
	wordSet = `\p{L}\p{N}_`
	// notOne is returned in place of a character for a set such as \d.
	notOne rune = -1
)

// literal spells a character so that it means itself, inside a class or outside.
func literal(r rune) string {
	if r > unicode.MaxASCII && !unicode.Is(unicode.Cs, r) || unicode.IsLetter(r) || unicode.IsDigit(r) {
		return string(r)
	}
	return fmt.Sprintf(`\u%04X`, r)
}

// escape reads what follows a backslash outside a class.
func (t *translator) escape() {
	switch {
	case t.take("A"):
		t.mark(`\A`)
	case t.take("Z"):
		t.mark(`\z`)
	case t.take("b"):
		t.mark(`\b`)
	case t.take("B"):
		t.mark(`(?!\A\z)\B`) // Python's never matches in an empty string
	case t.take("W"):
		t.emit("[^" + wordSet + "]")
	case t.atGroupNumber():
		number, _ := strconv.Atoi(t.takeAny(digits, 2))
		t.backReference(number)
	default:
		r, text := t.escaped()
		if r == notOne {
			text = "[" + text + "]"
		}
		t.emit(text)
	}
}

// atGroupNumber tells \1 and \12 from the octal \0 and \123.
func (t *translator) atGroupNumber() bool {
	isOctal := len(t.rest) >= 3 && strings.Trim(t.rest[:3], octalDigits) == ""
	return t.rest != "" && t.rest[0] >= '1' && t.rest[0] <= '9' && !isOctal
}

// escaped reads an escape that a class can hold: a character or a set.
func (t *translator) escaped() (rune, string) {
	if t.rest == "" {
		t.fail("it ends with a backslash")
	}
	if octal := t.takeAny(octalDigits, 3); octal != "" {
		return t.code(octal, 8, unicode.MaxLatin1)
	}
	r := t.next()
	switch control, hex := strings.IndexRune("abfnrtv", r), strings.IndexRune("xuU", r); {
	case control >= 0:
		r = rune("\a\b\f\n\r\t\v"[control])
	case hex >= 0:
		width := 2 << hex
		text := t.takeAny(hexDigits, width)
		if len(text) < width {
			t.fail(`\%c needs %d hexadecimal digits`, r, width)
		}
		return t.code(text, 16, unicode.MaxRune)
	case r == 'w':
		return notOne, wordSet
	case strings.ContainsRune("dDsSW", r):
		return notOne, `\` + string(r)
	case r == 'N' && strings.HasPrefix(t.rest, "{"):
		t.stop(ErrUnsupported)
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(`Python has no escape \%c`, r)
	}
	return r, literal(r)
}

func (t *translator) code(text string, base int, limit rune) (rune, string) {
	code, err := strconv.ParseInt(text, base, 32)
	if err != nil || rune(code) > limit {
		t.fail("the character code %s is too large", text)
	}
	return rune(code), literal(rune(code))
}

// class reads what follows a [. Python has no nested sets and no [:alpha:].
func (t *translator) class() {
	var b strings.Builder
	b.WriteByte('[')
	if t.take("^") {
		b.WriteByte('^')
	}
	for first := true; t.err == nil && (first || !t.take("]")); first = false {
		low, text := t.classMember()
		b.WriteString(text)
		if strings.HasPrefix(t.rest, "-]") || !t.take("-") {
			continue
		}
		high, text := t.classMember()
		if low == notOne || high < low {
			t.fail(`a range in [...] is backwards or has a set at one end; write \- for a hyphen`)
		}
		b.WriteString("-" + text)
	}
	t.emit(b.String() + "]")
}

func (t *translator) classMember() (rune, string) {
	if t.rest == "" {
		t.fail("a [ is not closed")
	}
	if t.take(`\`) {
		return t.escaped()
	}
	r := t.next()
	return r, literal(r)
}
