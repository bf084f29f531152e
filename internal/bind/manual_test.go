package bind_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

func TestTheArchitecturePageShowsWhatIsMade(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, template, _ := strings.Cut(string(page), "```yaml\n# main.yaml\n")
	template, _, _ = strings.Cut(template, "```")
	files := folder{"/main.yaml": template, "/env.yaml": "resource_registry: {My::Disk: OS::Cinder::Volume}"}
	program, faults := compiler.New(files).Compile(compiler.Inputs{Template: "/main.yaml", Environments: []string{"/env.yaml"}})
	graph, more := eval.Instantiate(program, eval.Options{})
	if len(faults)+len(more) > 0 {
		t.Fatal(faults, more)
	}
	var terms, uses, nodes strings.Builder
	for _, e := range program.Root.Calls {
		fmt.Fprintf(&terms, "%-14s%-9s%s\n", strings.TrimPrefix(fmt.Sprintf("%T", e.Term), "*ir."), e.Call().Result.Kind, e.Span.Text())
	}
	kinds := map[ir.UseKind]string{ir.ReadsParameter: "reads parameter", ir.NamesResource: "names resource", ir.ReadsAttribute: "reads attribute", ir.TestsCondition: "tests condition"}
	for _, use := range program.Root.Uses {
		fmt.Fprintf(&uses, "%-17s%s\n", kinds[use.Kind], use.Name.Span.Text())
	}
	for n := range graph.Nodes() {
		fmt.Fprintf(&nodes, "%s  %s  %s\n", n.Address, n.Type, n.Given)
		for _, edge := range n.Edges {
			fmt.Fprintf(&nodes, "%s waits for %s: %s\n", n.Address, edge.To.Address, edge.Reason)
		}
	}
	for _, o := range graph.Root.Outputs.Entries() {
		source := o.Value.Sources()[0]
		fmt.Fprintf(&nodes, "output %s: an %s %s from %s.%s\n", o.Key, o.Value.Kind(), o.Value.Type().Kind, source.Node, source.Name)
	}
	for _, block := range []string{terms.String(), uses.String(), nodes.String()} {
		if !strings.Contains(string(page), "```text\n"+block+"```") {
			t.Errorf("the page lacks the block\n%s", block)
		}
	}
}
