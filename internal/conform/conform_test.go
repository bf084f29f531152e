package conform

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

var kinds = map[string]ir.TypeKind{
	"any": ir.AnyType, "string": ir.StringType, "number": ir.NumberType, "integer": ir.IntegerType,
	"boolean": ir.BooleanType, "list": ir.ListType, "map": ir.MapType, "json": ir.JSONType,
}

// value reads JSON in which ' stands for ". Some strings stand for holes: ?KIND
// comes from a parameter, @KIND from an attribute, & is a reference and ! poison.
func value(text string) ir.Value {
	v, err := ir.ParseJSON(strings.ReplaceAll(text, "'", `"`))
	if err != nil {
		panic(text)
	}
	return withHoles(v)
}

func withHoles(v ir.Value) ir.Value {
	switch text := v.Text(); {
	case text == "&":
		return ir.Reference("node")
	case text == "!":
		return ir.Poison()
	case strings.HasPrefix(text, "?"):
		return ir.Unknown(kinds[text[1:]].Plain(), ir.Source{Name: "input"})
	case strings.HasPrefix(text, "@"):
		return ir.Unknown(kinds[text[1:]].Plain(), ir.Source{Node: "node", Name: "attribute"})
	}
	return v.MapChildren(withHoles)
}

// outcome writes a result as value reads it, and then each fault's rule and path.
func outcome(v ir.Value, faults []Fault) string {
	var spell func(ir.Value) ir.Value
	spell = func(v ir.Value) ir.Value {
		switch v.Kind() {
		case ir.ReferenceKind:
			return ir.String("&")
		case ir.PoisonKind:
			return ir.String("!")
		case ir.UnknownKind:
			return ir.String("?" + v.Type().Kind.String())
		default:
			return v.MapChildren(spell)
		}
	}
	text := strings.ReplaceAll(spell(v).PythonJSON(), `"`, "'")
	for _, fault := range faults {
		text += " " + fault.Rule
		if fault.Severity != ir.Error {
			text += "?"
		}
		if fault.Path != nil {
			text += "@" + strings.Join(fault.Path, ".")
		}
	}
	return text
}

// typed makes a type from a kind and constraints as HOT writes them.
func typed(kind string, constraints ...string) *ir.Type {
	t := &ir.Type{Kind: kinds[kind]}
	for _, text := range constraints {
		e := value(text).Entries()[0]
		t.Constraints = append(t.Constraints, ir.Constraint{
			Kind: ir.ConstraintKind(e.Key), Min: e.Value.Get("min"), Max: e.Value.Get("max"),
			Step: e.Value.Get("step"), Offset: e.Value.Get("offset"), Allowed: e.Value.Items(), Text: e.Value.Text(),
		})
	}
	return t
}

func TestParameter(t *testing.T) {
	const mismatch, broken = "'!' type-mismatch", "'!' constraint"
	for _, test := range []struct {
		t           *ir.Type
		given, want string
	}{
		{typed("string"), "true", "'True'"},
		{typed("string"), "[1.0, null]", "'[1.0, None]'"},
		{typed("string"), "['&']", "'?string'"},
		{typed("string"), "'&'", "'&'"},
		{typed("string"), "null", "null"},
		{typed("string", "{'length': {'min': 1}}", "{'allowed_pattern': '.*'}"), "12", mismatch},
		{typed("string", "{'length': {'max': 2}}"), "'éé'", `'\u00e9\u00e9'`},
		{typed("string", "{'length': {'min': 4}}", "{'allowed_pattern': 'a|ab'}"), "'ab'", broken + " constraint"},
		{typed("string", "{'allowed_values': [1, true]}"), "'True'", "'True'"},
		{typed("string", "{'custom_constraint': 'nova.flavor'}"), "'x'", "'x'"},
		{typed("number"), "' -1_000 '", "-1000"},
		{typed("number"), "'٤٢'", "42"},
		{typed("number"), "'1e3'", "1000.0"},
		{typed("number"), "'123456789012345678901234567890'", "123456789012345678901234567890"},
		{typed("number"), "true", "true"},
		{typed("number"), "'0x10'", mismatch},
		{typed("number"), "'1__0'", mismatch},
		{typed("number"), "'?any'", "'?number'"},
		{typed("number"), "'?list'", mismatch},
		{typed("number"), "'@list'", "'?number' type-mismatch?"},
		{typed("number", "{'range': {'max': 9007199254740992.0}}"), "9007199254740993", broken},
		{typed("number", "{'range': {'min': 1, 'max': 2}}"), "'nan'", "NaN"},
		{typed("number", "{'modulo': {'step': 3, 'offset': 1}}"), "-2", "-2"},
		{typed("number", "{'modulo': {'step': -3, 'offset': -1}}"), "2.0", "2.0"},
		{typed("number", "{'modulo': {'step': 3, 'offset': 1}}"), "1.5", broken},
		{typed("number", "{'allowed_values': ['1', 2]}"), "1.0", "1.0"},
		{typed("boolean"), "' Off '", "false"},
		{typed("boolean"), "1", "true"},
		{typed("boolean"), "1.0", mismatch},
		{typed("list"), "''", "[]"},
		{typed("list"), "'a, b,'", "['a', ' b', '']"},
		{typed("list"), "[1, null, '&', '?number']", "['1', 'None', '&', '?string']"},
		{typed("list"), "'&'", "['&']"},
		{typed("list"), "'?string'", "'?list'"},
		{typed("list"), "7", mismatch},
		{typed("list", "{'allowed_values': ['a', 1]}"), "['a', 1, '?any']", broken + "@1"},
		{typed("list", "{'length': {'min': 2}}"), "['!']", "['!']"},
		{typed("json"), "''", "''"},
		{typed("json"), `'[NaN, -Infinity, \'NaN\']'`, "[NaN, -Infinity, 'NaN']"},
		{typed("json"), "'{a: 1}'", mismatch},
		{typed("json"), "'?map'", "'?map'"},
		{typed("json", "{'length': {'max': 1}}"), "'[100]'", "[100]"},
	} {
		if got := outcome(Parameter("p", test.t, value(test.given))); got != test.want {
			t.Errorf("%v %v: %s gives %s, want %s", test.t.Kind, test.t.Constraints, test.given, got, test.want)
		}
	}
}

func TestDefault(t *testing.T) {
	for _, test := range []struct {
		t           *ir.Type
		given, want string
	}{
		{typed("number"), "'x'", ""},
		{typed("number", "{'range': {'min': 1}}"), "'x'", " type-mismatch"},
		{typed("number", "{'range': {'min': 1}}"), "0", " constraint"},
		{typed("string", "{'custom_constraint': 'ip_addr'}"), "''", ""},
		{typed("list"), "{}", " type-mismatch"},
		{typed("list", "{'length': {'min': 1}}"), "''", ""},
		{typed("json", "{'length': {'max': 1}}"), "'[100]'", " constraint"},
	} {
		if got := outcome(ir.Null(), Default("p", test.t, value(test.given))); got != "null"+test.want {
			t.Errorf("%v %v: %s gives %s, want%s", test.t.Kind, test.t.Constraints, test.given, got, test.want)
		}
	}
}

func TestDeclaration(t *testing.T) {
	for _, test := range []struct {
		kind, constraint, probe string
		faults                  int
	}{
		{"string", "{'allowed_pattern': '[a-'}", "'x'", 1},
		{"string", "{'allowed_pattern': '(?a)y'}", "'x'", 0},
		{"string", "{'custom_constraint': 'ip_adr'}", "'x'", 1},
		{"string", "{'custom_constraint': 'ip_addr'}", "'::1'", 0},
		{"number", "{'allowed_values': [1, 'two', null]}", "5", 2},
		{"boolean", "{'allowed_values': ['yes', 0]}", "true", 0},
	} {
		declared := typed(test.kind, test.constraint)
		if got := Declaration(declared, []string{"ip_addr"}); len(got) != test.faults {
			t.Errorf("%s has the faults %v, want %d", test.constraint, got, test.faults)
		}
		if _, again := Parameter("p", declared, value(test.probe)); again != nil {
			t.Errorf("%s also faults the value: %v", test.constraint, again)
		}
	}
}

func TestCustomConstraints(t *testing.T) {
	for name, values := range map[string][2]string{
		"ip_addr":         {"10.0.0.1|::|::ffff:1.2.3.4", "|10.1|010.0.0.1|fe80::1%eth0|10.0.0.1/8| 10.0.0.1"},
		"net_cidr":        {"10.0.0.5/24|::/0|fd00::/064", "10.0.0.0|10/8|10.0.0.0/33|10.0.0.0/255.0.0.0|::/129"},
		"ip_or_cidr":      {"10.0.0.1|10.0.0.0/8", "|any"},
		"mac_addr":        {"fa:16:3e:0:0:1|FA16.3E00.0001|fa163e000001", "|fa:16:3e:00:00|fa:16-3e:00:00:01"},
		"dns_name":        {"|a-1.example.|1.2", "A|a..b|-a|a_b|a.1.|."},
		"rel_dns_name":    {"|a.b", "a.b."},
		"dns_domain":      {"|example.org.", "example.org"},
		"iso_8601":        {"2024|2024-2-29|20240229T101112,5+0130", "|202402|2023-02-29|2024-01-01T24:00"},
		"expiration":      {"| 9999-01-01 ", "2001-01-01|soon"},
		"cron_expression": {"|@daily|*/5 0-3,7 l Jan-mar fri#2|* * * * * 30", "* * * *|60 * * * *|* * 0 * *|*/0 * * * *"},
		"timezone":        {"|utc|europe/paris|Etc/GMT+1|Asia/Newtown", "Europe/Pariss|Mars/Olympus|CEST"},
		"json_string":     {"|1|{}", "{|a"},
	} {
		for i, want := range []ir.Truth{ir.Yes, ir.No} {
			for text := range strings.SplitSeq(values[i], "|") {
				if got := Satisfies(ir.Constraint{Kind: ir.Custom, Text: name}, typed("string"), ir.String(text)); got != want {
					t.Errorf("%s of %q is %v, want %v", name, text, got, want)
				}
			}
		}
	}
}

func TestSlowPatternIsALimit(t *testing.T) {
	slow := typed("string", `{'allowed_pattern': '(a+)+(?=b)\\1'}`)
	if got := outcome(Parameter("p", slow, ir.String(strings.Repeat("a", 60)))); got != "'!' limit" {
		t.Error(got)
	}
}

func TestConversionKeepsTrailAndSecrecy(t *testing.T) {
	for kind, text := range map[string]string{"list": "'a,b'", "json": "'[[1], 2]'"} {
		given := value(text).At(ir.Span{Start: 1}).Secret()
		got, _ := Parameter("p", typed(kind), given)
		for _, v := range append(got.Items(), got) {
			if v.Trail() != given.Trail() || !v.IsWhollySecret() {
				t.Errorf("%s: %s lost its trail or its secrecy", kind, v.PythonText())
			}
		}
	}
	parts := ir.Concat(ir.String("http://"), value("'@string'"))
	if got, _ := Parameter("p", typed("string"), parts); len(got.Parts()) != 2 {
		t.Errorf("the parts became %v", got.Parts())
	}
}

func TestMessagesHideSecrets(t *testing.T) {
	secret := value("'hunter2'").Secret()
	_, faults := Properties(&ir.Type{Kind: ir.MapType, Fields: []*ir.Field{}}, nil, value("{'hunter2': 1}").Secret())
	for _, declared := range []*ir.Type{typed("number"), typed("json"), typed("list", "{'allowed_values': ['hunter3']}")} {
		_, more := Parameter("p", declared, secret)
		faults = append(faults, more...)
	}
	if text := fmt.Sprint(faults); len(faults) != 4 || strings.Contains(text, "hunter2") || strings.Contains(text, "did you mean") {
		t.Error(text)
	}
}
