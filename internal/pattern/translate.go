package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
)

const (
	// maxDepth is beyond where Python runs out of stack.
	maxDepth = 1000
	// What a repetition would apply to, where that is not an offset in the output.
	nothing, repetition = -1, -2
)

// A translator rewrites a pattern of Python 3.11 in regexp2's syntax, which is
// that of .NET. It refuses only what Python is sure to refuse.
type translator struct {
	rest    string
	out     []byte
	err     error
	atom    int // where the latest item starts in out, or nothing or repetition
	verbose bool
	started bool // an item has been read, so it is too late for global flags
	open    []group
	groups  int
	names   map[string]int
}

type group struct {
	start   int
	verbose bool // outside the group
}

func translate(pattern string) (*translator, error) {
	t := &translator{rest: pattern, atom: nothing}
	for t.rest != "" && t.err == nil {
		t.item()
	}
	if len(t.open) > 0 {
		t.fail("a ( is not closed")
	}
	return t, t.err
}

func (t *translator) fail(format string, args ...any) { t.stop(fmt.Errorf(format, args...)) }

func (t *translator) stop(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) take(prefix string) (ok bool) {
	t.rest, ok = strings.CutPrefix(t.rest, prefix)
	return ok
}

// takeAny consumes up to limit characters of an ASCII alphabet.
func (t *translator) takeAny(alphabet string, limit int) string {
	n := 0
	for n < min(limit, len(t.rest)) && strings.IndexByte(alphabet, t.rest[n]) >= 0 {
		n++
	}
	text := t.rest[:n]
	t.rest = t.rest[n:]
	return text
}

func (t *translator) takeUntil(end string) (text string) {
	text, rest, ok := strings.Cut(t.rest, end)
	if t.rest = rest; !ok {
		t.fail("a %s is missing", end)
	}
	return text
}

// emit writes an item that can be repeated.
func (t *translator) emit(text string) {
	t.atom, t.started = len(t.out), true
	t.out = append(t.out, text...)
}

// mark writes something that cannot be repeated.
func (t *translator) mark(text string) {
	t.emit(text)
	t.atom = nothing
}

func (t *translator) item() {
	switch r := t.next(); {
	case t.verbose && strings.ContainsRune(" \t\n\r\v\f", r):
	case t.verbose && r == '#':
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	case r == '\\':
		t.escape()
	case r == '[':
		t.class()
	case r == '(':
		t.openGroup()
	case r == ')':
		t.closeGroup()
	case r == '|' || r == '^' || r == '$':
		t.mark(string(r))
	case r == '*' || r == '+' || r == '?':
		t.repeat(string(r))
	case r == '{':
		t.braces()
	case r == '.':
		t.emit(".")
	default:
		t.emit(literal(r))
	}
}

// braces reads {m,n}, in which Python lets either bound be left out.
func (t *translator) braces() {
	saved := t.rest
	low := t.takeAny(digits, len(t.rest))
	high, hasComma := low, t.take(",")
	if hasComma {
		high = t.takeAny(digits, len(t.rest))
	}
	if low == "" && !hasComma || !t.take("}") {
		t.rest = saved
		t.emit(literal('{'))
		return
	}
	least, _ := strconv.Atoi("0" + low)
	if most, err := strconv.Atoi(high); err == nil && most < least {
		t.fail("the bounds of {%s,%s} are the wrong way round", low, high)
	}
	t.repeat(fmt.Sprintf("{%d,%s}", least, high))
}

func (t *translator) repeat(quantifier string) {
	switch {
	case t.atom == nothing:
		t.fail("%s has nothing before it to repeat", quantifier)
	case t.atom == repetition:
		t.fail("%s follows another repetition", quantifier)
	case t.take("?"):
		quantifier += "?"
	case t.take("+"):
		t.out = slices.Insert(t.out, t.atom, []byte("(?>")...)
		quantifier += ")"
	}
	t.out, t.atom = append(t.out, quantifier...), repetition
}

func (t *translator) push(opening string) {
	if len(t.open) == maxDepth {
		t.stop(ErrUnsupported)
	}
	t.open = append(t.open, group{len(t.out), t.verbose})
	t.mark(opening)
}

func (t *translator) closeGroup() {
	if len(t.open) == 0 {
		t.fail("a ) has no (")
		return
	}
	g := t.open[len(t.open)-1]
	t.open, t.out = t.open[:len(t.open)-1], append(t.out, ')')
	t.atom, t.verbose = g.start, g.verbose
}

// openGroup gives named groups numbers only, as .NET would count them apart.
func (t *translator) openGroup() {
	for _, kind := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?>"} {
		if t.take(kind) {
			t.push("(" + kind)
			return
		}
	}
	switch {
	case t.take("?#"):
		t.takeUntil(")")
	case t.take("?P="):
		t.backReference(t.names[t.takeUntil(")")])
	case t.take("?("):
		name := t.takeUntil(")")
		if number, ok := t.names[name]; ok {
			name = strconv.Itoa(number)
		} else if strings.Trim(name, digits) != "" || name == "" {
			t.stop(ErrUnsupported)
		}
		t.push("(?(" + name + ")")
	case t.take("?P<"):
		t.name(t.takeUntil(">"))
		fallthrough
	case !t.take("?"):
		t.groups++
		t.push("(")
	default:
		t.flags()
	}
}

func (t *translator) name(name string) {
	if name == "" || t.names[name] > 0 || strings.ContainsAny(name[:1], digits) || strings.ContainsAny(name, " -.") {
		t.fail("%q cannot be the name of a group, or is used twice", name)
	}
	collect.Put(&t.names, name, t.groups+1)
}

func (t *translator) backReference(number int) {
	if number == 0 || number > t.groups {
		t.fail("it refers to a group that does not come before")
	}
	t.emit(fmt.Sprintf(`\k<%d>`, number))
}

// flags reads what follows "(?" in (?i) and (?i-s:...).
func (t *translator) flags() {
	on, off := t.takeAny("aimstux", len(t.rest)), ""
	if t.take("-") {
		off = t.takeAny("imsx", len(t.rest))
	}
	// The translator applies x itself, and u is the default.
	kept := strings.NewReplacer("x", "", "u", "")
	options := strings.TrimSuffix(kept.Replace(on+"-"+off), "-")
	switch {
	case strings.ContainsAny(on, "at"):
		t.stop(ErrUnsupported)
	case on+off != "" && t.take(":"):
		t.push("(?" + options + ":")
	case on == "" || off != "" || !t.take(")"):
		t.fail("Python knows no such group after (?; a named one is (?P<name>...)")
	case t.started:
		t.stop(errors.New("flags such as (?i) must come first"))
	case options != "":
		t.out = append(t.out, "(?"+options+")"...)
	}
	t.verbose = (t.verbose || strings.Contains(on, "x")) && !strings.Contains(off, "x")
}
