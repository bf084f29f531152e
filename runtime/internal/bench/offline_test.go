//go:build bench && linux

package bench

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func checkThreeTier() job {
	return in(labtest.Scenario("three-tier"), *hotc, "build", "main.yaml", "-e", "env.yaml")
}

func start(b bench) {
	c := b.medians(101, in("", b.program("empty")), in("", *hotc, "version"), checkThreeTier())
	empty, version, check := c[0], c[1], c[2]
	b.table.add(
		within("`hotc version`", version.wall, "an empty Go program", empty.wall, 3.5),
		within("Check `three-tier`", check.wall, "`hotc version`", version.wall, 2),
	)
}

// The overcloud's inputs.
const template, registry, defaults = "overcloud.yaml", "overcloud-resource-registry-puppet.yaml", "required-values.yaml"

func checkOvercloud() job {
	return in(overcloudFolder(), *hotc, "build", template, "-e", registry, "-e", defaults)
}

func overcloud(b bench) {
	const work = "Check `tripleo-overcloud`"
	folder := overcloudFolder()
	if folder == "" {
		b.lacks(work, "the corpus in `CORPUS`")
	}
	sources := strings.Split(strings.TrimSpace(b.output(in(folder, b.program("sources"), template, registry, defaults)())), "\n")
	c := b.medians(7, checkOvercloud(), in(folder, b.program("parse"), sources...))
	check, parse := c[0], c[1]
	b.table.add(
		within(work+", CPU", check.cpu, "yaml.v3 on its "+strconv.Itoa(len(sources))+" files", parse.cpu, 2.5),
		under(work+", memory", check.memory, 150),
	)

	oracle, err := filepath.Abs(root + "/testdata/oracle/heat-validate")
	b.must(err)
	if exec.Command("/usr/bin/python3", "-c", "import heat, heatclient").Run() != nil {
		b.lacks(work, "python3-heat and python3-heatclient")
	}
	// They take turns, since a machine's speed drifts.
	var ours, heats []cost
	for range 5 {
		var heat struct{ Seconds seconds }
		b.must(json.Unmarshal([]byte(b.output(in(folder, oracle, "-e", registry, "-e", defaults, template)())), &heat))
		ours, heats = append(ours, b.medians(7, checkOvercloud())...), append(heats, cost{wall: heat.Seconds})
	}
	b.table.add(faster(work, medianWall(ours), medianWall(heats), 45))
}
