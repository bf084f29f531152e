package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// diffText writes differences as "PLACE BEFORE>AFTER", with "?" before what is not wholly known.
func diffText(diff []runtime.Difference) string {
	text := func(v *ir.Value) string {
		if v == nil {
			return ""
		}
		return strings.ReplaceAll(v.PythonText(), "'", "")
	}
	all := make([]string, len(diff))
	for i, d := range diff {
		arrow := ">"
		if d.Unknown {
			arrow = ">?"
		}
		if all[i] = d.Place() + " " + text(d.Before) + arrow + text(d.New()); d.OldIndex != nil {
			all[i] += fmt.Sprint(" from ", *d.OldIndex)
		}
	}
	return strings.Join(all, "; ")
}

// previewOf applies one request, and previews another.
func previewOf(t *testing.T, before, after runtime.ApplyRequest) (runtime.Result, map[ir.Address]runtime.Change) {
	t.Helper()
	c := newCloud()
	c.apply(t, before)
	result, err := c.backend().Preview(t.Context(), after)
	if err != nil {
		t.Fatalf("%v: %v", err, result.Diagnostics)
	}
	changes := map[ir.Address]runtime.Change{}
	for _, change := range result.Changes {
		changes[change.Address] = change
	}
	return result, changes
}

func value(v string) string { return "a: {type: OS::Heat::Value, properties: {value: " + v + "}}" }

func TestValuesDifferAtTheDeepestPlace(t *testing.T) {
	const ssh, web, dns = "{p: tcp, port: 22, from: lan}", "{p: tcp, port: 80, from: all}", "{p: udp, port: 53, from: lan}"
	list := func(items ...string) string { return value("[" + strings.Join(items, ", ") + "]") }
	for name, c := range map[string]struct{ before, after, want string }{
		"a scalar":           {value("1"), value("2"), "value 1>2"},
		"keys":               {value("{a: {b: 1, c: 1}, x.y: 1}"), value("{a: {b: 2, c: 1}, n: null}"), `value.a.b 1>2; value.n >None; value["x.y"] 1>`},
		"another shape":      {value("{a: 1}"), value("[1]"), "value {a: 1}>[1]"},
		"an item in front":   {list(ssh, web), list(dns, ssh, web), "value[0] >" + dns},
		"an item goes":       {list(ssh, web, dns), list(ssh, dns), "value[1] " + web + ">"},
		"an item is edited":  {list(ssh, web), list(dns, "{p: tcp, port: 22, from: all}", web), "value[0] >" + dns + "; value[1].from lan>all"},
		"the order":          {list("a", "b", "c"), list("c", "a", "b"), "value[0] c>c from 2"},
		"one of two goes":    {list("a", "b", "a"), list("b", "a"), "value[0] a>"},
		"the first item":     {volume("a", ""), volume("a", "metadata: {k: v}"), "metadata.k >v"},
		"the metadata":       {volume("a", "", "metadata: {k: 1}"), volume("a", "", "metadata: {k: 2}"), "(metadata).k 1>2"},
		"the policy alone":   {volume("a", "", "deletion_policy: Retain"), volume("a", ""), "(deletion_policy) Retain>Delete"},
		"the type":           {"a: {type: OS::Heat::None}", value("1"), "(type) OS::Heat::None>OS::Heat::Value; value >1"},
		"all of a new one":   {volume("a", ""), volume("a", "availability_zone: z, name: x"), "availability_zone >z; name >x"},
		"what a create sets": {"b: {type: OS::Heat::None}", volume("a", "name: x", "deletion_policy: Retain"), "name >x; size >1; (deletion_policy) >Retain"},
		"what is not known": {
			list("x"), list("x", "{id: {get_resource: b}, url: {list_join: ['', ['http://', {get_attr: [b, status]}]]}}") + "\n  " + volume("b", ""),
			"value[1] >?{id: «id of b», url: http://«b.status»}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, changes := previewOf(t, resources(t, c.before), resources(t, c.after))
			want(t, "diff", diffText(changes["a"].Diff), c.want)
		})
	}
}

func TestALongListCostsOneEntryForEachEdit(t *testing.T) {
	var before, after []string
	for i := range 3000 {
		before = append(before, fmt.Sprintf("{n: %d, kind: k, v: old}", i))
		after = append(after, fmt.Sprintf("{n: %d, kind: k, v: new}", i))
	}
	_, changes := previewOf(t, resources(t, value("["+strings.Join(before, ",")+"]")), resources(t, value("[first,"+strings.Join(after, ",")+"]")))
	want(t, "entries", len(changes["a"].Diff), 3001)
	want(t, "the last", diffText(changes["a"].Diff[3000:]), "value[3000].v old>new")
}

func TestAChangeThatComesToNothingHasNoValues(t *testing.T) {
	stack := func(zone string) runtime.ApplyRequest {
		return resources(t, value("{get_attr: [b, size]}"), volume("b", "availability_zone: "+zone))
	}
	c := newCloud()
	c.apply(t, stack("north"))
	request := stack("south")
	request.AllowDataLoss = []ir.Address{"b"}
	result, err := c.backend().Apply(t.Context(), request)
	if err != nil || result.Changes[0].HasWork() {
		t.Errorf("%v: %+v", err, result.Changes)
	}
}

func TestSecretsAreMaskedAndShownToChange(t *testing.T) {
	stack := func(password, hidden, v string) runtime.ApplyRequest {
		return files{"main.yaml": "parameters: {pw: {type: string, default: " + password + ", hidden: " + hidden + "}}\nresources:\n  " + value(v)}.request(t)
	}
	const inMap, inText = "{k: {get_param: pw}, n: 1}", "{list_join: [' ', [login, {get_param: pw}]]}"
	for name, c := range map[string]struct {
		before, after runtime.ApplyRequest
		want          string
	}{
		"in a map":     {stack("canary1", "true", inMap), stack("canary2", "true", inMap), "value.k ******>******"},
		"in a text":    {stack("canary1", "true", inText), stack("canary2", "true", inText), "value ******>******"},
		"taken out":    {stack("canary1", "true", inMap), stack("other", "false", "{n: 1}"), "value.k ******>"},
		"hidden since": {stack("canary1", "false", "[x, {get_param: pw}]"), stack("canary2", "true", "[{get_param: pw}, x, y]"), "value[0] ******>****** from 1; value[0] ******>******; value[2] >y"},
		"repeated":     {stack("canary1", "true", "x"), stack("canary1", "true", "{canary1: use canary1 here}"), "value x>{******: use ****** here}"},
	} {
		t.Run(name, func(t *testing.T) {
			_, changes := previewOf(t, c.before, c.after)
			want(t, "diff", diffText(changes["a"].Diff), c.want)
		})
	}
}

func TestAReplacementNamesItsRootCause(t *testing.T) {
	const main = "parameters: {zone: {type: string}}\nresources:\n" +
		"  a: {type: VOLUME, properties: {size: 1, availability_zone: {get_param: zone}}}\n" +
		"  b: {type: VOLUME, properties: {size: 1, source_volid: {get_resource: a}}}\n" +
		"  c: {type: VOLUME, properties: {size: 1, source_volid: {get_resource: b}}}\n"
	in := func(zone string) runtime.ApplyRequest {
		return files{"main.yaml": main, "env.yaml": "parameters:\n  zone: " + zone}.request(t)
	}
	describe := func(c runtime.Change) string {
		cause := c.Causes[0]
		return fmt.Sprintf("%d %v %s %q %s", len(c.Causes), cause.Through, cause.Because, cause.Span.Text(), cause.Parameter)
	}
	_, changes := previewOf(t, in("north"), in("south"))
	want(t, "a", describe(changes["a"]), `1 [] availability_zone "south" `)
	want(t, "c", describe(changes["c"]), `1 [b a] availability_zone "south" `)

	byFlag := in("north")
	byFlag.Program.Environment.Parameters = []*ir.Binding{{Name: "zone", Value: ir.String("south")}}
	_, changes = previewOf(t, in("north"), byFlag)
	want(t, "b", describe(changes["b"]), `1 [a] availability_zone "" zone`)
}

func TestTheCauseInAComputedTextIsTheInputThatChanged(t *testing.T) {
	stack := func(workers, lastLine string) runtime.ApplyRequest {
		return files{
			"main.yaml": "parameters: {n: {type: string}}\nresources: {app: {type: app.yaml, properties: {flags: {list_join: ['=', [workers, {get_param: n}]]}}}}",
			"app.yaml": "parameters: {flags: {type: string}}\nresources: {c: {type: OS::Heat::SoftwareConfig, properties: " +
				"{config: {str_replace: {template: {get_file: boot.sh}, params: {FLAGS: {get_param: flags}}}}}}}",
			"boot.sh":  "start FLAGS\nwait\n" + lastLine + "\n",
			"env.yaml": "parameters:\n  n: " + workers,
		}.request(t)
	}
	_, changes := previewOf(t, stack("'2'", "exit 0"), stack("'8'", "exit 0"))
	want(t, "a parameter", changes["app/c"].Causes[0].Span.String(), "/t/env.yaml:2:6")
	_, changes = previewOf(t, stack("'2'", "exit 0"), stack("'2'", "exit 1"))
	want(t, "a file", changes["app/c"].Causes[0].Span.String(), "/t/boot.sh:4:1") // each file of these tests gets a first line
}
