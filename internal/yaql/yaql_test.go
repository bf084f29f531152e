package yaql

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func evaluate(source string, data ir.Value, o Options) (ir.Value, *Error) {
	e, err := Parse(source)
	if err != nil {
		return ir.Null(), err
	}
	return e.Evaluate(data, o)
}

func fromJSON(t testing.TB, text string) ir.Value {
	t.Helper()
	v, err := ir.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	data := fromJSON(t, `{"names": ["a"], "none": null}`)
	for _, c := range []struct{ source, place, message string }{
		{" ", " ", "is empty"},
		{"1 +", "+", `ends after "+"`},
		{"1 * -", "-", `ends after "-"`},
		{"1 + * 2", "*", `a value must follow "+"`},
		{"$.data == 1", "==", "single ="},
		{"f([1, 2], (3", "(", "never closed"},
		{"$.data.where([1]", "where(", "never closed"},
		{"[1, (2]]", "]", "brackets match"},
		{"'é' + 'open", "'open", "no closing '"},
		{"1 && 2", "&", "no meaning"},
		{"10GB", "10GB", "not a number"},
		{"[a b]", "b", "missing before it"},
		{"[a, b,]", ",", "no comma after the last"},
		{"f(a => 1, 2)", "2", "only name => value pairs"},
		{"len ([1])", "(", "no space may stand"},
		{"a and(b)", "and(", `put a space after "and"`},
		{"not(a)", "not", `put a space after "not"`},
		{`'\Users\someone'`, `'\Users\someone'`, "not a valid escape"},
		{"$.data.nmaes", "nmaes", `did you mean "names"?`},
		{"$.data.none.name", "name", "use ?."},
		{"$.data.names.selct($)", "selct", `did you mean "select"?`},
		{"$.data.names.to_list()", "to_list", `did you mean "toList"?`},
		{"sum([1])", "sum", "is a method"},
		{"1.str()", "str", "is a function"},
		{"$.data.names.where()", "where", "do not fit where(collection collection, predicate lambda)"},
		{"$.data.names.select($ + 1).toList()", "+", "a string and an integer"},
		{"$.data.names.select($)[0]", "[0]", "add .toList()"},
		{"$.data.names[3]", "[3]", "no item 3"},
		{"[].accumulate($1).toList()", "accumulate", "empty collection"},
		{"[1, a].orderBy($).toList()", "orderBy", "does not work on"},
	} {
		_, err := evaluate(c.source, data, Options{})
		if err == nil || err.Limit || c.source[err.Start:err.End] != c.place || !strings.Contains(err.Message, c.message) {
			t.Errorf("%s: got %#v, want %q at %q", c.source, err, c.message, c.place)
		}
	}
}

func TestLimits(t *testing.T) {
	before := runtime.NumGoroutine()
	const doubled = "range(60).aggregate([$1, $1], 0)"
	for _, c := range []struct{ source, message string }{
		{strings.Repeat("1+", maxLength) + "1", "longer than"},
		{strings.Repeat("[", maxNesting+1), "brackets are nested"},
		{strings.Repeat("-", 50000) + "1", "nested more than"},
		{"sequence().len()", "steps"},
		{"1.repeat().where(false)", "steps"},
		{"('x' * 999999).repeat()", "memory"},
		{doubled + " = " + doubled, "steps"},
		{"str(" + doubled + ")", ""},
		{"def(f, f()) -> f()", "nested more than"},
		{"sequence().select([1, 2].takeWhile(true)).select($.first())", "unfinished"},
		{"pow(7, 99999999999)", "bits"},
		{"shiftBitsLeft(1, 99999999999)", "bits"},
		{"range(99).aggregate($1 * $1, 3)", "bits"},
		{"pow(3, pow(2, 99999), pow(3, 60000))", "steps"},
		{"'x' * 99999999999999999999", "memory"},
		{"[1] * 9999999999", "memory"},
		{"let('x' * 99999) -> $.replace(x, $)", "memory"},
		{"'{:99999999999}'.format(1)", "memory"},
		{"('a' * 99 + '!') =~ '^(a|aa|a*)+$'", "takes too long"},
	} {
		if _, err := evaluate(c.source, ir.Null(), Options{}); err == nil || !err.Limit || !strings.Contains(err.Message, c.message) {
			t.Errorf("%.60s: got %v, want a limit with %q", c.source, err, c.message)
		}
	}
	if left := runtime.NumGoroutine() - before; left > 1 { // regexp2 keeps one for its clock
		t.Errorf("%d goroutines are left", left)
	}
}

func TestCacheChangesNoResult(t *testing.T) {
	data, cache := fromJSON(t, `{"a": {"x": [1, {"y": 2}]}, "b": {}}`), &Cache{}
	for _, source := range []string{"$.data", "$.data.a", "$.data.a.set(x, 0)", "[$.data.a, $.data.a.mergeWith({z => 1})]", "$.data"} {
		want, wantErr := evaluate(source, data, Options{})
		got, err := evaluate(source, data, Options{Cache: cache})
		if err != nil || wantErr != nil || got.PythonJSON() != want.PythonJSON() {
			t.Errorf("%s: got %s, %v; want %s, %v", source, got, err, want, wantErr)
		}
	}
}

func TestDataIsNotConvertedAtEachRead(t *testing.T) {
	long := "[1" + strings.Repeat(", 1", 1999) + "]"
	data := fromJSON(t, `{"long": `+long+`, "short": [`+long+`], "maps": [{"long": `+long+`}]}`)
	for _, list := range []string{"long", "short[0]", "maps[0].long"} {
		source := "let(d => $.data) -> range(2000).select($d." + list + "[$]).sum()"
		if got, err := evaluate(source, data, Options{Cache: &Cache{}}); err != nil || got.Int() != 2000 {
			t.Errorf("%s: got %v, %v", list, got, err)
		}
	}
}

func TestItemLimitIsTheOperators(t *testing.T) {
	const source = "range(30000).select($ * 2).where($ mod 3 = 0).count()"
	if got, err := evaluate(source, ir.Null(), Options{}); err != nil || got.Int() != 10000 {
		t.Errorf("without a limit: got %v, %v", got, err)
	}
	if _, err := evaluate(source, ir.Null(), Options{MaxItems: heatItems}); err == nil || !err.Limit {
		t.Errorf("with a limit: got %v", err)
	}
}

func dataWith(t testing.TB, v ir.Value) ir.Value {
	return fromJSON(t, `{"n": 2}`).With("x", v).With("list", ir.List(ir.Int(1), v))
}

func TestHolesPassThrough(t *testing.T) {
	data := dataWith(t, ir.Reference("port"))
	for source, want := range map[string]string{
		"$.data.n + 1":                      "3",
		"$.data.list.len()":                 "2",
		"1 in $.data.list":                  "true",
		"$.data.keys().toList()":            `["n", "x", "list"]`,
		"true or $.data.x":                  "true",
		"'{0}'.format(1, $.data.x)":         `"1"`,
		"let(a => $.data.x) -> $.data.n":    "2",
		"$.data.set(y, $.data.x).len()":     "4",
		"$.data.list.select($ + 1).first()": "2",
	} {
		if got, err := evaluate(source, data, Options{}); err != nil || !got.IsKnown() || got.PythonJSON() != want {
			t.Errorf("%s: got %v, %v, want %s", source, got, err, want)
		}
	}
	for _, source := range []string{"$.data.x", "$.data.list.reverse().first()", "coalesce(null, $.data.x)", "{a => 1}.mergeWith($.data).x"} {
		if got, err := evaluate(source, data, Options{}); err != nil || got.Referent() != "port" {
			t.Errorf("%s: got %v, %v, want the reference", source, got, err)
		}
	}
}

func TestLookingIntoAHole(t *testing.T) {
	from := ir.Source{Node: "server", Name: "networks"}
	data := dataWith(t, ir.Unknown(ir.AnyType.Plain(), from))
	for source, want := range map[string]ir.TypeKind{
		"$.data.x.name":                     ir.AnyType,
		"$.data.x[0]":                       ir.AnyType,
		"$.data.x?.len()":                   ir.AnyType,
		"$.data.x and true":                 ir.AnyType,
		"$.data.list.sum()":                 ir.AnyType,
		"def(str, $.a) -> str($.data.x)":    ir.AnyType,
		"$.data.x.len()":                    ir.IntegerType,
		"($.data.x = null)":                 ir.BooleanType,
		"isString($.data.x)":                ir.BooleanType,
		"2 in $.data.list":                  ir.BooleanType,
		"$.data.list.join(',')":             ir.StringType,
		"let($.data.x) -> '{}'.format($)":   ir.StringType,
		"$.data.list.where($ != null)":      ir.ListType,
		"$.data.list.flatten().distinct()":  ir.ListType,
		"{$.data.x => 1}":                   ir.MapType,
		"$.data.mergeWith({x => {a => 1}})": ir.MapType,
	} {
		got, err := evaluate(source, data, Options{})
		if err != nil || got.Kind() != ir.UnknownKind || got.Type().Kind != want || !slices.Equal(got.Sources(), []ir.Source{from}) {
			t.Errorf("%s: got %v of type %v, %v, want an unknown %v", source, got, got.Type().Kind, err, want)
		}
	}
	if got, err := evaluate("$.data.x.len()", dataWith(t, ir.Poison()), Options{}); err != nil || !got.IsPoisoned() {
		t.Errorf("poison gives %v, %v", got, err)
	}
}

// With one key of the data a hole, no case may give a different answer than with all of it known.
func TestHolesNeverMislead(t *testing.T) {
	data, cases := readCases(t)
	for _, c := range cases {
		source := c.Get("expression").Text()
		for _, key := range data.Keys() {
			if !strings.Contains(source, "data."+key) {
				continue
			}
			want, succeeds := c.Lookup("result")
			holed := data.Get(key).MapChildren(func(ir.Value) ir.Value { return ir.Unknown(ir.AnyType.Plain()) })
			for _, partial := range []ir.Value{holed, ir.Unknown(ir.AnyType.Plain())} {
				got, err := evaluate(source, data.With(key, partial), Options{MaxItems: heatItems})
				if succeeds && (err != nil || ir.Compare(got, want) == ir.No) {
					t.Errorf("%s with %s as %v: got %v, %v, want %v", source, key, partial, got, err, want)
				}
			}
		}
	}
}

func TestOnlyLiveRunsReadTheClock(t *testing.T) {
	for _, source := range []string{"now().year", "random()", "random(1, 6)", "localtz().hours"} {
		if got, err := evaluate(source, ir.Null(), Options{}); err != nil || got.Kind() != ir.UnknownKind {
			t.Errorf("%s: got %v, %v, want an unknown", source, got, err)
		}
		if got, err := evaluate(source, ir.Null(), Options{Live: true}); err != nil || !got.IsNumber() {
			t.Errorf("%s, live: got %v, %v, want a number", source, got, err)
		}
	}
}

func TestSecretsStayHidden(t *testing.T) {
	const secret = "hunter2"
	data := fromJSON(t, `{"p": "hunter2", "m": {"hunter2": 1}}`).Secret()
	if got, err := evaluate("[$.data.p.toUpper()]", data, Options{}); err != nil || !got.IsWhollySecret() {
		t.Errorf("got %v, %v, want a secret", got, err)
	}
	for _, source := range []string{
		"int($.data.p)", "float($.data.p)", "{}[$.data.p]", "$.data.m.hunter3", "$.data.p + 1", "1.assert(false, $.data.p)",
		"regex('(?P<' + $.data.p + '-a>)')", "('{' + $.data.p + '}').format()", "('{:' + $.data.p + '}').format(1)",
		"datetime($.data.p)", "datetime(x, $.data.p)", "call($.data.p, [], {})", "call(len, [], $.data.m)",
		"$.data.m.mergeWith({$.data.p => []})", `a.replace(regex(a), '\\' + $.data.p)`,
	} {
		if _, err := evaluate(source, data, Options{Live: true}); err == nil || strings.Contains(err.Message, secret) {
			t.Errorf("%s: got %v, want an error without the secret", source, err)
		}
	}
}

func TestUnknownCalls(t *testing.T) {
	for source, want := range map[string][]string{
		"$.data.selct(lenn($)).where(true)":  {"selct", "lenn"},
		"first($.data?.str())":               {"first", "str"},
		"def(f, f($)) -> [f(1), g(), 1.f()]": {"g", "f"},
		"def($.data.name, 1) -> f().g()":     {"g"},
		"len($.data).toUpper()":              nil,
	} {
		e, err := Parse(source)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, unknown := range e.UnknownCalls() {
			got = append(got, source[unknown.Start:unknown.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}

// The file lists what yaql.create_context() registers: a form, a name, and the names of the parameters.
func TestLibraryIsWhole(t *testing.T) {
	content, err := os.ReadFile("testdata/library.txt")
	if err != nil {
		t.Fatal(err)
	}
	listed := map[callee]bool{}
	for line := range strings.Lines(string(content)) {
		fields := strings.Fields(line)
		target := internalName(fields[1])
		if fields[0] == "method" {
			target.form = method
		}
		listed[target] = true
		if !slices.ContainsFunc(standardLibrary()[target], func(o *overload) bool {
			// concat alone has a parameter of its own, so that concat() fails as it does in Heat.
			return target.form&extension == 0 || target.name == "concat" ||
				slices.EqualFunc(o.parameters, fields[2:], func(p parameter, name string) bool { return p.name == name })
		}) {
			t.Errorf("missing: %s", line)
		}
	}
	for target, overloads := range standardLibrary() {
		if !listed[target] {
			t.Errorf("Heat has no %v", target)
		}
		for _, o := range overloads {
			if slices.ContainsFunc(o.parameters, func(p parameter) bool { return p.kinds == 0 }) {
				t.Errorf("%s has an unknown type", o.signature)
			}
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	data, cases := readCases(f)
	data = data.With("hole", ir.Unknown(ir.AnyType.Plain()))
	for _, c := range cases {
		f.Add(c.Get("expression").Text())
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := evaluate(source, data, Options{MaxItems: heatItems, Live: true})
		if err != nil && (err.Message == "" || err.Start < 0 || err.End < err.Start || err.End > len(source)) {
			t.Errorf("%#v", err)
		}
	})
}

const typical = "dict($.data.hosts.where($ != null and $.get(ram, 0) > 4).groupBy($.role, $.name.toUpper(), $.orderBy($).join(',')))"

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(typical)
	}
}

func BenchmarkEvaluate(b *testing.B) {
	data, _ := readCases(b)
	for b.Loop() {
		if _, err := evaluate(typical, data, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
