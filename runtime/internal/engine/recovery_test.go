package engine_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// generation gives a stack whose next generation updates, replaces, deletes and
// creates, in and around nested stacks. In a volume, metadata changes in place
// and scheduler_hints replace it.
func generation(t tester, n int, padding string) runtime.ApplyRequest {
	return files{
		"main.yaml": fmt.Sprintf(`
resources:
  padding: {type: OS::Heat::Value, properties: {value: "%[2]s"}}
  base: {type: VOLUME, properties: {size: 1, scheduler_hints: {n: %[1]d}}}
  vm: {type: OS::Nova::Server, properties: {image: i, flavor: f, user_data: v%[1]d}}
  only%[1]d: {type: VOLUME, properties: {size: 1, metadata: {uses: {get_resource: base}}}}
  group:
    type: OS::Heat::ResourceGroup
    properties:
      count: %[1]d
      resource_def: {type: member.yaml, properties: {base: {get_resource: base}}}
  user: {type: VOLUME, properties: {size: 1, metadata: {uses: {get_attr: [group, resource.0.id]}, vm: {get_resource: vm}}}}
`, n, padding),
		"member.yaml": `
parameters: {base: {type: string}}
resources:
  part: {type: VOLUME, properties: {size: 1, scheduler_hints: {uses: {get_param: base}}}}
outputs:
  id: {value: {get_resource: part}}
`,
	}.request(t)
}

// freshContents holds what each program makes in an empty cloud.
var freshContents = map[*ir.Program]string{}

// converged expects the cloud to be as a fresh apply leaves it, and a preview to agree.
func (c *cloud) converged(t tester, request runtime.ApplyRequest) {
	t.Helper()
	if freshContents[request.Program] == "" {
		fresh := newCloud()
		fresh.apply(t, request)
		freshContents[request.Program] = fresh.contents()
	}
	if want := freshContents[request.Program]; c.contents() != want {
		t.Fatalf("the cloud has\n%s\nwant\n%s", c.contents(), want)
	}
	preview, err := c.backend().Preview(t.Context(), request)
	if err != nil || slices.ContainsFunc(preview.Changes, func(c runtime.Change) bool { return c.Action != runtime.Keep }) {
		t.Fatalf("a preview after the apply has %v (%v)", preview.Changes, err)
	}
}

func TestEveryCallCanBeCut(t *testing.T) {
	// The padding makes the state large enough to be written as a journal.
	for _, test := range []struct {
		fault   fault
		padding int
	}{{killBefore, 0}, {killAfter, 0}, {loseReply, 0}, {landLate, 0}, {killAfter, 130 << 10}} {
		padding := strings.Repeat("x", test.padding)
		one, two := generation(t, 1, padding), generation(t, 2, padding)
		// Each is what exists, what is cut, and what the next run asks for. Nil destroys.
		for name, runs := range map[string][3]*runtime.ApplyRequest{
			"create": {nil, &one, &one}, "create, then update": {nil, &one, &two}, "create, then destroy": {nil, &one, nil},
			"update": {&one, &two, &two}, "update, then go back": {&two, &one, &two}, "update, then destroy": {&one, &two, nil},
			"destroy": {&two, nil, nil}, "destroy, then create": {&one, nil, &one},
		} {
			if test.padding > 0 && name != "update" || test.fault == killBefore && strings.Contains(name, "then") {
				continue // for speed
			}
			t.Run(fmt.Sprint(test.fault, "/", test.padding, "/", name), func(t *testing.T) {
				calls := 1
				for cut(t, test.fault, calls, runs) {
					calls++
				}
				if calls < 8 {
					t.Errorf("only %d calls were cut", calls-1)
				}
			})
		}
	}
}

// cut reports whether the run had that many calls.
func cut(t *testing.T, f fault, call int, runs [3]*runtime.ApplyRequest) bool {
	t.Helper()
	c := newCloud()
	if runs[0] != nil {
		c.apply(t, *runs[0])
	}
	if c.arm(f, call); runs[1] != nil {
		_, _ = c.backend().Apply(t.Context(), *runs[1])
	} else {
		_, _ = c.backend().Destroy(t.Context(), runtime.DestroyRequest{Stack: "s"})
	}
	struck := c.endFault(t.Context())
	if runs[2] != nil {
		c.apply(t, *runs[2])
		c.converged(t, *runs[2])
	}
	c.destroy(t)
	return struck
}

// randomStack draws resources of a few names, with references that may turn
// round from one draw to the next.
func randomStack(t *rapid.T) runtime.ApplyRequest {
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}), 1, 5, rapid.ID).Draw(t, "names")
	template := "resources:\n"
	for i, name := range names {
		input := func(label string) string {
			to := rapid.IntRange(-2, i-1).Draw(t, label)
			if to < 0 {
				return fmt.Sprint("v", to)
			}
			return "{get_resource: " + names[to] + "}"
		}
		soft, hard := input("soft"), input("hard")
		if rapid.Bool().Draw(t, "nested") {
			template += fmt.Sprintf("  %s: {type: member.yaml, properties: {soft: %s, hard: %s}}\n", name, soft, hard)
		} else {
			template += fmt.Sprintf("  %s: {type: VOLUME, properties: {size: 1, metadata: {x: %s}, scheduler_hints: {x: %s}}}\n", name, soft, hard)
		}
	}
	return files{"main.yaml": template, "member.yaml": `
parameters: {soft: {type: string}, hard: {type: string}}
resources:
  inner: {type: VOLUME, properties: {size: 1, scheduler_hints: {x: {get_param: hard}}}}
  outer: {type: VOLUME, properties: {size: 1, metadata: {x: {get_param: soft}}, scheduler_hints: {x: {get_resource: inner}}}}
outputs:
  OS::stack_id: {value: {get_resource: outer}}
`}.request(t)
}

func TestRandomUpdatesConverge(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		c := newCloud()
		for range rapid.IntRange(1, 4).Draw(t, "updates") {
			if rapid.Bool().Draw(t, "after a cut") {
				c.arm(rapid.SampledFrom([]fault{killBefore, killAfter, loseReply}).Draw(t, "fault"), rapid.IntRange(1, 30).Draw(t, "call"))
				_, _ = c.backend().Apply(t.Context(), randomStack(t))
				c.endFault(t.Context())
			}
			request := randomStack(t)
			preview, err := c.backend().Preview(t.Context(), request)
			applied, _ := c.apply(t, request)
			if err != nil || actions(preview) != actions(applied) {
				t.Fatalf("the preview had %s (%v), and the run did %s", actions(preview), err, actions(applied))
			}
			c.converged(t, request)
		}
		c.destroy(t)
	})
}

// actions lists the changes other than keep.
func actions(result runtime.Result) string {
	var all []string
	for _, c := range result.Changes {
		if c.Action != runtime.Keep {
			all = append(all, string(c.Action)+" "+string(c.Address))
		}
	}
	return strings.Join(all, ", ")
}
