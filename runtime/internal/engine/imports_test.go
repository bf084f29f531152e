package engine_test

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// importing adds imports, each as ADDRESS=ID, that are written in a file.
func importing(request runtime.ApplyRequest, imports ...string) runtime.ApplyRequest {
	for _, text := range imports {
		address, id, _ := strings.Cut(text, "=")
		request.Imports = append(request.Imports, runtime.Import{Address: ir.Address(address), ID: id, Span: ir.NewFile("hotc.yaml", text).Line(1)})
	}
	return request
}

// withHandMade returns a cloud that has the object id-old, with properties in JSON.
func withHandMade(properties string) *cloud {
	c := newCloud()
	parsed, _ := ir.ParseJSON(properties)
	c.objects["id-old"] = &object{address: "old", properties: parsed}
	return c
}

func TestAnImportHappensOnce(t *testing.T) {
	c := withHandMade(`{"size": 1}`)
	request := importing(shelved(t, "s: {type: shelf.yaml}", user("{get_resource: s}")), "s/it=id-old")
	want(t, "calls", c.does(t, request, "keep s/it id-old, create user"), "create user")
	want(t, "id", c.ids(t)["s/it"], "id-old")

	moved := moving(importing(shelved(t, volume("a", ""), user("{get_resource: a}")), "s/it=id-old"), "s/it=a")
	c.does(t, moved, "s/it=a")
	moved.AllowDataLoss = []ir.Address{"*"}
	moved.Replace = []ir.Address{"a"}
	c.does(t, moved, "replace a, replace user")
	c.destroy(t)
}

func TestAnImportUpdatesInPlace(t *testing.T) {
	request := importing(shelved(t, volume("a", "description: new, metadata: {n: {get_resource: n}}"), "n: {type: OS::Neutron::Net}"), "a=id-old")
	for call, struck := 1, true; struck; call++ {
		c := withHandMade(`{"size": 1, "description": "old", "metadata": {}}`)
		preview, _ := c.backend().Preview(t.Context(), request)
		want(t, "the preview", busy(preview), "update a id-old, create n")
		d := preview.Changes[0].Diff[0]
		want(t, "the difference", d.Place()+" "+d.Before.Text()+" "+d.After.Text(), "description old new")
		c.arm(killAfter, call)
		_, _ = c.backend().Apply(t.Context(), request)
		struck = c.endFault(t.Context())
		c.apply(t, request)
		want(t, "id", c.ids(t)["a"], "id-old")
		want(t, "description", c.objects["id-old"].properties.Get("description").Text(), "new")
		c.destroy(t)
	}
}

func TestAnImportSetsWhatOnlyDriftCanChangeInPlace(t *testing.T) {
	c := withHandMade(`{"flavor": "f", "security_groups": ["x"]}`)
	request := importing(resources(t, "a: {type: OS::Nova::Server, properties: {flavor: f, security_groups: [z]}}"), "a=id-old")
	want(t, "calls", c.does(t, request, "update a id-old"), "update a")
}

func TestAnImportNeverReplaces(t *testing.T) {
	for _, test := range []struct{ has, resource, message string }{
		{`{"size": 1, "availability_zone": "x"}`, volume("a", "availability_zone: z"), `availability_zone is "x" in the cloud and "z" in the template`},
		{`{"size": 2}`, volume("a", ""), "size is 2 in the cloud and 1 in the template"},
		{`{"flavor": "f", "image": "x"}`, "a: {type: OS::Nova::Server, properties: {flavor: f, image: z}}", `image is "x" in the cloud and "z" in the template`},
		{`{"network": "x"}`, "a: {type: OS::Neutron::Port, properties: {network: {get_resource: n}}}", `network is "x" in the cloud and "«id of n»" in the template`},
	} {
		c, request := withHandMade(test.has), importing(resources(t, test.resource, "n: {type: OS::Neutron::Net}"), "a=id-old")
		fault := c.stopped(t, request, "import", `cannot import "id-old" as "a": `+test.message)
		want(t, "place", fault.Span, request.Imports[0].Span)
	}
}

func TestImportsThatCannotBeMade(t *testing.T) {
	c := withHandMade(`{"size": 1}`)
	theirs := shelved(t, volume("kept", "", "deletion_policy: Retain"))
	theirs.Stack = "theirs"
	c.apply(t, theirs)
	c.apply(t, shelved(t, volume("own", "")))
	template := shelved(t, volume("own", ""), volume("data", ""), volume("more", ""), "s: {type: shelf.yaml}", "r: {type: OS::Heat::RandomString}", "e: {type: VOLUME, external_id: id-old}")
	for imports, message := range map[string]string{
		"data=id-none":            "the cloud shows this login no such OS::Cinder::Volume",
		"date=id-old":             `the template makes no "date"`,
		"s=id-old":                `"s" is a nested stack, and no object of the cloud`,
		"r=id-old":                "a resource of the type OS::Heat::RandomString has no object in the cloud that hotc can read",
		"e=id-old":                "it has an external_id, so it is only read",
		"own=id-old":              `the stack has a "own" already`,
		"data=id-1":               `stack "theirs" owns it, as "kept"`,
		"data=id-2":               `the stack has it already, as "own"`,
		"data=id-old more=id-old": `it is imported as "data" too`,
		"data=id-old data=id-new": `"id-old" is to be imported there too`,
	} {
		request := importing(template, strings.Fields(imports)...)
		last := request.Imports[len(request.Imports)-1]
		fault := c.stopped(t, request, "import", `cannot import "`+last.ID+`" as "`+string(last.Address)+`": `+message)
		want(t, "place", fault.Span, last.Span)
	}

	if _, err := c.backend().Destroy(t.Context(), runtime.DestroyRequest{Stack: "theirs"}); err != nil {
		t.Fatal(err)
	}
	c.does(t, importing(shelved(t, volume("own", ""), volume("data", "")), "data=id-1"), "keep data id-1")
}

func TestAnImportWarnsOfAStateThatItCannotRead(t *testing.T) {
	c := withHandMade(`{"size": 1}`)
	request := importing(shelved(t, volume("a", "")), "a=id-old")
	theirs := request
	theirs.Stack, c.config.Key = "theirs", "a key that only they have"
	c.apply(t, theirs)
	c.config.Key = ""
	preview, err := c.backend().Preview(t.Context(), request)
	if err != nil || len(preview.Diagnostics) != 1 {
		t.Fatal(err, preview.Diagnostics)
	}
	want(t, "the warning", preview.Diagnostics[0].Message, `cannot tell whether stack "theirs" owns the object of "a", since its state cannot be read`)
}

func TestWhatWasOnlyReadCanBeImported(t *testing.T) {
	c := withHandMade(`{"size": 1}`)
	c.apply(t, shelved(t, "a: {type: VOLUME, external_id: id-old}", user("{get_resource: a}")))
	_, calls := c.apply(t, importing(shelved(t, volume("a", ""), user("{get_resource: a}")), "a=id-old"))
	want(t, "calls", calls, "")
	c.destroy(t)
}
