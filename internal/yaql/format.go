package yaql

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A formatter is Python's str.format.
type formatter struct {
	*call
	automatic int // the next argument for {}
	numbered  bool
}

func formatText(c *call) value { return text((&formatter{call: c}).expand(c.text(0), 0)) }

// expand fills in the fields of a template. A field's format may have fields too, but no deeper.
func (f *formatter) expand(template string, level int) string {
	var parts []string
	for {
		f.step(1)
		i := strings.IndexAny(template, "{}")
		if i < 0 {
			return f.join(append(parts, template), "")
		}
		if i+1 < len(template) && template[i+1] == template[i] {
			parts, template = append(parts, template[:i+1]), template[i+2:]
			continue
		}
		length := fieldLength(template[i:])
		if length < 0 || level > 1 {
			f.fail("the braces of the format do not pair up: write {{ and }} for the braces themselves")
		}
		parts, template = append(parts, template[:i], f.field(template[i+1:i+length-1], level)), template[i+length:]
	}
}

// fieldLength returns the length of the field that starts s, with its braces, or -1.
func fieldLength(s string) int {
	open := 0
	for i := 0; i < len(s) && open >= 0; i++ {
		switch s[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return -1
}

var fieldPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^([^.[!:{]*)((?:\.[^.[!:{]+|\[[^]]+\])*)(?:!([rsa]))?(?::(.*))?$`)
})

func (f *formatter) field(field string, level int) string {
	f.step(8 + len(field))
	parts := fieldPattern().FindStringSubmatch(field)
	if parts == nil {
		f.fail("%s is not a valid field of a format: write {{ and }} for the braces themselves", f.show(text("{"+field+"}")))
	}
	v := f.follow(f.argument(parts[1]), parts[2])
	switch parts[3] {
	case "s":
		v = text(f.pythonStr(v))
	case "r":
		v = text(f.repr(v))
	case "a":
		v = f.ascii(f.repr(v))
	}
	return f.formatValue(v, f.expand(parts[4], level+1))
}

func (f *formatter) argument(name string) value {
	position, err := strconv.Atoi(name)
	switch {
	case name == "":
		position = f.automatic
		f.automatic++
	case err == nil && isASCIIDigit(rune(name[0])):
		f.numbered = true
	case f.get(f.named, text(name)) == nil:
		f.fail("the format needs an argument named %s", f.show(text(name)))
	default:
		return f.get(f.named, text(name))
	}
	if f.numbered && f.automatic > 0 {
		f.fail("a format cannot have both {} and numbered fields")
	}
	if position >= len(f.args)-1 {
		f.mismatch("the format has more fields than there are arguments")
	}
	return f.args[position+1]
}

// follow goes along a path of [key] and .attribute.
func (f *formatter) follow(v value, path string) value {
	for path != "" {
		if path[0] == '.' {
			end := 1 + lengthWhile(path[1:], func(r rune) bool { return r != '.' && r != '[' })
			v, path = f.attribute(v, path[1:end]), path[end:]
			continue
		}
		name, rest, _ := strings.Cut(path[1:], "]")
		var key value = text(name)
		if n, ok := parseInteger(name); ok && strings.TrimFunc(name, isASCIIDigit) == "" {
			key = n
		}
		if t, ok := v.(text); ok {
			v = f.tuple(f.characters(string(t))...)
		}
		v, path = f.apply("#indexer", v, key), rest
	}
	return v
}

func (f *formatter) attribute(v value, name string) value {
	if !is(v, datetimeKind) || f.library[callee{property, name}] == nil {
		f.fail("a format cannot read %s from %s with a dot: use [ ]", f.show(text(name)), v.kind())
	}
	return f.dispatch(callee{property, name}, nil, []argument{{value: v}})
}

func (m *machine) ascii(s string) text {
	var b strings.Builder
	for _, r := range m.runes(s) {
		switch escaped := strconv.QuoteRuneToASCII(r); {
		case r <= unicode.MaxASCII:
			b.WriteRune(r)
		case r <= unicode.MaxLatin1:
			b.WriteString(`\x` + strconv.FormatInt(int64(r), 16))
		default:
			b.WriteString(escaped[1 : len(escaped)-1])
		}
	}
	return m.newText(b.String())
}
