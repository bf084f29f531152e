//go:build tools

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// commit demands that the hook lets the changes pass, or stops them with a rule.
func (r repository) commit(what, rule string) {
	r.Helper()
	r.must("git", "add", "-A")
	output, err := r.run("git", "commit", "-m", what)
	if rule == "" && (err != nil || !strings.Contains(output, "Passed")) || rule != "" && (err == nil || !strings.Contains(output, "error["+rule+"]")) {
		r.Fatalf("%s: want rule %q, got %v\n%s", what, rule, err, output)
	}
	r.must("git", "reset", "-q", "--hard")
}

func TestPreCommit(t *testing.T) {
	// pre-commit sets its own GOPATH, which would have every module fetched again.
	t.Setenv("GOMODCACHE", repository{t, "."}.must("go", "env", "GOMODCACHE"))
	// As in TestInstalled, whose packages it then shares. The machine's own flags could keep the revision out of the version.
	t.Setenv("GOFLAGS", "-trimpath")
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	url, revision := publish(t)

	const version = "heat_template_version: 2021-04-16\n"
	const child = version + `parameters:
  size: {type: number}
resources:
  disk: {type: OS::Cinder::Volume, properties: {size: {get_param: size}}}
  setup: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: setup.sh}}}
`
	for _, hook := range []string{"hotc-build", "hotc-build-system"} { // TestMain puts a hotc on PATH
		t.Run(hook, func(t *testing.T) {
			r := newRepository(t)
			r.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: %s\n  rev: %s\n  hooks:\n  - id: %s\n", url, revision, hook))
			r.write("main.yaml", version+"resources:\n  a: {type: lib/child.yaml, properties: {size: 1}}\n  b: {type: My::Disk}\n")
			r.write("lib/child.yaml", child)
			r.write("lib/setup.sh", "#!/bin/sh\n")
			r.write("env.yaml", "resource_registry: {My::Disk: lib/child.yaml}\nparameter_defaults: {size: 2}\n")
			r.write("site.yml", "- hosts: all\n")
			r.write("roles.j2.yaml", "heat_template_version: {{ version }}\n")
			r.must("pre-commit", "install")
			r.commit("a clean commit", "")

			r.write("lib/child.yaml", strings.ReplaceAll(child, "size: {type: number}", "gigabytes: {type: number}"))
			r.commit("break a child", "unknown-property")
			r.write("env.yaml", "resource_registry: {My::Disk: lib/disk.yaml}\n")
			r.commit("edit only an environment", "missing-file")
			r.must("git", "rm", "-q", "lib/setup.sh")
			r.commit("delete a script", "missing-file")

			r.write("hotc.yaml", "version: 1\nstacks:\n  main: {template: main.yaml, environments: [env.yaml]}\n")
			r.commit("name the stack", "")
			r.write("env.yaml", "resource_registry: {My::Disk: lib/child.yaml}\nparameter_defaults: {size: 0}\n")
			r.commit("edit only a value", "constraint")
		})
	}
	built, _ := filepath.Glob(filepath.Join(os.Getenv("PRE_COMMIT_HOME"), "repo*/golangenv-*/bin/*"))
	if len(built) != 1 || filepath.Base(built[0]) != "hotc" {
		t.Fatalf("pre-commit built %v, want hotc alone", built)
	}
	// The examples are those of pre-commit's clone, which has no tags.
	runsAnExample(t, built[0], filepath.Join(built[0], "../../../examples"), revision[:12])
}

func TestPreCommitFormats(t *testing.T) {
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	url, revision := publish(t)
	r := newRepository(t)
	r.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: %s\n  rev: %s\n  hooks:\n  - id: hotc-fmt-system\n", url, revision))
	r.write("main.yaml", "heat_template_version:   rocky\n")
	r.must("pre-commit", "install")
	r.must("git", "add", "-A")
	if output, err := r.run("git", "commit", "-m", "untidy"); err == nil {
		t.Fatalf("the commit passed:\n%s", output)
	}
	if changed := r.must("git", "diff", "--name-only"); changed != "main.yaml" {
		t.Errorf("the hook changed %q, want main.yaml alone", changed)
	}
	r.commit("tidy", "")
}

func TestPreCommitStopsAnErasure(t *testing.T) {
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	url, revision := publish(t)
	r := newRepository(t)
	// TestPreCommit has pre-commit build hotc, which takes a minute.
	r.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: %s\n  rev: %s\n  hooks:\n  - {id: hotc-diff, language: system}\n", url, revision))
	const settings = "version: 1\nstacks:\n  shop:\n    template: main.yaml\n"
	volume := func(name string, size int) {
		r.write("infra/main.yaml", fmt.Sprintf("heat_template_version: rocky\nresources:\n  %s: {type: OS::Cinder::Volume, properties: {size: %d}}\n", name, size))
	}
	r.must("pre-commit", "install")
	r.write("infra/hotc.yaml", settings)
	volume("data", 1)
	r.commit("the first commit", "")
	volume("data", 2)
	r.commit("grow the volume", "")

	volume("disk", 2)
	r.write("notes.txt", "the rename is not staged\n")
	r.must("git", "add", "notes.txt")
	r.must("git", "commit", "-m", "something else")
	output, err := r.run("git", "commit", "-am", "rename the volume")
	if err == nil || !strings.Contains(output, "moved: {data: disk}") || !strings.Contains(output, "SKIP=hotc-diff git commit") {
		t.Fatalf("the rename gives %v\n%s", err, output)
	}
	r.write("infra/hotc.yaml", settings+"    moved: {data: disk}\n")
	r.commit("rename it with a move", "")

	r.write("infra/main.yaml", "heat_template_version: rocky\n")
	r.write("infra/hotc.yaml", settings)
	r.commit("delete it", "forbidden-change")
	r.write("infra/hotc.yaml", "version: 1\n")
	t.Setenv("SKIP", "hotc-diff")
	r.must("git", "commit", "-am", "delete the stack, and mean it")
}
