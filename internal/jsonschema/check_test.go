package jsonschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/ir"
)

var set = &jsonschema.Set{
	Table: `either	{"anyOf":[{"type":["string"]},{"type":["object"],"closed":true,"properties":{"name":{"$ref":"name"}}}]}
list	{"type":["array"],"minItems":1,"maxItems":3,"uniqueItems":true,"items":{"type":["integer"],"minimum":1,"maximum":9}}
map	{"required":["mode"],"maxProperties":2,"properties":{"mode":{"enum":["a","b"]}},"propertyNames":{"pattern":"^[a-z]+$"},"additionalProperties":{"format":"even"}}
name	{"type":["string"],"minLength":1,"maxLength":3}
`,
	Formats: map[string]jsonschema.Format{"even": func(v ir.Value) string { return map[int64]string{1: "is odd"}[v.Int()%2] }},
}

func describe(faults []jsonschema.Fault) string {
	var lines []string
	for _, f := range faults {
		lines = append(lines, fmt.Sprint(f.Path, " ", f.Value, " ", f.Problem))
	}
	return strings.Join(lines, "; ")
}

func TestKnownValues(t *testing.T) {
	if err := set.Verify(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ key, value, want string }{
		{"name", `"äöü"`, ``},
		{"name", `""`, `[] "" is empty`},
		{"name", `"abcd"`, `[] "abcd" has 4 characters, and the limit is 3`},
		{"name", `1`, `[] 1 is not a string`},
		{"list", `[1, 9]`, ``},
		{"list", `[]`, `[] [] has too few items: it needs 1`},
		{"list", `[0, 10, 0]`, `[0] 0 is below 1; [1] 10 is above 9; [2] 0 is below 1; [2] 0 is in the list twice`},
		{"map", `{"mode": "a", "x": 2}`, ``},
		{"map", `{}`, `[] {} lacks mode`},
		{"map", `{"mode": "c", "X": 1}`, `[mode] "c" is not one of "a", "b"; [X] "X" does not match ^[a-z]+$; [X] 1 is odd`},
		{"either", `"text"`, ``},
		{"either", `{"nme": "a"}`, `[nme] "nme" is not known`},
		{"either", `{"name": ""}`, `[name] "" is empty`},
	} {
		v, err := ir.ParseJSON(c.value)
		if got := describe(set.Check(c.key, v)); err != nil || got != c.want {
			t.Errorf("%s under %s gives %q (%v), want %q", c.value, c.key, got, err, c.want)
		}
	}
}

func TestUnknownsAreFaultsOnlyByTheirKnownText(t *testing.T) {
	unknown := ir.Unknown(ir.StringType.Plain())
	for _, key := range set.Table.Keys() {
		if faults := set.Check(key, unknown); faults != nil {
			t.Errorf("an unknown under %s gives %s", key, describe(faults))
		}
	}
	if faults := set.Check("list", ir.List(unknown, unknown)); faults != nil {
		t.Errorf("two unknowns give %s", describe(faults))
	}
	if faults := set.Check("name", ir.Concat(ir.String("abcd"), unknown)); len(faults) != 1 || faults[0].Keyword != "maxLength" {
		t.Errorf("a text that is too long already gives %q", describe(faults))
	}
}

func TestSecretsStayOutOfFaults(t *testing.T) {
	v, _ := ir.ParseJSON(`{"mode": "hunter2", "HUNTER": 2}`)
	if got := describe(set.Check("name", ir.String("hunter2").Secret())); strings.Contains(got, "hunter") || strings.Contains(got, "7") {
		t.Errorf("the fault shows the secret or its length: %s", got)
	}
	faults := set.Check("map", v.Secret())
	for _, f := range faults {
		if text := strings.ToLower(f.Value.String() + f.Problem); strings.Contains(text, "hunter") {
			t.Errorf("the fault shows the secret: %s", text)
		}
	}
	if len(faults) != 2 {
		t.Errorf("got %d faults, want 2", len(faults))
	}
}
