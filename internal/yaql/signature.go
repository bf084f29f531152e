package yaql

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A form is a way to call: f(x), x.f(), x + y or x.name.
type form uint8

const (
	function form = 1 << iota
	method
	operator
	property

	extension = function | method
)

// A row declares one overload. Of those with the same name and form, the first
// that accepts the arguments runs. A signature reads
//
//	name|alias(a type, b type? = default, *rest type, **named type) result
//
// The types are those of parameterKinds; ? also accepts null. A default is a
// literal, or _ for nil. The result is the ir type that is certain, if one is.
type row struct {
	forms     form
	signature string
	run       func(*call) value
}

type overload struct {
	row
	parameters  []parameter
	rest, named *parameter
	result      ir.TypeKind
}

type parameter struct {
	name     string
	kinds    kind
	lazy     bool
	optional bool
	fallback value
}

type callee struct {
	form form
	name string
}

type library map[callee][]*overload

var standardLibrary = sync.OnceValue(func() library {
	lib := library{}
	for _, r := range slices.Concat(systemRows, logicRows, mathRows, stringRows, listRows, dictRows, setRows,
		queryRows, groupRows, generatorRows, regexRows, timeRows) {
		names, o := r.parse()
		for name := range strings.SplitSeq(names, "|") {
			for f := function; f <= property; f <<= 1 {
				if r.forms&f != 0 {
					lib[callee{f, name}] = append(lib[callee{f, name}], o)
				}
			}
		}
	}
	return lib
})

func (r row) parse() (names string, o *overload) {
	names, rest, _ := strings.Cut(r.signature, "(")
	parameters, result, _ := strings.Cut(rest, ")")
	o = &overload{row: r}
	for k := ir.AnyType; k <= ir.MapType; k++ {
		if k.String() == strings.TrimSpace(result) {
			o.result = k
		}
	}
	for declaration := range strings.SplitSeq(parameters, ", ") {
		switch {
		case strings.HasPrefix(declaration, "**"):
			o.named = parseParameter(declaration)
		case strings.HasPrefix(declaration, "*"):
			o.rest = parseParameter(declaration)
		case declaration != "":
			o.parameters = append(o.parameters, *parseParameter(declaration))
		}
	}
	return names, o
}

func parseParameter(declaration string) *parameter {
	declaration, fallback, optional := strings.Cut(declaration, " = ")
	name, typeName, _ := strings.Cut(declaration, " ")
	typeName, nullable := strings.CutSuffix(typeName, "?")
	p := &parameter{name: name, kinds: parameterKinds()[typeName], optional: optional}
	p.lazy = p.kinds&lambdaKind != 0 && p.kinds&nullKind == 0
	if nullable {
		p.kinds |= nullKind
	}
	if n, err := strconv.Atoi(fallback); err == nil {
		p.fallback = whole(n)
	} else if b, err := strconv.ParseBool(fallback); err == nil {
		p.fallback = boolean(b)
	} else if fallback == "null" {
		p.fallback = null{}
	}
	return p
}

var parameterKinds = sync.OnceValue(func() map[string]kind {
	return map[string]kind{
		"any":        knownKind | holeKind, // only passed on, so it may be a hole
		"value":      knownKind,
		"null":       nullKind,
		"boolean":    boolKind,
		"integer":    intKind | boolKind, // a Python bool is an int
		"whole":      intKind,
		"number":     numberKind,
		"string":     textKind,
		"list":       listKind,
		"map":        dictKind,
		"set":        setKind,
		"iterator":   iteratorKind,
		"collection": iterableKind,
		"ordering":   orderingKind,
		"context":    scopeKind,
		"regex":      regexKind,
		"datetime":   datetimeKind,
		"timespan":   timespanKind,
		"pair":       pairKind,
		"lambda":     lambdaKind,
		"case":       lambdaKind | pairKind, // a pair that is evaluated lazily
	}
})

// takesPairs reports whether a => b is a value to these overloads, not a named argument.
func takesPairs(overloads []*overload) bool {
	return slices.ContainsFunc(overloads, func(o *overload) bool {
		return o.rest != nil && o.rest.kinds&^lambdaKind == pairKind
	})
}
