package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// review returns the preview of a request as a file gives it back.
func (c *cloud) review(t *testing.T, request runtime.ApplyRequest) (review *runtime.Review) {
	t.Helper()
	preview, err := c.backend().Preview(t.Context(), request)
	if err != nil {
		t.Fatalf("%v: %v", err, preview.Diagnostics)
	}
	text, err := json.Marshal(preview.Review(request.Stack))
	if err != nil || json.Unmarshal(text, &review) != nil {
		t.Fatalf("%s does not read back (%v)", text, err)
	}
	return review
}

func TestARunDoesOnlyWhatWasReviewed(t *testing.T) {
	lines := func(all ...string) string { return strings.Join(all, "\n  ") }
	a, moved := volume("a", ""), volume("a", "availability_zone: z")
	user := func(of string) string { return volume("u", "metadata: {of: {get_resource: "+of+"}}") }
	const status = "{get_attr: [b, status]}"
	withB := func(property string) string { return lines(a, volume("b", ""), volume("c", property)) }
	rule := func(port, from string) string {
		return value("[{p: tcp, way: in, port: " + port + ", from: " + from + "}]")
	}
	for name, test := range map[string]struct{ before, shown, run, fault string }{
		"the same":          {a, lines(moved, user("a")), lines(moved, user("a")), ""},
		"null and NaN":      {value("{a: 1}"), value("{a: .nan, b: null}"), value("{a: .nan, b: null}"), ""},
		"fewer resources":   {a, lines(moved, user("a")), a, ""},
		"fewer properties":  {a, volume("a", "name: x, description: y"), volume("a", "name: x"), ""},
		"another change":    {a, a, lines(a, user("a")), `"u" would be created, which the reviewed preview does not show`},
		"another action":    {a, volume("a", "name: x"), moved, `"a" would be replaced because of availability_zone, which`},
		"a delete":          {lines(a, user("a")), lines(a, user("a")), a, `"u" would be deleted, which`},
		"another value":     {a, volume("a", "name: x"), volume("a", "name: z"), `in "a", name would be set to "z", but the reviewed preview has it be set to "x"`},
		"another property":  {a, volume("a", "name: x"), volume("a", "name: x, description: z"), `description would be set to "z", which`},
		"half of a rule":    {rule("22", "lan"), rule("443", "all"), rule("22", "all"), "value[0].port would not go from 22 to 443"},
		"half of a new one": {a, lines(a, volume("b", "name: x")), lines(a, volume("b", "")), `name would not be set to "x"`},
		"another unknown":   {a, lines(a, volume("b", ""), volume("c", ""), user("b")), lines(a, volume("b", ""), volume("c", ""), user("c")), "«id of c»"},
		"another id":        {a, lines(a, volume("b", ""), user("b")), lines(a, volume("b", ""), user("a")), "«id of b»"},
		"a gap is filled":   {a, withB("description: " + status), withB("description: all"), `description would be set to "all", but`},
		"a gap is a map":    {a, withB("metadata: " + status), withB("metadata: {k: v}"), "metadata would be set to"},
		"a gap is left out": {a, withB("description: " + status), withB(""), "description would not be set"},
		"an edit in a gap":  {value("{k: 1}"), lines(value(status), volume("b", "")), lines(value("{k: 2}"), volume("b", "")), "value.k would go from 1 to 2"},
		"a policy":          {volume("a", "", "deletion_policy: Retain"), volume("a", "", "deletion_policy: Retain"), a, `(deletion_policy) would go from "Retain" to "Delete"`},
		"an output":         {a, a + "\noutputs: {o: {value: 1}}", a + "\noutputs: {o: {value: 2}}", "the output o would be set to 2"},
	} {
		t.Run(name, func(t *testing.T) {
			c, run := newCloud(), resources(t, test.run)
			c.apply(t, resources(t, test.before))
			if run.Reviewed = c.review(t, resources(t, test.shown)); test.fault == "" {
				c.apply(t, run)
			} else if fault := c.barred(t, run, "not-reviewed"); !strings.Contains(fault.Message, test.fault) {
				t.Errorf("the fault is: %s", fault.Message)
			}
		})
	}
}

func TestAReviewIsOfOneStackAndOneFate(t *testing.T) {
	for fault, edit := range map[string]func(*runtime.Review){
		`of the stack "other"`:   func(r *runtime.Review) { r.Stack = "other" },
		`of the backend "other"`: func(r *runtime.Review) { r.Backend = "other" },
		`of the project "other"`: func(r *runtime.Review) { r.Project = "other" },
		`of the region "other"`:  func(r *runtime.Review) { r.Region = "other" },
		"would lose its data":    func(r *runtime.Review) { r.Changes[0].Erases = false },
		"would not stay":         func(r *runtime.Review) { r.Changes[0].Retained = true },
		`go from 1 to 2, but`:    func(r *runtime.Review) { r.Changes[0].Diff[1].Before = new(ir.Int(0)) },
	} {
		c, request := newCloud(), resources(t, "a: {type: VOLUME, properties: {size: 2, availability_zone: z}}")
		c.apply(t, resources(t, volume("a", "")))
		request.Reviewed = c.review(t, request)
		edit(request.Reviewed)
		if got := c.barred(t, request, "not-reviewed"); !strings.Contains(got.Message, fault) {
			t.Errorf("want %q in: %s", fault, got.Message)
		}
	}
}

func TestOutputsAreJudgedByTheirNewValues(t *testing.T) {
	stack := func(output string) runtime.ApplyRequest {
		return resources(t, volume("a", "")+"\noutputs: {o: {value: "+output+"}}")
	}
	c, request := newCloud(), stack("{x: [1, 2], z: 3}")
	c.apply(t, stack("old"))
	request.Reviewed = c.review(t, request)
	c.apply(t, stack("{x: [1], gone: 0, z: 4}"))
	other := stack("{x: [1, 5], z: 3}")
	other.Reviewed = request.Reviewed
	c.barred(t, other, "not-reviewed")
	c.apply(t, request)
}

func TestAReviewHoldsForTheRunAfterAFailure(t *testing.T) {
	stack := func(zone string) runtime.ApplyRequest {
		return resources(t, volume("a", "availability_zone: "+zone), volume("b", "metadata: {of: {get_resource: a}}"),
			volume(zone, "description: {list_join: [' ', [after, {get_resource: b}, {get_attr: [a, status]}]]}"))
	}
	for call := 1; ; call++ {
		c, request := newCloud(), stack("south")
		c.apply(t, stack("north"))
		request.Reviewed = c.review(t, request)
		c.arm(killAfter, call)
		_, _ = c.backend().Apply(t.Context(), request)
		if !c.endFault(t.Context()) {
			want(t, "some run was killed", call > 3, true)
			return
		}
		c.apply(t, request)
		c.converged(t, stack("south"))
	}
}

func TestChangesOfOutputsAndOfANestedStacksPolicyAreWork(t *testing.T) {
	stack := func(policy, outputs string) runtime.ApplyRequest {
		return files{
			"main.yaml": "resources:\n  n: {type: n.yaml, deletion_policy: " + policy + "}\n  " + volume("a", "") + "\noutputs: {shown: {value: {get_attr: [a, show]}}, " + outputs + "}",
			"n.yaml":    "resources:\n  " + volume("v", ""),
		}.request(t)
	}
	before := stack("Retain", "old: {value: 1}, both: {value: a}")
	result, _ := previewOf(t, before, before)
	want(t, "work with no edit", result.HasWork(), false)
	result, _ = previewOf(t, before, stack("Retain", "new: {value: 2}, both: {value: b}"))
	want(t, "outputs", diffText(result.OutputDiff), "both a>b; new >2; old 1>")
	want(t, "work", result.HasWork(), true)
	_, changes := previewOf(t, before, stack("Delete", "old: {value: 1}, both: {value: a}"))
	want(t, "policy", diffText(changes["n"].Diff), "(deletion_policy) Retain>Delete")
}
