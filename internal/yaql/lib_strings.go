package yaql

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
)

// Strings. Positions count characters, not bytes.
var stringRows = []row{
	{operator, "<|<=|>|>=(left string, right string) boolean", func(c *call) value { return c.holds(strings.Compare(c.text(0), c.text(1))) }},
	{operator, "+(left string, right string) string", func(c *call) value { return c.joined(c.args, "") }},
	{operator, "*(left string, right integer) string", func(c *call) value { return c.repeatText(c.text(0), c.int(1)) }},
	{operator, "*(left integer, right string) string", func(c *call) value { return c.repeatText(c.text(1), c.int(0)) }},
	{operator, "in(left string, right string) boolean", func(c *call) value { return boolean(strings.Contains(c.text(1), c.text(0))) }},
	{function, "concat(first string, *args string) string", func(c *call) value { return c.joined(c.args, "") }},
	{function, "str(value value) string", func(c *call) value { return text(c.str(c.args[0])) }},
	{function, "isString(arg value) boolean", func(c *call) value { return c.isA(textKind) }},
	{function, "hex(num whole) string", func(c *call) value { return c.newText(fmt.Sprintf("%#x", c.big(0))) }},
	{extension, "len(string string) integer", func(c *call) value { return whole(utf8.RuneCountInString(c.text(0))) }},
	{method, "toUpper(string string) string", func(c *call) value { return c.recased(cases.Upper(language.Und)) }},
	{method, "toLower(string string) string", func(c *call) value { return c.recased(cases.Lower(language.Und)) }},
	{method, "toCharArray(string string) list", func(c *call) value { return c.tuple(c.characters(c.text(0))...) }},
	{method, "split|rightSplit(string string, separator string? = null, maxSplits integer = -1) list", split},
	{method, "join(sequence collection, separator string) string", func(c *call) value { return c.joined(c.slice(0), c.text(1)) }},
	{method, "join(separator string, sequence collection) string", func(c *call) value { return c.joined(c.slice(1), c.text(0)) }},
	{method, "trim(string string, chars string? = null) string", func(c *call) value { return text(strings.TrimFunc(c.text(0), c.trimmed(1))) }},
	{method, "trimLeft(string string, chars string? = null) string", func(c *call) value { return text(strings.TrimLeftFunc(c.text(0), c.trimmed(1))) }},
	{method, "trimRight(string string, chars string? = null) string", func(c *call) value { return text(strings.TrimRightFunc(c.text(0), c.trimmed(1))) }},
	{extension, "norm(string string?, chars string? = null)", func(c *call) value {
		if s := strings.TrimFunc(c.text(0), c.trimmed(1)); s != "" {
			return text(s)
		}
		return null{}
	}},
	{extension, "isEmpty(string string?, trim boolean = true, chars string? = null) boolean", func(c *call) value {
		return boolean(c.text(0) == "" || c.flag(1) && strings.TrimFunc(c.text(0), c.trimmed(2)) == "")
	}},
	{method, "replace(string string, old string, new string, count integer = -1) string", func(c *call) value {
		return text(c.replace(c.text(0), c.text(1), c.text(2), c.int(3)))
	}},
	{method, "replace(string string, replacements map, count integer = -1) string", func(c *call) value {
		s, d := c.text(0), c.dict(1)
		for i, key := range d.keys {
			s = c.replace(s, c.str(key), c.str(d.values[i]), c.int(2))
		}
		return text(s)
	}},
	{extension, "format(_FormatString string, *args any, **kwargs any) string", formatText},
	{method, "substring(string string, start integer, length integer = -1) string", substring},
	{method, "indexOf|lastIndexOf(string string, sub string, start integer = 0) integer", func(c *call) value { return c.find(c.int(2), len(c.text(0))) }},
	{method, "indexOf|lastIndexOf(string string, sub string, start integer, length integer) integer", func(c *call) value {
		start, length, size := c.int(2), c.int(3), utf8.RuneCountInString(c.text(0))
		if start < 0 {
			start += size
		}
		if length < 0 {
			length = size - start
		}
		return c.find(start, start+length)
	}},
	{method, "startsWith(string string, *prefixes string) boolean", func(c *call) value { return c.hasAffix(strings.HasPrefix) }},
	{method, "endsWith(string string, *suffixes string) boolean", func(c *call) value { return c.hasAffix(strings.HasSuffix) }},
	{function, "characters(digits boolean? = false, hexdigits boolean? = false, asciiLowercase boolean? = false, " +
		"asciiUppercase boolean? = false, asciiLetters boolean? = false, letters boolean? = false, octdigits boolean? = false, " +
		"punctuation boolean? = false, printable boolean? = false, lowercase boolean? = false, uppercase boolean? = false, " +
		"whitespace boolean? = false) list", characterClasses},
}

func (m *machine) newText(s string) text {
	m.allocate(len(s), 1)
	return text(s)
}

func (m *machine) characters(s string) []value {
	m.step(len(s))
	return collect.Map(strings.Split(s, ""), func(c string) value { return text(c) })
}

func (m *machine) joined(items []value, separator string) text {
	m.step(len(items))
	return text(m.join(collect.Map(items, m.str), separator))
}

func (m *machine) repeatText(s string, count int) text {
	m.allocate(max(0, count), len(s))
	return text(strings.Repeat(s, max(0, count)))
}

func (m *machine) replace(s, old, replacement string, count int) string {
	m.weigh(text(s))
	found := strings.Count(s, old)
	if count >= 0 {
		found = min(found, count)
	}
	m.step(found / 4)
	m.allocate(found, len(replacement))
	return string(m.newText(strings.Replace(s, old, replacement, found)))
}

func (c *call) recased(caser cases.Caser) text {
	c.step(len(c.text(0)) / 4)
	return c.newText(caser.String(c.text(0)))
}

// trimmed returns the test for the characters that an argument says to trim.
func (c *call) trimmed(i int) func(rune) bool {
	if c.isNull(i) {
		return python.IsSpace
	}
	return func(r rune) bool {
		c.weigh(c.args[i])
		return strings.ContainsRune(c.text(i), r)
	}
}

func (c *call) hasAffix(has func(s, affix string) bool) boolean {
	return boolean(slices.ContainsFunc(c.args[1:], func(affix value) bool { return has(c.text(0), string(affix.(text))) }))
}

func (m *machine) runes(s string) []rune {
	m.step(len(s) / 8)
	return []rune(s)
}

func (m *machine) reversed(s string) string {
	runes := m.runes(s)
	slices.Reverse(runes)
	return string(m.newText(string(runes)))
}

// split splits from the left; rightSplit does the same to the mirror image.
func split(c *call) value {
	mirror := func(s string) string { return s }
	if c.name == "rightSplit" {
		mirror = c.reversed
	}
	s, separator, splits := mirror(c.text(0)), mirror(c.text(1)), c.int(2)
	if separator == "" && !c.isNull(1) {
		c.fail("cannot split at an empty string: toCharArray() gives the characters")
	}
	var parts []value
	for more := true; more; splits-- {
		c.step(1)
		part := s
		switch {
		case separator == "":
			part, s = cutField(s, splits == 0)
			if more = part != ""; !more {
				continue
			}
		case splits == 0:
			more = false
		default:
			part, s, more = strings.Cut(s, separator)
		}
		parts = append(parts, text(mirror(part)))
	}
	if c.name == "rightSplit" {
		slices.Reverse(parts)
	}
	return c.mutableList(parts...)
}

// cutField skips white space and cuts at the next, unless this is the last field.
func cutField(s string, last bool) (field, rest string) {
	s = strings.TrimLeftFunc(s, python.IsSpace)
	if end := strings.IndexFunc(s, python.IsSpace); end >= 0 && !last {
		return s[:end], s[end:]
	}
	return s, ""
}

// clampIndex is how Python reads a bound of a slice.
func clampIndex(i, length int) int {
	if i < 0 {
		i += length
	}
	return max(0, min(i, length))
}

func substring(c *call) value {
	runes, start, length := c.runes(c.text(0)), c.int(1), c.int(2)
	if length < 0 {
		length = len(runes)
	}
	if start < 0 {
		start += len(runes)
	}
	from, to := clampIndex(start, len(runes)), clampIndex(start+length, len(runes))
	return c.newText(string(runes[from:max(from, to)]))
}

// find is Python's find or rfind between two bounds.
func (c *call) find(start, end int) value {
	runes := c.runes(c.text(0))
	from, to := clampIndex(start, len(runes)), clampIndex(end, len(runes))
	if start > len(runes) || from > to {
		return whole(-1)
	}
	index, window := strings.Index, string(runes[from:to])
	if c.name == "lastIndexOf" {
		index = strings.LastIndex
	}
	i := index(window, c.text(1))
	if i < 0 {
		return whole(-1)
	}
	return whole(from + utf8.RuneCountInString(window[:i]))
}

func characterClasses(c *call) value {
	const (
		digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		punctuation, space   = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " \t\n\r\v\f"
	)
	chosen := ""
	for i, class := range []string{
		digits, digits + "abcdefABCDEF", lower, upper, lower + upper, "", digits[:8],
		punctuation, digits + lower + upper + punctuation + space, "", "", space,
	} {
		if !c.flag(i) {
			continue
		}
		if class == "" {
			c.fail("letters, lowercase and uppercase fail in Heat: use asciiLetters, asciiLowercase or asciiUppercase")
		}
		chosen += class
	}
	return c.tuple(c.newSet(c.items(text(chosen))).items...)
}
