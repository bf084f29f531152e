package openstack

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A project runs stacks on a stand-in. A test gives their resources as lines of YAML.
type project struct {
	*standIn

	options Options
	request runtime.ApplyRequest // but for its program
	layout  string               // the root template's resources; if empty, it has the test's own
	said    string               // the diagnostics and the error of the last run
}

func newProject(t *testing.T) *project {
	return &project{standIn: newStandIn(t), request: runtime.ApplyRequest{Stack: "s", PlainState: true}}
}

// inEachLayout runs a test with its resources in the root template, in a nested one and in a group's member.
func inEachLayout(t *testing.T, test func(*project)) {
	t.Helper()
	for name, layout := range map[string]string{
		"root":   "",
		"nested": "inner: {type: inner.yaml}",
		"group":  "inner: {type: OS::Heat::ResourceGroup, properties: {count: 1, resource_def: {type: inner.yaml}}}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.layout = layout
			test(p)
		})
	}
}

// backend logs in anew, as each run of the command does.
func (p *project) backend() runtime.Backend { return newBackend(p.Open(), p.options) }

func (p *project) compile(resources []string) runtime.ApplyRequest {
	p.t.Helper()
	const head = "heat_template_version: 2021-04-16\nresources:\n  "
	dir, own := p.t.TempDir(), strings.Join(append([]string{"nothing: {type: OS::Heat::None}"}, resources...), "\n  ")
	for name, text := range map[string]string{"main.yaml": cmp.Or(p.layout, own), "inner.yaml": own} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(head+text+"\n"), 0o600); err != nil {
			p.t.Fatal(err)
		}
	}
	program, faults := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: filepath.Join(dir, "main.yaml")})
	if ir.HasErrors(faults) {
		p.t.Fatal(faults)
	}
	request := p.request
	request.Program = program
	return request
}

// heard notes what a run said, and returns its changes as in "update db, delete old".
func (p *project) heard(result runtime.Result, err error) string {
	p.said = fmt.Sprintln(err)
	for _, d := range result.Diagnostics {
		p.said += fmt.Sprintf("%s[%s]: %s; %s\n", d.Severity, d.Rule, d.Message, d.Help)
	}
	var changes []string
	for _, c := range result.Changes {
		if c.Action != runtime.Keep && c.Address.Name() != "nothing" {
			changes = append(changes, fmt.Sprint(c.Action, " ", c.Address.Name()))
		}
	}
	return strings.Join(changes, ", ")
}

func (p *project) preview(resources ...string) string {
	p.t.Helper()
	return p.heard(p.backend().Preview(p.Context(), p.compile(resources)))
}

// apply must succeed, do what its preview said, and leave nothing to do. It returns the changes.
func (p *project) apply(resources ...string) string {
	p.t.Helper()
	foreseen := p.preview(resources...)
	result, err := p.backend().Apply(p.Context(), p.compile(resources))
	left := p.preview(resources...)
	changes := p.heard(result, err)
	if err != nil || left != "" || slices.ContainsFunc(strings.Split(changes, ", "), func(c string) bool { return !strings.Contains(foreseen, c) }) {
		p.t.Fatalf("the preview said %q, and the apply did %q and left %q: %s", foreseen, changes, left, p.said)
	}
	return changes
}

// fails is an apply that must end with an error that has the text.
func (p *project) fails(text string, resources ...string) {
	p.t.Helper()
	result, err := p.backend().Apply(p.Context(), p.compile(resources))
	if p.heard(result, err); err == nil || !strings.Contains(p.said, text) {
		p.t.Fatalf("want a failure with %q, got: %s", text, p.said)
	}
}

// refuses is fails for an apply that must change nothing, in the cloud or in a state.
func (p *project) refuses(text string, resources ...string) {
	p.t.Helper()
	before := p.dump()
	p.fails(text, resources...)
	p.expect("the cloud after a refusal", p.dump(), before)
}

func (p *project) dump() string {
	var all strings.Builder
	for _, kind := range []string{"network", "port", "floatingip", "server", "keypair", "volume", "image"} {
		for _, o := range p.objects[kind] {
			all.WriteString(o.value().PythonJSON())
		}
	}
	if b := p.containers["hotc-state"]; b != nil {
		for _, stack := range []string{"s", "staging"} {
			all.Write(b.objects[stack+"/state.json"])
		}
	}
	return all.String()
}

func (p *project) destroy() {
	p.t.Helper()
	result, err := p.backend().Destroy(p.Context(), runtime.DestroyRequest{Stack: p.request.Stack})
	if p.heard(result, err); err != nil {
		p.t.Fatal("destroy: ", p.said)
	}
}

// checked returns what status --check says of a resource.
func (p *project) checked(name string) runtime.Resource {
	p.t.Helper()
	result, err := p.backend().Status(p.Context(), runtime.StatusRequest{Stack: p.request.Stack, Check: true})
	if err != nil {
		p.t.Fatal(err)
	}
	all := result.Stacks[0].Resources
	return all[slices.IndexFunc(all, func(r runtime.Resource) bool { return r.Address.Name() == name })]
}

func (p *project) expect(what, got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (p *project) expectSaid(text string) {
	p.t.Helper()
	if !strings.Contains(p.said, text) {
		p.t.Errorf("no %q in: %s", text, p.said)
	}
}

func (p *project) expectCount(kind string, want int) {
	p.t.Helper()
	if got := p.objects[kind]; len(got) != want {
		p.t.Errorf("want %d of the kind %s, got %v", want, kind, got)
	}
}

// only returns the one object of a kind that passes the filter.
func (p *project) only(kind string, filter ...string) object {
	p.t.Helper()
	found := p.all(kind, filter...)
	if len(found) != 1 {
		p.t.Fatalf("want one of the kind %s with %q, got %v", kind, filter, found)
	}
	return found[0]
}

// line returns a resource as a template has it. Its properties may repeat a key of the
// defaults, and "@name" stands for a get_resource.
func line(name, typeName string, defaults map[string]string, properties ...string) string {
	words := slices.Clone(properties)
	for key, value := range defaults {
		if !slices.ContainsFunc(properties, func(p string) bool { return strings.HasPrefix(p, key+":") }) {
			words = append(words, key+": "+value)
		}
	}
	text := reference.ReplaceAllString(strings.Join(words, ", "), "{get_resource: $1}")
	return fmt.Sprintf("%s: {type: OS::%s, properties: {%s}}", name, typeName, text)
}

var reference = regexp.MustCompile(`@(\w+)`)

func some(name, typeName string, properties ...string) string {
	return line(name, typeName, nil, properties...)
}

func server(properties ...string) string {
	defaults := map[string]string{"flavor": "m1.tiny", "image": "cirros", "user_data_format": "RAW", "networks": "[{network: private}]"}
	return line("db", "Nova::Server", defaults, properties...)
}

func volume(properties ...string) string {
	return line("data", "Cinder::Volume", map[string]string{"size": "1"}, properties...)
}

func image(properties ...string) string {
	defaults := map[string]string{"name": "app", "location": "'http://127.0.0.1/app'", "disk_format": "raw", "container_format": "bare"}
	return line("app", "Glance::WebImage", defaults, properties...)
}

// with adds a key beside a resource's type.
func with(resource, key string) string {
	return strings.Replace(resource, "{type:", "{"+key+", type:", 1)
}

const retain = "deletion_policy: Retain"
