//go:build lab

package openstack_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// The manual's own test has no cloud, so this one runs the page's commands. That a fresh
// stack of each type shows no drift is part of each scenario's replay.
func TestThePageOnDriftIsTrue(t *testing.T) {
	t.Parallel()
	p, folder := labtest.NewProject(t), t.TempDir()
	page, err := os.ReadFile("../../docs/drift.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := func(language string) [][]string {
		return regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	}
	if err := os.WriteFile(filepath.Join(folder, "main.yaml"), []byte(blocks("yaml")[0][1]), 0o600); err != nil {
		t.Fatal(err)
	}
	p.Stack("shop")
	for _, block := range blocks("text") {
		for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
			line, want, _ := strings.Cut(step, "\n")
			words := strings.Fields(line)
			command := p.Command(folder, words[1:]...)
			if words[0] != "hotc" {
				command = exec.Command(words[0], words[1:]...)
				command.Env = p.Env
			}
			got, err := command.CombinedOutput()
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*")
			if !regexp.MustCompile("(?s)^"+pattern+"$").MatchString(strings.TrimSpace(string(got))) || (err != nil) != strings.Contains(line, "--check") {
				t.Errorf("%s gave %v:\n%s", line, err, got)
			}
		}
	}
}
