//go:build lab

package openstack_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func (h *heir) expectRefused(says string, flags ...string) {
	h.t.Helper()
	if report, err := h.Command(h.folder, h.args("apply", flags...)...).CombinedOutput(); err == nil || !strings.Contains(string(report), says) {
		h.t.Errorf("no %q after %v in:\n%s", says, err, report)
	}
}

func TestImportsAndTheirOwners(t *testing.T) {
	t.Parallel()
	const template = `heat_template_version: 2021-04-16
resources:
  data: {type: OS::Cinder::Volume, deletion_policy: %s, properties: {size: %d, name: %s}}
outputs:
  id: {value: {get_resource: data}}
`
	p, folder := labtest.NewProject(t), t.TempDir()
	write(t, folder, "heat.yaml", fmt.Sprintf(template, "Delete", 2, "old"))
	id := p.CreateInHeat(folder, "heats", "-t", "heat.yaml").Get("id")
	stack := func(name string) *heir {
		return &heir{Project: p, t: t, folder: folder, stack: p.Stack(name), inputs: []string{"main.yaml", "--import", "data=" + id.Text()}}
	}
	first, second := stack("first"), stack("second")
	write(t, folder, "main.yaml", fmt.Sprintf(template, "Retain", 1, "new"))
	first.expectRefused(`Heat's stack "heats" owns it, as "data"`)

	write(t, folder, "heat.yaml", fmt.Sprintf(template, "Retain", 2, "old"))
	p.Hotc(folder, "apply", "heat.yaml", "--yes", "--stack", "heats", "--backend", "heat")
	first.expectRefused("size is 2 in the cloud and 1 in the template")
	write(t, folder, "main.yaml", fmt.Sprintf(template, "Retain", 2, "new"))
	p.Same("the id", first.run("apply").Get("outputs", "id"), id)
	p.Same("the new name", p.Snapshot().Get("volume new", "size"), ir.Int(2))

	second.expectRefused(`stack "first" owns it, as "data"`)
	p.Hotc(folder, append([]string{"destroy", "--yes"}, first.stack...)...)
	write(t, folder, "main.yaml", fmt.Sprintf(template, "Delete", 2, "new"))
	p.Same("the id", second.run("apply").Get("outputs", "id"), id)

	write(t, folder, "box.yaml", "heat_template_version: 2021-04-16\nresources:\n  box: {type: OS::Swift::Container}\n")
	for _, id := range []string{"hotc-state", "hotc-state/second/state.json"} {
		first.inputs = []string{"box.yaml", "--import", "box=" + id}
		first.expectRefused("in which hotc keeps its state")
	}
	second.destroy()
}

func TestThePageOnImportsIsTrue(t *testing.T) { followPage(t, "importing.md") }
