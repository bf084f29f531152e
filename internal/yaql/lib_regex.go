package yaql

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/pattern"
)

// maxMatching is the time after which one evaluation starts no more matches.
const maxMatching = pattern.Timeout / 2

// Regular expressions, in Python's syntax.
var regexRows = []row{
	{function, "regex(pattern string, ignoreCase boolean? = false, multiLine boolean? = false, dotAll boolean? = false)", func(c *call) value {
		flags := ""
		for i, flag := range []string{"i", "m", "s"} {
			if c.flag(i + 1) {
				flags += flag
			}
		}
		return c.compile(c.text(0), flags)
	}},
	{function, "isRegex(value value) boolean", func(c *call) value { return c.isA(regexKind) }},
	{function, "escapeRegex(string string) string", escapeRegex},
	{operator, "=~|!~(string string, regexp regex) boolean", matches},
	{operator, "=~|!~(string string, pattern string) boolean", matches},
	{method, "matches(regexp regex, string string) boolean", matches},
	{method, "matches(string string, regexp string) boolean", matches},
	{method, "search(regexp regex, string string, selector lambda = _)", func(c *call) value {
		if found := c.matcher().next(); found != nil {
			return c.selected(found)
		}
		return null{}
	}},
	{method, "searchAll(regexp regex, string string, selector lambda = _) list", func(c *call) value {
		finder := c.matcher()
		return c.generate(func(yield func(value) bool) {
			for found := finder.next(); found != nil && yield(c.selected(found)); {
				found = finder.next()
			}
		})
	}},
	{method, "split(regexp regex, string string, maxSplit integer = 0) list", splitByRegex},
	{method, "split(string string, regexp regex, maxSplit integer = 0) list", splitByRegex},
	{method, "replace(regexp regex, string string, repl string, count integer = 0) string", replaceByTemplate},
	{method, "replace(string string, regexp regex, repl string, count integer = 0) string", replaceByTemplate},
	{method, "replaceBy(regexp regex, string string, repl lambda, count integer = 0) string", replaceByLambda},
	{method, "replaceBy(string string, regexp regex, repl lambda, count integer = 0) string", replaceByLambda},
}

type regex struct {
	*pattern.Regexp
	source, flags string
	advancing     *pattern.Regexp // for the search after an empty match, once there is one
}

func (*regex) kind() kind { return regexKind }

func (m *machine) compile(source, flags string) *regex {
	return collect.Cached(&m.patterns, [2]string{source, flags}, func() *regex {
		r := &regex{source: source, flags: flags}
		r.Regexp = m.translate(r, pattern.Compile)
		return r
	})
}

func (m *machine) translate(r *regex, compile func(string) (*pattern.Regexp, error)) *pattern.Regexp {
	const stepsPerByte = 20
	m.step((len(r.source) + 10) * stepsPerByte)
	prefix := ""
	if r.flags != "" {
		prefix = "(?" + r.flags + ")"
	}
	compiled, err := compile(prefix + r.source)
	switch {
	case errors.Is(err, pattern.ErrUnsupported):
		m.requireLive() // Heat may well run it, so this is no mistake in the template
		m.fail(`hotc cannot run the regular expression %s: write it without (?a) and \N{...}`, m.show(text(r.source)))
	case err != nil && m.secret:
		m.fail("the pattern is not a valid regular expression")
	case err != nil:
		m.fail("%s is not a valid regular expression: %v", m.show(text(r.source)), err)
	}
	return compiled
}

// A matcher goes through the matches of a regex in one string.
type matcher struct {
	*regex
	machine *machine
	subject []rune
	last    *regexp2.Match
}

// matcher starts on the first two arguments, a string and a pattern in either order.
func (c *call) matcher() *matcher {
	if r, ok := c.args[0].(*regex); ok {
		return &matcher{regex: r, machine: c.machine, subject: c.runes(c.text(1))}
	}
	r, ok := c.args[1].(*regex)
	if !ok {
		r = c.compile(c.text(1), "")
	}
	return &matcher{regex: r, machine: c.machine, subject: c.runes(c.text(0))}
}

// A match holds the groups of one match, the whole of it first.
type match struct {
	*regex
	groups []group
}

// A group that took no part in the match is null, from -1 to -1.
type group struct {
	value      value
	start, end int
}

// next returns the next match, or nil, after which it must not be called.
func (f *matcher) next() *match {
	m, began := f.machine, time.Now()
	var err error
	switch {
	case f.last == nil:
		f.last, err = f.FindRunesMatch(f.subject)
	case f.last.RuneLength > 0:
		f.last, err = f.FindRunesMatchStartingAt(f.subject, f.last.RuneIndex+f.last.RuneLength)
	default:
		if f.advancing == nil {
			f.advancing = m.translate(f.regex, pattern.CompileAdvancing)
		}
		f.last, err = f.advancing.FindRunesMatchStartingAt(f.subject, f.last.RuneIndex)
	}
	if m.matching += time.Since(began); err != nil || m.matching > maxMatching {
		panic(m.at.limitf("matching the regular expression takes too long: look for a repeat inside a repeat"))
	}
	if f.last == nil {
		return nil
	}
	found := &match{regex: f.regex}
	for i := range f.Groups + 1 {
		m.step(4)
		captured := group{null{}, -1, -1}
		if g := f.last.GroupByNumber(i); g != nil && len(g.Captures) > 0 {
			captured = group{m.newText(g.String()), g.RuneIndex, g.RuneIndex + g.RuneLength}
		}
		found.groups = append(found.groups, captured)
	}
	return found
}

// each visits the text before each match and the match, and returns the text
// that is left. A count of 0 means all matches.
func (f *matcher) each(count int, visit func(before string, found *match)) (rest string) {
	end := 0
	for i := 0; count == 0 || i < count; i++ {
		found := f.next()
		if found == nil {
			break
		}
		visit(string(f.subject[end:max(end, found.groups[0].start)]), found)
		end = found.groups[0].end
	}
	return string(f.subject[end:])
}

func matches(c *call) value { return boolean((c.matcher().next() == nil) == (c.name == "!~")) }

// selected runs the third argument with the groups as $1, $2 and so on, or else gives the matched text.
func (c *call) selected(found *match) value {
	if c.lambda(2) == nil {
		return found.groups[0].value
	}
	if len(found.Names) > 0 {
		c.fail("Heat's YAQL fails on a pattern with named groups here: use plain groups, and read them as $2, $3 and so on")
	}
	records := make([]value, len(found.groups))
	for i, g := range found.groups {
		d := c.mutableDict()
		c.put(d, text("value"), g.value)
		c.put(d, text("start"), whole(g.start))
		c.put(d, text("end"), whole(g.end))
		records[i] = d
	}
	return c.lambda(2).run(records...)
}

func splitByRegex(c *call) value {
	var parts []value
	rest := c.matcher().each(c.int(2), func(before string, found *match) {
		parts = append(parts, c.newText(before))
		for _, g := range found.groups[1:] {
			parts = append(parts, g.value)
		}
	})
	return c.mutableList(append(parts, c.newText(rest))...)
}

// substitute replaces each match by some strings, among which null counts as empty.
func (c *call) substitute(f *matcher, replacement func(*match) []value) value {
	var parts []string
	rest := f.each(c.int(3), func(before string, found *match) {
		parts = append(parts, before)
		for _, part := range replacement(found) {
			if c.step(1); !is(part, textKind|nullKind) {
				c.fail("the replacement must be a string, not %s", part.kind())
			}
			t, _ := part.(text)
			parts = append(parts, string(t))
		}
	})
	return text(c.join(append(parts, rest), ""))
}

func replaceByLambda(c *call) value {
	return c.substitute(c.matcher(), func(found *match) []value { return []value{c.selected(found)} })
}

func replaceByTemplate(c *call) value {
	f := c.matcher()
	template := c.replacementTemplate(c.text(2), f.regex)
	return c.substitute(f, func(found *match) []value {
		parts := slices.Clone(template)
		for i, part := range parts {
			if number, ok := part.(integer); ok {
				parts[i] = found.groups[number.Int64()].value
			}
		}
		return parts
	})
}

// replacementTemplate reads the replacement of Python's re.sub as strings and numbers of groups.
func (m *machine) replacementTemplate(template string, r *regex) []value {
	var parts []value
	for {
		m.step(1)
		literal, escape, found := strings.Cut(template, `\`)
		if parts = append(parts, text(literal)); !found {
			return parts
		}
		part, length := replacementEscape(escape, r)
		if part == nil {
			m.fail("the replacement %s has a backslash that starts no escape and names no group of the pattern", m.show(text(template)))
		}
		parts, template = append(parts, part), escape[length:]
	}
}

// replacementEscape reads what follows a backslash. It returns nil if that is not valid.
func replacementEscape(s string, r *regex) (part value, length int) {
	reference := func(name string, length int) (value, int) {
		number, named := r.Names[name]
		if n, err := strconv.Atoi(name); err == nil && n >= 0 && n <= r.Groups {
			number = n
		} else if !named {
			return nil, 0
		}
		return whole(number), length
	}
	first, size := utf8.DecodeRuneInString(s)
	octal := lengthWhile(s[:min(3, len(s))], func(r rune) bool { return r >= '0' && r <= '7' })
	digits := lengthWhile(s[:min(2, len(s))], isASCIIDigit)
	switch {
	case strings.HasPrefix(s, "g<") && strings.Contains(s, ">"):
		end := strings.Index(s, ">")
		return reference(s[2:end], end+1)
	case first == '0' || octal == 3 && first < '4':
		code, _ := unescape(s[:octal])
		return text(string(code)), octal
	case digits > 0 && octal < 3:
		return reference(s[:digits], digits)
	case strings.ContainsRune(`abfnrtv\`, first):
		code, _ := unescape(s[:1])
		return text(string(code)), 1
	case s == "" || first < utf8.RuneSelf && first != '_' && isWordRune(first):
		return nil, 0
	}
	return text(`\` + s[:size]), size
}

func isASCIIDigit(r rune) bool { return r >= '0' && r <= '9' }

func escapeRegex(c *call) value {
	var b strings.Builder
	for _, r := range c.runes(c.text(0)) {
		if strings.ContainsRune("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return c.newText(b.String())
}
