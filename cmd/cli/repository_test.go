//go:build tools

package cli

import (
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

const publishedVersion = "v0.9.0"

// publish commits this source tree, as it is now, to a repository of its own. It
// gives the test its own git settings.
func publish(t *testing.T) (url, revision string) {
	t.Helper()
	settings := repository{t, t.TempDir()}
	settings.write("config", "[user]\nname = test\nemail = test@example.invalid\n[safe]\ndirectory = *\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(settings.dir, "config"))
	source, r := repository{t, "../.."}, newRepository(t)
	for name := range strings.SplitSeq(source.must("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if text, err := os.ReadFile(filepath.Join(source.dir, name)); err == nil { // it may be deleted
			r.write(name, string(text))
			if info, err := os.Stat(filepath.Join(source.dir, name)); err != nil || os.Chmod(filepath.Join(r.dir, name), info.Mode()) != nil {
				t.Fatalf("cannot copy the mode of %s", name)
			}
		}
	}
	r.must("git", "add", "-A")
	r.must("git", "commit", "-qm", "hotc")
	r.must("git", "tag", publishedVersion)
	return "file://" + r.dir, r.must("git", "rev-parse", "HEAD")
}
