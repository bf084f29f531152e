package pyyaml

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// otherType matches the plain scalars that YAML 1.1 reads as something other than a string.
var otherType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`|~|null|Null|NULL|<<|=`,
		`yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF`,
		`[-+]?(?:0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)`,
		`(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*`,
		`[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)`,
		`\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]| +)\d\d?:\d\d:\d\d(?:\.\d*)?(?: *(?:Z|[-+]\d\d?(?::\d\d)?))?`,
	}, "|") + `)$`)
})

func isBreak(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) }

func isSpecial(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }

func canBePlain(s string) bool {
	spaced := s + " "
	return !otherType().MatchString(s) && !strings.ContainsAny(s[:1], " #,[]{}&*!|>'\"%@`") && !strings.HasSuffix(s, " ") &&
		!strings.HasPrefix(s, "---") && !strings.HasPrefix(s, "...") && spaced[:2] != "- " && spaced[:2] != "? " &&
		!strings.Contains(spaced, ": ") && !strings.Contains(s, " #") && !strings.Contains(s, "\n")
}

// text writes a string in the lightest style that keeps it a string.
func (w *writer) text(s string, indent int, isKey bool) {
	switch {
	case strings.ContainsFunc(s, isSpecial) || strings.Contains(s, " \n") || strings.Contains(s, "\n "):
		w.doubleQuoted(s, indent, !isKey)
	case canBePlain(s):
		w.folded(s, indent, !isKey)
	default:
		w.put("'")
		w.folded(strings.ReplaceAll(s, "'", "''"), indent, !isKey)
		w.put("'")
	}
}

// mayFold reports whether the byte at i is a space that a line break can stand for.
func (w *writer) mayFold(s string, i int) bool {
	return s[i] == ' ' && w.column > width && i > 0 && i < len(s)-1 && s[i-1] != ' '
}

// folded writes ASCII text in the plain or the single-quoted style.
func (w *writer) folded(s string, indent int, fold bool) {
	for i := range len(s) {
		switch {
		case s[i] == '\n':
			// One break alone would be read as a space.
			if i == 0 || s[i-1] != '\n' {
				w.newLine(0)
			}
			if strings.HasPrefix(s[i+1:], "\n") {
				w.newLine(0)
			} else {
				w.newLine(indent)
			}
		case fold && w.mayFold(s, i) && s[i+1] != ' ':
			w.newLine(indent)
		default:
			w.put(s[i : i+1])
		}
	}
}

func (w *writer) doubleQuoted(s string, indent int, fold bool) {
	named := map[rune]string{
		0: "0", '\a': "a", '\b': "b", '\t': "t", '\n': "n", '\v': "v", '\f': "f", '\r': "r", 0x1b: "e",
		'"': `"`, '\\': `\`, 0x85: "N", 0xa0: "_", 0x2028: "L", 0x2029: "P",
	}
	w.put(`"`)
	for i, r := range s {
		switch escape := named[r]; {
		case escape != "":
			w.put(`\` + escape)
		case fold && w.mayFold(s, i):
			if w.newLine(indent); s[i+1] == ' ' {
				w.put(`\`)
			}
		case !isSpecial(r):
			w.put(string(r))
		case r <= 0xff:
			w.put(fmt.Sprintf(`\x%02X`, r))
		case r <= 0xffff:
			w.put(fmt.Sprintf(`\u%04X`, r))
		default:
			w.put(fmt.Sprintf(`\U%08X`, r))
		}
	}
	w.put(`"`)
}
