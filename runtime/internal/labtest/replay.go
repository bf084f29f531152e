package labtest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
)

// Stack returns the flags that choose a stack on the project's backend. If the
// test leaves the stack behind, it is destroyed.
func (p *Project) Stack(name string) []string {
	flags := []string{"--stack", name, "--backend", cmp.Or(p.Backend, "openstack")}
	p.t.Cleanup(func() { _ = p.Command(os.TempDir(), append([]string{"destroy", "--yes"}, flags...)...).Run() })
	return flags
}

// writesSecrets has the scenarios whose templates hold a secret, which a plan leaves there.
var writesSecrets = map[string]bool{"names-keys": true}

// Replay takes a scenario through its steps, each from a plan. That runs alone in an empty folder,
// unless it needs the secrets in its templates. Replay compares the outputs, the changes and
// the cloud with what Heat did, which the recording's folder holds. args go to `hotc build`.
func (p *Project) Replay(scenario, recording string, args ...string) {
	p.t.Helper()
	stack, build := p.Stack(scenario), append([]string{"build", "main.yaml", "-e", "env.yaml"}, args...)
	for _, expected := range p.read(filepath.Join(recording, "expect.json")).Items() {
		step, folder := expected.Get("step").Text(), p.t.TempDir()
		switch step {
		case "delete":
			p.Hotc(folder, append([]string{"destroy", "--yes"}, stack...)...)
			left := p.Left()
			for _, key := range left.Keys() {
				if p.Backend == "heat" && strings.HasPrefix(key, "container ") { // Heat 19 leaves those of temp URLs
					left = left.Without(key)
				}
			}
			p.Same("after destroy", left, ir.Map())
			continue
		case "create", "no-change":
		default:
			build = append(build, "-e", "steps/"+step+".yaml")
		}
		plan := filepath.Join(folder, "plan.json")
		p.Hotc(Scenario(scenario), append(build, "-o", plan)...)
		if writesSecrets[scenario] {
			folder = Scenario(scenario)
		}
		apply := []string{"apply", plan, "--yes", "--format", "json", "--plain-state", "--show-secrets"}
		for _, address := range expected.Get("replaced").Items() {
			apply = append(apply, "--allow-data-loss", address.Text())
		}
		started := time.Now()
		result := p.parse(p.Hotc(folder, slices.Concat(apply, stack, p.Secrets)...))
		p.t.Logf("%s took %.1f s", step, time.Since(started).Seconds())
		p.Same(step+": outputs", shape(result.Get("outputs")), expected.Get("outputs"))
		for action, key := range map[string]string{"create": "created", "update": "updated", "replace": "replaced", "delete": "deleted", "keep": "kept"} {
			p.Same(step+": "+key, addresses(result, action), expected.Get(key))
		}
		if step == "no-change" {
			continue
		}
		if _, err := os.Stat(filepath.Join(recording, "snapshots")); err == nil {
			p.Same(step+": cloud", p.Snapshot(), withoutCachedAddresses(p.read(filepath.Join(recording, "snapshots", step+".json"))))
		}
		preview := p.parse(p.Hotc(folder, slices.Concat([]string{"preview", plan, "--format", "json", "--plain-state"}, stack, p.Secrets)...))
		if preview.Get("changes").Len() != addresses(preview, "keep").Len() {
			p.t.Errorf("%s: a preview straight after it has changes: %s", step, preview.PythonJSON())
		}
		p.Hotc(folder, append([]string{"status", "--check"}, stack...)...) // which also fails for drift that no update undoes
	}
}

func addresses(result ir.Value, action string) ir.Value {
	var list []ir.Value
	for _, change := range result.Get("changes").Items() {
		if change.Get("action").Text() == action {
			list = append(list, change.Get("address"))
		}
	}
	slices.SortFunc(list, func(a, b ir.Value) int { return strings.Compare(a.Text(), b.Text()) })
	return ir.List(list...)
}

// shape hides what differs from run to run, as testdata/scenarios/record does.
func shape(v ir.Value) ir.Value {
	if v.Kind() != ir.StringKind {
		return v.MapChildren(shape)
	}
	text := regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`).ReplaceAllString(v.Text(), "<id>")
	text = regexp.MustCompile(`\b\d{1,3}(\.\d{1,3}){3}\b(/\d+$)?`).ReplaceAllStringFunc(text, func(address string) string {
		if strings.Contains(address, "/") {
			return address
		}
		return "<address>"
	})
	if regexp.MustCompile(`^[A-Za-z0-9]{24,}$`).MatchString(text) {
		text = fmt.Sprintf("<%d random characters>", len(text))
	}
	return ir.String(text)
}

// Same is [Same] for the project's test.
func (p *Project) Same(where string, got, want ir.Value) {
	p.t.Helper()
	Same(p.t, where, got, want)
}

// Same reports each place where two documents differ.
func Same(t *testing.T, where string, got, want ir.Value) {
	t.Helper()
	if got.Kind() == ir.MapKind && want.Kind() == ir.MapKind {
		for _, key := range ir.Map(slices.Concat(got.Entries(), want.Entries())...).Keys() {
			Same(t, where+" > "+key, got.Get(key), want.Get(key))
		}
	} else if !ir.Equal(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", where, got.PythonJSON(), want.PythonJSON())
	}
}
