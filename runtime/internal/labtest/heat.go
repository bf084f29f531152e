package labtest

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

// CreateInHeat runs `openstack stack create` in a folder, and returns the outputs once Heat
// has made the stack. If the test leaves that behind, it is deleted.
func (p *Project) CreateInHeat(folder, name string, args ...string) (outputs ir.Value) {
	p.t.Helper()
	command := exec.Command("openstack", slices.Concat([]string{"stack", "create"}, args, []string{"--timeout", "10", name})...)
	command.Dir, command.Env = folder, slices.Concat(p.Env, p.operator)
	p.output(command)
	heat, ctx := p.Cloud.Service(cloud.Orchestration), context.WithoutCancel(p.t.Context())
	stack := p.settled(ctx, name)
	path := cloud.Path("stacks", name, stack.Get("id").Text())
	p.t.Cleanup(func() {
		if !p.settled(ctx, name).IsNull() {
			p.remove(heat, path)
			p.settled(ctx, name)
		}
	})
	if stack.Get("stack_status").Text() != "CREATE_COMPLETE" {
		p.t.Fatalf("Heat cannot make the stack: %s", stack.Get("stack_status_reason").Text())
	}
	stack, err := p.asHotc().Service(cloud.Orchestration).Show(ctx, path, "stack") // Heat computes the outputs with the reader's rights
	p.must(err)
	outputs = ir.Map()
	for _, output := range stack.Get("outputs").Items() {
		outputs = outputs.With(output.Get("output_key").Text(), output.Get("output_value"))
	}
	return outputs
}

// settled returns a stack of Heat's once nothing is under way in it, or null.
func (p *Project) settled(ctx context.Context, name string) (stack ir.Value) {
	p.t.Helper()
	p.must(cloud.Poll(ctx, func() (_ bool, err error) {
		stack, err = orchestration.Stack(ctx, p.Cloud, name)
		return !strings.HasSuffix(stack.Get("stack_status").Text(), "_IN_PROGRESS"), err
	}))
	return stack
}

// InHeat returns the names of all that Heat has of the project: stacks, nested or not, configs and deployments.
func (p *Project) InHeat() (names []string) {
	p.t.Helper()
	all, err := orchestration.Stacks(p.t.Context(), p.Cloud, "show_nested", "true")
	p.must(err)
	for _, kind := range []string{"software_configs", "software_deployments"} {
		list, err := p.Cloud.Service(cloud.Orchestration).List(p.t.Context(), "/"+kind, kind)
		p.must(err)
		all = append(all, list...)
	}
	for _, v := range all {
		names = append(names, v.Get("stack_name").Text()+v.Get("name").Text()+" "+v.Get("id").Text())
	}
	return names
}

// IDs returns those of all that the project has in the cloud, in order.
func (p *Project) IDs() []string {
	p.t.Helper()
	return fields.Texts(p.parse(p.script("snapshot", "", "--ids")))
}
