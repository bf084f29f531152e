package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// shelved compiles resources that may use shelf.yaml, which has the volume "it", and pair.yaml, which has "x" and "y".
func shelved(t *testing.T, lines ...string) runtime.ApplyRequest {
	t.Helper()
	const reference = "\noutputs: {OS::stack_id: {value: {get_resource: it}}}"
	return guarded(files{
		"main.yaml":  "resources:\n  " + strings.Join(lines, "\n  ") + "\n",
		"shelf.yaml": "resources:\n  " + volume("it", "") + reference,
		"pair.yaml":  "resources:\n  " + volume("x", "") + "\n  " + volume("y", "name: {get_param: OS::stack_name}, metadata: {x: {get_resource: x}}"),
	}.request(t))
}

// moving adds moves, each as OLD=NEW, that are written in a file.
func moving(request runtime.ApplyRequest, moves ...string) runtime.ApplyRequest {
	for _, m := range moves {
		from, to, _ := strings.Cut(m, "=")
		request.Moves = append(request.Moves, runtime.Move{From: ir.Address(from), To: ir.Address(to), Span: ir.NewFile("hotc.yaml", m).Line(1)})
	}
	return request
}

func byFlag(request runtime.ApplyRequest) runtime.ApplyRequest {
	request.Moves = slices.Clone(request.Moves)
	for i := range request.Moves {
		request.Moves[i].Span = ir.Span{}
	}
	return request
}

// busy sums up what a result does.
func busy(result runtime.Result) string {
	var lines []string
	for _, c := range result.Changes {
		switch {
		case c.Action == runtime.Keep && c.From != "":
			lines = append(lines, fmt.Sprintf("%s=%s", c.From, c.Address))
		case c.Action != runtime.Keep || c.Imported != "":
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s%s", c.Action, c.Address, c.From, c.Imported)))
		}
	}
	return strings.Join(lines, ", ")
}

// does expects a preview and an apply to tell of these changes, and the same request then to have nothing to do.
func (c *cloud) does(t *testing.T, request runtime.ApplyRequest, changes string) (calls string) {
	t.Helper()
	preview, err := c.backend().Preview(t.Context(), request)
	if err != nil {
		t.Fatalf("preview: %v: %v", err, preview.Diagnostics)
	}
	want(t, "the preview", busy(preview), changes)
	result, calls := c.apply(t, request)
	want(t, "the apply", busy(result), changes)
	again, more := c.apply(t, request)
	want(t, "the next apply", busy(again)+more, "")
	return calls
}

func (c *cloud) ids(t *testing.T) map[ir.Address]string {
	t.Helper()
	status, err := c.backend().Status(t.Context(), runtime.StatusRequest{Stack: "s"})
	if err != nil {
		t.Fatal(err)
	}
	all := map[ir.Address]string{}
	for _, r := range status.Stacks[0].Resources {
		all[r.Address] = r.ID
	}
	return all
}

// user cannot be updated to refer to anything else.
func user(of string) string { return volume("user", "source_volid: "+of) }

func members(name, count, definition string) string {
	return name + ": {type: OS::Heat::ResourceGroup, properties: {count: " + count + ", resource_def: " + definition + "}}"
}

const plainMember = "{type: VOLUME, properties: {size: 1}}"

var refactorings = map[string]struct {
	before, after, moves []string
	changes              string
}{
	"a rename": {
		[]string{volume("a", ""), user("{get_resource: a}")}, []string{volume("b", ""), user("{get_resource: b}")}, []string{"a=b"}, "a=b",
	},
	"with an update": {[]string{volume("a", "")}, []string{volume("b", "description: new")}, []string{"a=b"}, "update b a"},
	"the old name anew": {
		[]string{volume("a", "")}, []string{volume("a", ""), volume("b", "")}, []string{"a=b"}, "create a, a=b",
	},
	"into a template": {
		[]string{volume("a", ""), user("{get_resource: a}")}, []string{"s: {type: shelf.yaml}", user("{get_resource: s}")}, []string{"a=s/it"}, "a=s/it",
	},
	"into a template of its name": {[]string{volume("a", "")}, []string{"a: {type: shelf.yaml}"}, []string{"a=a/it"}, "a=a/it"},
	"into a template that takes another's name": {
		[]string{volume("a", ""), "s: {type: OS::Neutron::Net}"}, []string{"s: {type: shelf.yaml}"}, []string{"a=s/it"}, "delete s, a=s/it",
	},
	"out of a template": {
		[]string{"s: {type: shelf.yaml}", user("{get_resource: s}")}, []string{volume("s", ""), user("{get_resource: s}")}, []string{"s/it=s"}, "s/it=s",
	},
	"a template": {[]string{"s: {type: pair.yaml}"}, []string{"t: {type: pair.yaml}"}, []string{"s=t"}, "s/x=t/x, s/y=t/y"},
	"a template, and one in it by its old address": {
		[]string{"s: {type: pair.yaml}"}, []string{"t: {type: shelf.yaml}"}, []string{"s=t", "s/x=t/it"}, "s/x=t/it, delete t/y s/y",
	},
	"a template, and one in it by its new address": {
		[]string{"s: {type: pair.yaml}"}, []string{"t: {type: shelf.yaml}"}, []string{"s=t", "t/x=t/it"}, "s/x=t/it, delete t/y s/y",
	},
	"into a template that was renamed since": {[]string{volume("a", "")}, []string{"t: {type: shelf.yaml}"}, []string{"a=s/it", "s=t"}, "a=t/it"},
	"into a group":                           {[]string{volume("a", "")}, []string{members("a", "2", plainMember)}, []string{"a=a/1"}, "create a/0, a=a/1"},
	"into a group of templates": {
		[]string{volume("a", "")}, []string{members("g", "1", "{type: shelf.yaml}")}, []string{"a=g/0/it"}, "a=g/0/it",
	},
	"a template into a group": {
		[]string{"s: {type: pair.yaml}"}, []string{members("s", "1", "{type: pair.yaml}")}, []string{"s=s/0"}, "s/x=s/0/x, s/y=s/0/y",
	},
	"a template out of a group": {
		[]string{members("s", "1", "{type: pair.yaml}")}, []string{"s: {type: pair.yaml}"}, []string{"s/0=s"}, "s/0/x=s/x, s/0/y=s/y",
	},
	"in each member": {
		[]string{members("g", "3", "{type: pair.yaml}")}, []string{members("h", "2", "{type: shelf.yaml}")}, []string{"g=h", "h/*/x=h/*/it"},
		"g/0/x=h/0/it, delete h/0/y g/0/y, g/1/x=h/1/it, delete h/1/y g/1/y, delete h/2/it g/2/x, delete h/2/y g/2/y",
	},
	"each member into a template": {
		[]string{members("g", "2", plainMember)}, []string{members("g", "2", "{type: shelf.yaml}")}, []string{"g/*=g/*/it"}, "g/0=g/0/it, g/1=g/1/it",
	},
	"in no member": {[]string{members("g", "0", "{type: pair.yaml}")}, []string{members("g", "1", "{type: shelf.yaml}")}, []string{"g/*/x=g/*/it"}, "create g/0/it"},
	"a swap": {
		[]string{volume("a", "name: one"), volume("b", "name: two")}, []string{volume("a", "name: two"), volume("b", "name: one")}, []string{"a=b", "b=a"}, "b=a, a=b",
	},
	"a shift": {
		[]string{volume("a", ""), volume("b", "")}, []string{volume("b", ""), volume("c", "")}, []string{"a=b", "b=c"}, "a=b, b=c",
	},
	"two renames":                   {[]string{volume("a", "")}, []string{volume("c", "")}, []string{"a=b", "b=c"}, "a=c"},
	"the second of two":             {[]string{volume("b", "")}, []string{volume("c", "")}, []string{"a=b", "b=c"}, "b=c"},
	"past a move into its own name": {[]string{members("a", "1", plainMember)}, []string{members("a", "1", plainMember)}, []string{"a=a/0"}, ""},
	"past both":                     {[]string{volume("c", "")}, []string{volume("c", "")}, []string{"a=b", "b=c"}, ""},
	"a secret": {
		[]string{"a: {type: OS::Heat::RandomString}", user("{get_attr: [a, value]}")}, []string{"b: {type: OS::Heat::RandomString}", user("{get_attr: [b, value]}")}, []string{"a=b"}, "a=b",
	},
	"a config": {
		[]string{"a: {type: OS::Heat::SoftwareConfig}", user("{get_resource: a}")}, []string{"b: {type: OS::Heat::SoftwareConfig}", user("{get_resource: b}")}, []string{"a=b"}, "a=b",
	},
}

func TestMoves(t *testing.T) {
	for name, test := range refactorings {
		t.Run(name, func(t *testing.T) {
			c, request := newCloud(), moving(shelved(t, test.after...), test.moves...)
			c.apply(t, shelved(t, test.before...))
			before := c.ids(t)
			preview, _ := c.backend().Preview(t.Context(), request)
			c.does(t, request, test.changes)
			after := c.ids(t)
			for _, change := range preview.Changes {
				if change.From != "" && change.Action != runtime.Delete {
					want(t, "the id of "+string(change.Address), after[change.Address], before[change.From])
				}
			}
			c.destroy(t)

			fresh := newCloud()
			fresh.apply(t, request)
			fresh.does(t, request, "")
		})
	}
}

func TestAMoveSurvivesAKill(t *testing.T) {
	for name, test := range refactorings {
		t.Run(name, func(t *testing.T) {
			old, request := shelved(t, test.before...), moving(shelved(t, append(slices.Clip(test.after), "z: {type: OS::Neutron::Router}")...), test.moves...)
			for call, struck := 1, true; struck; call++ {
				for _, finish := range []bool{true, false} {
					c := newCloud()
					c.apply(t, old)
					before := c.ids(t)
					preview, _ := c.backend().Preview(t.Context(), request)
					c.arm(killAfter, call)
					_, _ = c.backend().Apply(t.Context(), request)
					if struck = c.endFault(t.Context()); finish {
						c.apply(t, request)
						for _, change := range preview.Changes {
							if change.From != "" && change.Action != runtime.Delete {
								want(t, "the id of "+string(change.Address), c.ids(t)[change.Address], before[change.From])
							}
						}
					}
					c.destroy(t)
				}
			}
		})
	}
}

func TestAMoveByFlagCanBeMadeAgain(t *testing.T) {
	c, a, b := newCloud(), shelved(t, volume("a", "")), shelved(t, volume("b", ""))
	c.apply(t, a)
	for range 2 {
		c.does(t, byFlag(moving(b, "a=b")), "a=b")
		c.does(t, b, "")
		c.does(t, byFlag(moving(b, "a=b")), "")
		c.does(t, byFlag(moving(a, "b=a")), "b=a")
	}
	c.does(t, moving(b, "a=b"), "a=b")
	c.does(t, moving(a, "a=b", "b=a"), "b=a")
	c.does(t, moving(b, "a=b", "b=a"), "a=b")
}

// stopped expects one error from a preview and from an apply, and nothing to be touched.
func (c *cloud) stopped(t *testing.T, request runtime.ApplyRequest, rule, message string) ir.Diagnostic {
	t.Helper()
	before := fmt.Sprintf("%s", c.store.Objects())
	if _, err := c.backend().Preview(t.Context(), request); !errors.Is(err, runtime.ErrFailed) {
		t.Errorf("the preview gives %v", err)
	}
	_, fault := c.refused(t, request, rule)
	want(t, "message", fault.Message, message)
	want(t, "calls", len(c.log), 0)
	want(t, "state", fmt.Sprintf("%s", c.store.Objects()), before)
	return fault
}

func TestTheFlagsOfASwapSayThatTheyDoNotSwapBack(t *testing.T) {
	c, request := newCloud(), shelved(t, volume("a", ""), volume("b", ""))
	c.apply(t, request)
	request = moving(request, "a=b", "b=a")
	c.does(t, request, "b=a, a=b")
	quiet, _ := c.apply(t, request)
	want(t, "findings for a file's entries", len(quiet.Diagnostics), 0)
	told, _ := c.apply(t, byFlag(request))
	want(t, "findings for flags", len(told.Diagnostics), 2)
}

func TestMovesThatCannotBeMade(t *testing.T) {
	c := newCloud()
	c.stopped(t, byFlag(moving(shelved(t, volume("b", "")), "a=b")), "move", `cannot move "a" to "b": the stack has no "a"`)
	c.apply(t, shelved(t, volume("data", ""), volume("logs", "")))
	template := shelved(t, volume("store", ""), volume("other", ""), volume("logs", ""), "net: {type: OS::Neutron::Net}", "s: {type: shelf.yaml}", members("g", "1", plainMember))
	for _, test := range []struct{ moves, message, help string }{
		{"date=store", `the stack has no "date"`, `did you mean "data"?`},
		{"data=stork", `the template makes no "stork"`, `did you mean "store"?`},
		{"data=g/1", `the template makes no "g/1"`, "give the address"},
		{"data=net", `it is of the type OS::Cinder::Volume, and "net" is of the type OS::Neutron::Net`, "a move keeps the object"},
		{"data=s", `it is of the type OS::Cinder::Volume, and "s" is a nested template`, `did you mean "s/it"?`},
		{"data=logs", `the stack has a "logs" already`, "move that one away"},
		{"data=g/*", "one has more * than the other", "write * on both sides"},
		{"data=data", "it would stay where it is", "take the move out"},
		{"data=store data=other", `it is to move to "store" too`, "take one of the two"},
		{"data=store logs=store", `"data" moves there too`, "take one of the two"},
	} {
		request := moving(template, strings.Fields(test.moves)...)
		last := request.Moves[len(request.Moves)-1]
		fault := c.stopped(t, request, "move", fmt.Sprintf("cannot move %q to %q: %s", last.From, last.To, test.message))
		want(t, "place", fault.Span, last.Span)
		want(t, fault.Help, strings.HasPrefix(fault.Help, test.help), true)
	}
}

func TestAMovedStoreIsStillGuarded(t *testing.T) {
	c := newCloud()
	c.apply(t, shelved(t, volume("a", "")))
	c.stopped(t, moving(shelved(t, volume("b", "availability_zone: z")), "a=b"), "data-loss", `"b" would be replaced because of availability_zone`)
}

func TestARefusedRenameTellsItsMove(t *testing.T) {
	for _, test := range []struct {
		before, after []string
		moves         string
	}{
		{[]string{volume("a", "")}, []string{volume("b", "")}, "a=b"},
		{[]string{volume("a", "name: one"), volume("b", "name: two")}, []string{volume("c", "name: two"), volume("d", "name: one")}, "a=d b=c"},
		{[]string{volume("a", "")}, []string{"a: {type: shelf.yaml}"}, "a=a/it"},
		{[]string{"a: {type: shelf.yaml}"}, []string{volume("a", "")}, "a/it=a"},
		{[]string{"s: {type: pair.yaml}"}, []string{"t: {type: pair.yaml}"}, "s=t"},
		{[]string{volume("a", ""), "b: {type: OS::Heat::None}"}, []string{volume("b", "")}, "a=b"},
	} {
		c, request := newCloud(), shelved(t, test.after...)
		c.apply(t, shelved(t, test.before...))
		preview, _ := c.backend().Preview(t.Context(), request)
		var told []string
		for _, d := range preview.Diagnostics {
			_, flag, _ := strings.Cut(d.Help, "--move ")
			flag, _, _ = strings.Cut(flag, ";")
			want(t, d.Help, strings.Contains(d.Help, "`moved: {"+strings.Replace(flag, "=", ": ", 1)+"}`"), true)
			told = append(told, flag)
		}
		told = slices.Compact(slices.Sorted(slices.Values(told)))
		want(t, "the moves", strings.Join(told, " "), test.moves)
		_, calls := c.apply(t, byFlag(moving(request, told...)))
		want(t, "calls", calls, "")
	}
}

func replacing(request runtime.ApplyRequest, patterns ...ir.Address) runtime.ApplyRequest {
	request.Replace, request.AllowDataLoss = patterns, patterns
	return request
}

func TestReplace(t *testing.T) {
	c, plain := newCloud(), shelved(t, volume("a", ""), volume("b", "metadata: {a: {get_resource: a}}"), members("g", "2", "{type: shelf.yaml}"),
		"box: {type: OS::Swift::Container, properties: {name: box}}")
	c.apply(t, plain)
	c.stopped(t, guarded(replacing(plain, "a")), "data-loss", `"a" would be replaced because --replace asks for it`)
	c.stopped(t, replacing(plain, "g/2"), "replace", `cannot replace "g/2": the template makes no such resource`)
	c.stopped(t, replacing(plain, "box"), "replace", `cannot replace "box": the cloud cannot have the same container twice`)
	forbidding := replacing(plain, "a")
	forbidding.Forbid = []runtime.Action{runtime.Replace}
	c.refused(t, forbidding, "forbidden-change")

	want(t, "calls", c.does(t, replacing(plain, "a"), "replace a, update b"), "create a, update b, delete a")
	again, _ := c.apply(t, replacing(plain, "a"))
	want(t, "the warning", again.Diagnostics[0].Message, `"a" is not replaced again, since the last apply was asked for that too`)
	c.does(t, replacing(plain, "a", "g/*"), "replace g/0/it, replace g/1/it")
	c.does(t, plain, "")
	c.does(t, replacing(plain, "a"), "replace a, update b")
}

func TestAReplacementOnRequestGoesOnAfterAKill(t *testing.T) {
	plain := shelved(t, members("g", "3", plainMember))
	for call, struck := 1, true; struck; call++ {
		c, request := newCloud(), replacing(plain, "g")
		c.apply(t, plain)
		before := c.ids(t)
		c.arm(killAfter, call)
		_, _ = c.backend().Apply(t.Context(), request)
		struck = c.endFault(t.Context())
		c.apply(t, request)
		for address, id := range c.ids(t) {
			want(t, "the id is the old one", id == before[address], false)
		}
		want(t, "volumes made", c.made, 6)
		want(t, "volumes", len(c.objects), 3)
	}
}

func TestWhatAnotherStillHasIsRefusedUpFront(t *testing.T) {
	server := func(name, properties string) string {
		return name + ": {type: OS::Nova::Server, properties: {flavor: f, " + properties + "}}"
	}
	const port, plugged, booted = "p: {type: OS::Neutron::Port, properties: {network: n}}", "networks: [{port: {get_resource: p}}]", "block_device_mapping_v2: [{volume_id: {get_resource: v}}]"
	for message, definition := range map[string]func(name string) string{
		`the port "p"`:      func(name string) string { return server(name, plugged) },
		`the volume "v"`:    func(name string) string { return server(name, booted) },
		"the fixed address": func(name string) string { return server(name, "networks: [{network: n, fixed_ip: 10.0.0.5}]") },
		"the range of addresses": func(name string) string {
			return name + ": {type: OS::Neutron::Subnet, properties: {network: n, cidr: 10.0.0.0/24}}"
		},
	} {
		c, renamed := newCloud(), resources(t, port, volume("v", ""), definition("b"))
		c.apply(t, resources(t, port, volume("v", ""), definition("a")))
		fault := c.barred(t, renamed, "impossible-update")
		want(t, "message", fault.Message, `"b" needs `+message+`, which "a" still has by then`)
		want(t, fault.Help, strings.Contains(fault.Help, "`moved: {a: b}`"), true)
		c.does(t, moving(renamed, "a=b"), "a=b")
	}
	c, both := newCloud(), resources(t, port, volume("v", ""), server("a", plugged), server("b", booted))
	c.apply(t, both)
	c.stopped(t, replacing(both, "b"), "impossible-update", `"b" needs the volume "v", which the one that it replaces still has by then`)
	want(t, "calls", c.does(t, replacing(both, "a"), "replace a"), "prepare a, create a, delete a")
}
