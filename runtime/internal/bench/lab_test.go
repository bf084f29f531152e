//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// project returns a project of its own on the lab, or ends the group.
func (b bench) project(work string) *labtest.Project {
	if _, err := cloud.Connect(b.Context(), "lab-admin"); err != nil {
		b.lacks(work, "the lab to be up")
	}
	return labtest.NewProject(b.T)
}

func as(p *labtest.Project, j job) job {
	return func() *exec.Cmd {
		command := j()
		command.Env = p.Env
		return command
	}
}

// onHeat takes the stack in a folder through the steps on Heat, and returns their times. The
// stack is gone by the end of the group, even if delete is not among them.
func (b bench) onHeat(p *labtest.Project, folder string, steps []string, args ...string) []seconds {
	args = append([]string{folder, "--time", strings.Join(steps, ",")}, args...)
	command := as(p, in("", labtest.Scenario("record"), args...))()
	command.Stderr = os.Stderr
	stdout, err := command.StdoutPipe()
	b.must(err)
	b.must(command.Start())
	b.Cleanup(func() { b.must(command.Wait()) })
	times := make([]seconds, len(steps))
	for i, step := range steps {
		if _, err := fmt.Fscanln(stdout, &times[i]); err != nil {
			b.Fatalf("Heat did not complete the step %s: %v", step, err)
		}
	}
	return times
}

func threeTier(b bench) {
	const name = "three-tier"
	p, folder := b.project("Check, create, keep and delete `three-tier`"), labtest.Scenario(name)
	check := b.medians(101, checkThreeTier())[0]
	validate := b.medians(5, as(p, in(folder, "openstack", "orchestration", "template", "validate", "-t", "main.yaml", "-e", "env.yaml")))[0]
	b.table.add(faster("Check `three-tier`", check.wall, validate.wall, 150))

	stack := []string{"--stack", name, "--backend", "openstack", "--yes"}
	apply := as(p, in(folder, *hotc, append([]string{"apply", "main.yaml", "-e", "env.yaml", "--plain-state"}, stack...)...))
	destroy := as(p, in(folder, *hotc, append([]string{"destroy"}, stack...)...))
	b.Cleanup(func() { _ = destroy().Run() }) // there is a stack only after a failure
	var creates, keeps, deletes, bareNested, bareFlat []cost
	for range 3 { // in turns, as in medians
		creates, keeps, deletes = append(creates, b.once(apply())), append(keeps, b.medians(3, apply)...), append(deletes, b.once(destroy()))
		bareNested, bareFlat = append(bareNested, b.bareThreeTier(p, true)), append(bareFlat, b.bareThreeTier(p, false))
	}
	heat := b.onHeat(p, folder, []string{"create", "no-change", "delete"})
	b.table.add(
		within("Create `three-tier`", medianWall(creates), "Heat", heat[0], 0.75),
		within("Create `three-tier`, beside the same calls made bare and concurrently", medianWall(creates), "nested as in Heat", medianWall(bareNested), 1.15),
		within("The same, if the bare calls ignore the nesting", medianWall(creates), "all four servers at once", medianWall(bareFlat), 1.15),
		within("Apply it with nothing to change", medianWall(keeps), "Heat", heat[1], 0.04),
		within("Delete it", medianWall(deletes), "Heat", heat[2], 0.75),
	)
}

func production(b bench) {
	const work = "Create `examples/production`"
	p := b.project(work)
	folder, environment := p.Production()
	inputs := []string{"-e", filepath.Join(folder, "prod.yaml"), "-e", environment}
	stack := []string{"--stack", filepath.Base(folder), "--backend", "openstack", "--yes"}
	destroy := as(p, in(folder, *hotc, append([]string{"destroy"}, stack...)...))
	b.Cleanup(func() { _ = destroy().Run() }) // there is a stack only after a failure
	apply := as(p, in(folder, *hotc, slices.Concat([]string{"apply", "main.yaml", "--plain-state"}, inputs, stack)...))
	created := b.medians(3, apply, destroy)[0] // the first also warms the services up, as Heat then finds them
	b.table.add(within(work, created.wall, "Heat", b.onHeat(p, folder, []string{"create"}, inputs...)[0], 0.6))
}

func nestedValues(b bench) {
	const name = "nested-values"
	work, count := fmt.Sprintf("Create `%s`, %d resources", name, 50**shelves), fmt.Sprint("count=", *shelves)
	p := b.project(work)
	on := func(backend string) job {
		return as(p, func() *exec.Cmd {
			return in(labtest.Scenario(name), *hotc, "apply", "main.yaml", "-P", count,
				"--stack", name, "--backend", backend, "--yes", "--state-dir", b.TempDir())()
		})
	}
	created := b.medians(5, on("sim"), on("openstack"))
	heat := b.onHeat(p, labtest.Scenario(name), []string{"create"}, "-P", count)[0]
	b.table.add(
		faster(work+", on `sim`", created[0].wall, heat, 100),
		faster("The same on `openstack`, with its login", created[1].wall, heat, 100),
	)
}
