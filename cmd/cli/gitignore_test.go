//go:build tools

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStateStaysOutOfGit(t *testing.T) {
	for _, stateDir := range []string{".hotc", "state/dev", "."} {
		t.Run(stateDir, func(t *testing.T) {
			r := newRepository(t)
			// The user's folders have the names of stacks.
			theirs := []string{"db/.gitignore", "db/main.yaml", "other/state.json", "web/lock.yaml"}
			for _, name := range theirs {
				r.write(name, "heat_template_version: 2021-04-16\nresources: {password: {type: OS::Heat::RandomString}}\n")
			}
			r.write("db/.gitignore", "*.log\n")
			r.write(stateDir+"/plain/state.json", readText(t, top+"/runtime/sim/testdata/format-1/plain/state.json"))
			r.write(stateDir+"/plain/journal.1", "")
			r.write(stateDir+"/plain/.journal.2~123", "")
			hotc := func(args ...string) {
				if output, status := runHotc(t, r.dir, append(args, "--backend", "sim", "--state-dir", stateDir)...); status != 0 {
					t.Fatal(output)
				}
			}
			hotc("apply", "--stack", "web", "db/main.yaml")
			hotc("apply", "--stack", "db", "db/main.yaml")
			if seen := r.must("git", "ls-files", "--others", "--exclude-standard"); seen != strings.Join(theirs, "\n") {
				t.Errorf("git sees:\n%s", seen)
			}

			if err := os.RemoveAll(filepath.Join(r.dir, stateDir, "plain")); err != nil {
				t.Fatal(err)
			}
			hotc("destroy", "--stack", "web")
			hotc("destroy", "--stack", "db")
			if left := r.must("git", "ls-files", "--others"); left != strings.Join(theirs, "\n") || readText(t, r.dir+"/db/.gitignore") != "*.log\n" {
				t.Errorf("the destroys leave:\n%s", left)
			}
		})
	}
}
