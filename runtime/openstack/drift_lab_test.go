//go:build lab

package openstack_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// That a fresh stack of each type shows no drift is part of each scenario's replay.
func TestThePageOnDriftIsTrue(t *testing.T) { followPage(t, "drift.md") }

// followPage runs a page's commands on its template, since the manual's own test has no cloud.
func followPage(t *testing.T, name string) {
	t.Parallel()
	p, folder := labtest.NewProject(t), t.TempDir()
	page, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	blocks := func(language string) [][]string {
		return regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	}
	var template string
	for _, block := range slices.Backward(blocks("yaml")) {
		if strings.HasPrefix(block[1], "heat_template_version") {
			template = block[1]
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "main.yaml"), []byte(template), 0o600); err != nil {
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
