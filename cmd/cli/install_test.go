//go:build tools

package cli

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const module = "github.com/hotc-project/hotc"

// runsAnExample uses an installed hotc in an empty folder. Its version must end as given.
func runsAnExample(t *testing.T, hotc, examples, version string) {
	t.Helper()
	user := repository{t, t.TempDir()}
	if got := user.must(hotc, "version"); !strings.HasSuffix(got, version) {
		t.Errorf("got %q, want version %s", got, version)
	}
	// This one needs the library and the catalog, which must be inside the binary.
	got := user.must(hotc, "apply", "--stack", "demo", "--backend", "sim", "-e", examples+"/puppet/puppet.yaml", examples+"/puppet/main.yaml")
	if !strings.Contains(got, "demo: ") || !strings.Contains(got, " created") {
		t.Errorf("got %s", got)
	}
}

func TestInstalled(t *testing.T) {
	url, _ := publish(t)
	t.Setenv("GOFLAGS", "-trimpath") // with the next, the three builds share their packages
	t.Setenv("CGO_ENABLED", "0")
	clone := repository{t, t.TempDir()}
	clone.must("git", "clone", "-q", url, ".")

	t.Run("from the deb", func(t *testing.T) {
		repository{t, clone.dir}.must("make", "deb")
		packages, _ := filepath.Glob(clone.dir + "/dist/*.deb")
		root := repository{t, t.TempDir()}
		root.write("var/lib/dpkg/status", "")
		root.must("dpkg", append([]string{"--root", root.dir, "--log", os.DevNull, "--force-not-root", "--force-bad-path", "--path-include", "*", "--install"}, packages...)...)
		runsAnExample(t, root.dir+"/usr/bin/hotc", root.dir+"/usr/share/doc/hotc/examples", publishedVersion)
		for name, want := range map[string]string{
			"doc/hotc/copyright": "Apache License", "doc/hotc/THIRD-PARTY-LICENSES": "github.com/spf13/cobra", "doc/hotc/docs/cli.md": "hotc build",
			"bash-completion/completions/hotc": "__start_hotc", "zsh/vendor-completions/_hotc": "#compdef hotc", "fish/vendor_completions.d/hotc.fish": "complete -c hotc",
		} {
			if text, err := os.ReadFile(root.dir + "/usr/share/" + name); !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %q: %v", name, want, err)
			}
		}
		binary, err := elf.Open(root.dir + "/usr/bin/hotc")
		if err != nil {
			t.Fatal(err)
		}
		defer binary.Close()
		if binary.Section(".interp") != nil {
			t.Error("the binary is not static")
		}
	})

	t.Run("from a checkout", func(t *testing.T) {
		t.Setenv("GOBIN", t.TempDir())
		repository{t, clone.dir}.must("go", "install", "./cmd/hotc")
		runsAnExample(t, os.Getenv("GOBIN")+"/hotc", clone.dir+"/examples", publishedVersion)
	})

	t.Run("from a git URL", func(t *testing.T) {
		user := repository{t, t.TempDir()}
		user.must("git", "config", "--global", "url."+url+".insteadOf", "https://"+module)
		// This version must stay out of the real module cache, which only lends the dependencies.
		t.Setenv("GOPROXY", "file://"+user.must("go", "env", "GOMODCACHE")+"/cache/download,"+user.must("go", "env", "GOPROXY"))
		t.Setenv("GOMODCACHE", t.TempDir())
		t.Setenv("GOFLAGS", "-trimpath -modcacherw")
		t.Setenv("GONOPROXY", filepath.Dir(module))
		t.Setenv("GOSUMDB", "off")
		t.Setenv("GOBIN", t.TempDir())
		user.must("go", "install", module+"/cmd/hotc@"+publishedVersion)
		runsAnExample(t, os.Getenv("GOBIN")+"/hotc", clone.dir+"/examples", publishedVersion)
	})
}
