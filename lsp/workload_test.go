package lsp

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var overcloud = flag.String("overcloud", "", "the `folder` of a rendered TripleO overcloud, to type in as well")

// A workload is a stack, and a file of it to type in.
type workload struct{ name, dir, stack, file string }

func workloads() []workload {
	all := []workload{{"three-tier", "../testdata/scenarios/three-tier", "{template: main.yaml, environments: [env.yaml]}", "main.yaml"}}
	if *overcloud != "" {
		const stack = "{template: overcloud.yaml, environments: [overcloud-resource-registry-puppet.yaml, required-values.yaml]}"
		for _, file := range []string{"deployment/nova/nova-api-container-puppet.yaml", "overcloud.yaml"} {
			all = append(all, workload{"overcloud", *overcloud, stack, file})
		}
	}
	return all
}

// copy returns a project with the stack.
func (w workload) copy(t testing.TB) (dir string) {
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(w.dir)); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "hotc.yaml"), "version: 1\nstacks: {stack: "+w.stack+"}\n")
	return dir
}
