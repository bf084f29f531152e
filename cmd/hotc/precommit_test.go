//go:build tools

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A repository is a git work tree.
type repository struct {
	*testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	t.Helper()
	r := repository{t, t.TempDir()}
	r.must("git", "init", "-q")
	return r
}

func (r repository) run(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = r.dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (r repository) must(name string, args ...string) string {
	r.Helper()
	output, err := r.run(name, args...)
	if err != nil {
		r.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(output)
}

func (r repository) write(name, text string) {
	r.Helper()
	name = filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
}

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

// publish commits this source tree, as it is now, to a repository of its own.
func publish(t *testing.T) (url, revision string) {
	t.Helper()
	source, r := repository{t, "../.."}, newRepository(t)
	for name := range strings.SplitSeq(source.must("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if text, err := os.ReadFile(filepath.Join(source.dir, name)); err == nil { // it may be deleted
			r.write(name, string(text))
		}
	}
	r.must("git", "add", "-A")
	r.must("git", "commit", "-qm", "hotc")
	return "file://" + r.dir, r.must("git", "rev-parse", "HEAD")
}

func TestPreCommit(t *testing.T) {
	// pre-commit sets its own GOPATH, which would have every module fetched again.
	t.Setenv("GOMODCACHE", repository{t, "."}.must("go", "env", "GOMODCACHE"))
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	settings := repository{t, t.TempDir()}
	settings.write("config", "[user]\nname = test\nemail = test@example.invalid\n[safe]\ndirectory = *\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(settings.dir, "config"))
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
	if built, _ := filepath.Glob(filepath.Join(os.Getenv("PRE_COMMIT_HOME"), "repo*/golangenv-*/bin/*")); len(built) != 1 || filepath.Base(built[0]) != "hotc" {
		t.Errorf("pre-commit built %v, want hotc alone", built)
	}
}
