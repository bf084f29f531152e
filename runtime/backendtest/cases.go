package backendtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

const chain = `
parameters:
  text: {type: string, default: one}
  salt: {type: string, default: one}
  extra: {type: boolean, default: true}
resources:
  token: {type: OS::Heat::RandomString, properties: {salt: {get_param: salt}}}
  user: {type: OS::Heat::TestResource, properties: {value: {get_attr: [token, value]}}}
  nested: {type: member.yaml, properties: {text: {get_param: text}}}
  spare: {type: OS::Heat::TestResource, condition: {get_param: extra}}
outputs:
  text: {value: {get_attr: [nested, text]}}
`

func lifecycle(s *stack) {
	request := s.request(chain, "")
	var events []runtime.Event
	request.Progress = func(e runtime.Event) { events = append(events, e) }
	_, applied := s.step(request, "create nested/item", "create spare", "create token", "create user")
	if got := applied.Outputs.Get("text").Text(); got != "one" {
		s.Errorf("apply gave the output %q", got)
	}
	at := func(address ir.Address, phase runtime.Phase) int {
		return slices.IndexFunc(events, func(e runtime.Event) bool { return e.Address == address && e.Phase == phase })
	}
	if done := at("token", runtime.Done); done < 0 || at("user", runtime.Started) < done || at("nested/item", runtime.Done) < 0 {
		s.Errorf("events are missing or out of order: %v", events)
	}
	if stack := s.status(); stack.Condition != runtime.Complete || len(stack.Resources) != 4 {
		s.Errorf("status is %+v", stack)
	}
	list, err := s.Backend.Status(s.Context(), runtime.StatusRequest{})
	if err != nil || !slices.ContainsFunc(list.Stacks, func(stack runtime.Stack) bool { return stack.Name == s.name }) {
		s.Errorf("the list of stacks is %v (%v)", list, err)
	}

	s.step(request)
	s.step(s.request(chain, "text: two"), "update nested/item")
	s.output("text", `"two"`)
	preview, _ := s.step(s.request(chain, "text: two, salt: two, extra: false"), "delete spare", "replace token", "update user")
	for _, c := range preview.Changes {
		if c.Address == "token" && !slices.Equal(c.Because, []string{"salt"}) {
			s.Errorf("token is replaced because of %q", c.Because)
		}
	}

	destroyed, err := s.Backend.Destroy(s.Context(), runtime.DestroyRequest{Stack: s.name})
	if got := summary(destroyed.Changes); err != nil || !slices.Equal(got, []string{"delete nested/item", "delete token", "delete user"}) {
		s.Errorf("destroy did %q (%v)", got, err)
	}
	noStack(s)
}

func groups(s *stack) {
	const template = `
parameters:
  count: {type: number}
  remove: {type: comma_delimited_list, default: []}
resources:
  group:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: count}
      removal_policies: [{resource_list: {get_param: remove}}]
      resource_def: {type: member.yaml, properties: {text: "n%index%"}}
outputs:
  texts: {value: {get_attr: [group, text]}}
`
	s.step(s.request(template, "count: 2"), "create group/0/item", "create group/1/item")
	s.step(s.request(template, "count: 2, remove: ['0']"), "delete group/0/item", "create group/2/item")
	s.step(s.request(template, "count: 2")) // a removed name stays removed
	s.output("texts", `["n1", "n2"]`)
	s.step(s.request(template, "count: 0"), "delete group/1/item", "delete group/2/item")
	s.output("texts", `[]`)
}

func forbid(s *stack) {
	s.step(s.request(chain, ""), "create nested/item", "create spare", "create token", "create user")
	for action, parameters := range map[runtime.Action]string{runtime.Replace: "salt: two", runtime.Delete: "extra: false"} {
		request := s.request(chain, "text: two, "+parameters)
		request.Forbid = []runtime.Action{action}
		s.refused(request)
		if _, err := s.Backend.Preview(s.Context(), request); !errors.Is(err, runtime.ErrFailed) {
			s.Errorf("a preview that forbids %s gave %v", action, err)
		}
	}
	request := s.request(chain, "text: two")
	request.Forbid = []runtime.Action{runtime.Replace, runtime.Delete}
	s.step(request, "update nested/item") // so the refused runs did not make this change
}

func reviewed(s *stack) {
	review := func(parameters string) (runtime.Result, *runtime.Review) {
		preview, err := s.Backend.Preview(s.Context(), s.request(chain, parameters))
		if err != nil {
			s.Fatalf("preview: %v: %v", err, preview.Diagnostics)
		}
		return preview, preview.Review(s.name)
	}
	under := func(review *runtime.Review, parameters string) runtime.ApplyRequest {
		request := s.request(chain, parameters)
		request.Reviewed = review
		return request
	}
	_, first := review("")
	s.step(under(first, ""), "create nested/item", "create spare", "create token", "create user")
	if preview, _ := review(""); preview.HasWork() {
		s.Errorf("after an apply the preview has %v and %v", preview.Changes, preview.OutputDiff)
	}

	preview, second := review("text: two, extra: false")
	const want = `[{"path":["value"],"before":"one","after":"two"}]`
	if got, _ := json.Marshal(preview.Changes[0].Diff); string(got) != want || len(preview.OutputDiff) != 1 {
		s.Errorf("the diff is %s, and that of the outputs %v", got, preview.OutputDiff)
	}
	s.refused(under(second, "text: three"))
	s.refused(under(second, "text: two, salt: two"))
	s.step(under(second, "text: two"), "update nested/item") // less than was shown
}

func confirm(s *stack) {
	request, shown := s.request(chain, ""), 0
	request.Confirm = func(preview runtime.Result) bool { shown = len(preview.Changes); return false }
	if _, err := s.Backend.Apply(s.Context(), request); !errors.Is(err, runtime.ErrDeclined) || shown != 4 {
		s.Errorf("a declined apply gave %v, after showing %d changes", err, shown)
	}
	noStack(s)
}

func failure(s *stack) {
	const template = `
parameters:
  fail: {type: boolean}
resources:
  first: {type: OS::Heat::TestResource}
  second: {type: OS::Heat::TestResource, depends_on: first, properties: {fail: {get_param: fail}}}
  third: {type: OS::Heat::TestResource, depends_on: second}
`
	result, fault := s.refused(s.request(template, "fail: true"))
	if !fault.Span.IsValid() || !strings.Contains(fault.Span.File.Line(fault.Span.File.Position(fault.Span.Start).Line).Text(), "second:") {
		s.Errorf("the failure %q is at %v", fault.Message, fault.Span)
	}
	left := func(address ir.Address, condition runtime.Condition) bool {
		return slices.ContainsFunc(result.Left, func(r runtime.Resource) bool { return r.Address == address && r.Condition == condition })
	}
	if !left("first", runtime.Complete) || !left("second", runtime.Broken) || left("third", runtime.Complete) {
		s.Errorf("the run left %+v", result.Left)
	}
	if stack := s.status(); stack.Condition != runtime.Broken || stack.Reason == "" {
		s.Errorf("status is %+v", stack)
	}
	request := s.request(template, "fail: false")
	result, err := s.Backend.Apply(s.Context(), request)
	if got := summary(result.Changes); err != nil || len(got) != 2 || strings.Contains(fmt.Sprint(got), "first") {
		s.Errorf("the next run did %q (%v)", got, err)
	}
	s.step(request)
}

func immutable(s *stack) {
	const template = `
parameters:
  zone: {type: string, immutable: true}
outputs:
  zone: {value: {get_param: zone}}
`
	s.step(s.request(template, "zone: a"))
	if _, fault := s.refused(s.request(template, "zone: b")); !strings.Contains(fault.Message, "zone") {
		s.Errorf("the message is %q", fault.Message)
	}
	s.output("zone", `"a"`)
}

func secrets(s *stack) {
	const canary = "canary-7f3a9c"
	const template = `
parameters:
  password: {type: string, hidden: true}
  fail: {type: boolean, default: false}
resources:
  nested: {type: member.yaml, properties: {text: {get_param: password}}}
  user: {type: OS::Heat::TestResource, properties: {value: {get_attr: [nested, text]}, fail: {get_param: fail}}}
outputs:
  password: {value: {get_attr: [user, output]}}
`
	var shown strings.Builder
	for _, parameters := range []string{"fail: true", "fail: false"} {
		request := s.request(template, "password: "+canary+", "+parameters)
		request.Progress = func(e runtime.Event) { fmt.Fprintln(&shown, e) }
		for _, do := range []method{s.Backend.Preview, s.Backend.Apply} {
			result, err := do(s.Context(), request)
			review, _ := json.Marshal(result.Review(s.name))
			fmt.Fprintln(&shown, string(review), result.Left, result.Outputs, err)
			for _, d := range result.Diagnostics {
				fmt.Fprintln(&shown, d.Message, d.Label, d.Help)
			}
		}
		fmt.Fprintln(&shown, s.status())
	}
	if strings.Contains(shown.String(), canary) {
		s.Errorf("the secret is shown:\n%s", &shown)
	}
	s.output("password", `"`+canary+`"`)
}

func faultyOutput(s *stack) {
	const template = `
resources:
  item: {type: OS::Heat::TestResource}
outputs:
  good: {value: {get_attr: [item, output]}}
  bad: {value: {str_split: [",", {get_attr: [item, output]}, 5]}}
`
	_, applied := s.step(s.request(template, ""), "create item")
	if len(applied.Diagnostics) != 1 || applied.Diagnostics[0].Severity != ir.Warning {
		s.Errorf("diagnostics are %v, want one warning", applied.Diagnostics)
	}
	s.output("good", `"test_string"`)
	s.output("bad", "null")
	if result, _ := s.Backend.Outputs(s.Context(), runtime.OutputsRequest{Stack: s.name}); len(result.Faults) != 1 || result.Faults["bad"] == "" {
		s.Errorf("faults are %v", result.Faults)
	}
}

func noStack(s *stack) {
	_, outputs := s.Backend.Outputs(s.Context(), runtime.OutputsRequest{Stack: s.name})
	_, status := s.Backend.Status(s.Context(), runtime.StatusRequest{Stack: s.name})
	_, destroy := s.Backend.Destroy(s.Context(), runtime.DestroyRequest{Stack: s.name})
	for _, err := range []error{outputs, status, destroy} {
		if !errors.Is(err, runtime.ErrNoStack) {
			s.Errorf("got %v, want ErrNoStack", err)
		}
	}
}
