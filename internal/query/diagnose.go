package query

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

// A source is an expression with the scalar that it was read from.
type source struct {
	text string
	at   ir.Span
}

// diagnose rewords CEL's errors and finds their places.
func (s source) diagnose(errs []*cel.Error, declared *declarations) (found []ir.Diagnostic) {
	quoted := regexp.MustCompile(`'([^']*)'`)
	for _, e := range errs {
		offset := s.offset(e.Location.Line(), e.Location.Column())
		names := append(quoted.FindAllStringSubmatch(e.Message, 2), []string{"", ""}, []string{"", ""})
		name := names[0][1]
		switch detail, isSyntax := strings.CutPrefix(e.Message, "Syntax error: "); {
		case isSyntax: // those after the first follow from it
			detail, _, _ = strings.Cut(detail, " expecting {")
			return []ir.Diagnostic{ir.Errorf("", s.token(offset), "the expression is not valid CEL: %s", strings.ReplaceAll(detail, "'<EOF>'", "at its end"))}
		case strings.HasPrefix(e.Message, "undefined field") && declared.lacking[name] != nil:
			found = append(found, s.unknownField(name, offset, declared.lacking[name]))
		case strings.HasPrefix(e.Message, "undeclared reference"):
			found = append(found, s.unknownName(name, offset, declared.variables))
		case strings.HasPrefix(e.Message, "found no matching overload"):
			if symbol, isOperator := operators.FindReverse(name); isOperator && symbol != "" {
				name = symbol
			}
			found = append(found, ir.Errorf("", s.token(offset), "%s cannot be applied to %s", name, plainNames(names[1][1])))
		default:
			found = append(found, ir.Errorf("", s.token(offset), "%s", plainNames(e.Message)))
		}
	}
	return found
}

func (s source) unknownField(name string, offset int, owner *ir.Type) ir.Diagnostic {
	const most = 12
	candidates := owner.FieldNames()
	d := ir.Errorf("", s.word(name, offset), "there is no field %q here", name)
	if len(candidates) > 0 && len(candidates) <= most {
		d = d.Helpf("the fields are %s", strings.Join(candidates, ", "))
	}
	return d.Suggest(name, candidates)
}

func (s source) unknownName(name string, offset int, variables []string) ir.Diagnostic {
	if strings.HasPrefix(s.text[offset:], "(") { // a call's place is its bracket
		candidates := []string{"all", "exists", "exists_one", "filter", "has", "map"}
		if env, err := baseEnvironment(); err == nil {
			candidates = slices.AppendSeq(candidates, maps.Keys(env.Functions()))
		}
		slices.Sort(candidates)
		return ir.Errorf("", s.word(name, max(0, offset-len(name))), "there is no function %q", name).Suggest(name, candidates)
	}
	d := ir.Errorf("", s.word(name, offset), "there is no variable %q", name)
	d = d.Helpf("an expression sees %s and %s; a string needs quotes", strings.Join(variables[:len(variables)-1], ", "), variables[len(variables)-1])
	return d.Suggest(name, variables)
}

// offset converts CEL's line, from 1, and column, in code points from 0.
func (s source) offset(line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		offset += strings.IndexByte(s.text[offset:], '\n') + 1
	}
	for ; column > 0 && offset < len(s.text); column-- {
		_, size := utf8.DecodeRuneInString(s.text[offset:])
		offset += size
	}
	return offset
}

// token returns the place of the word or the character at an offset.
func (s source) token(offset int) ir.Span {
	rest := s.text[offset:]
	end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end == 0 {
		_, end = utf8.DecodeRuneInString(rest)
	}
	return s.word(rest[:end], offset)
}

// word returns the place of the first such text from an offset on.
func (s source) word(text string, offset int) ir.Span {
	ahead := strings.Index(s.text[offset:], text)
	if ahead < 0 {
		return s.at
	}
	return inspect.Within(s.at, s.text, offset+ahead, offset+ahead+len(text))
}
