//go:build lab

package openstack_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// A softwareStack is a stack in a project of its own, whose servers run software.
type softwareStack struct {
	*labtest.Project
	t           *testing.T
	flags, args []string
}

func newSoftwareStack(t *testing.T, template string, parameters ...string) softwareStack {
	t.Helper()
	t.Parallel()
	p := labtest.NewProject(t)
	s := softwareStack{p, t, p.Stack("s"), []string{"apply", template, "--yes", "--timeout", "8", "--format", "json", "--plain-state", "--show-secrets"}}
	s.args = s.applying(parameters...)
	s.args = append(s.args, s.flags...)
	return s
}

func example(name string) string { return "../../examples/" + name + "/main.yaml" }

func (s softwareStack) applying(parameters ...string) []string {
	args := slices.Clone(s.args)
	for _, parameter := range parameters {
		args = append(args, "-P", parameter)
	}
	return args
}

// apply returns the outputs.
func (s softwareStack) apply(parameters ...string) ir.Value {
	s.t.Helper()
	return cloudtest.JSON(s.t, s.Hotc(".", s.applying(parameters...)...)).Get("outputs")
}

func (s softwareStack) destroy() {
	s.t.Helper()
	s.Hotc(".", append([]string{"destroy", "--yes", "--timeout", "8"}, s.flags...)...)
}

// destroyAll also checks that nothing is left, in Swift or elsewhere.
func (s softwareStack) destroyAll() {
	s.t.Helper()
	s.destroy()
	s.Same("after destroy", s.Snapshot(), ir.Map())
}

// server returns a server as Nova shows it, or null.
func (s softwareStack) server(id string) ir.Value {
	server, err := s.Cloud.Service(cloud.Compute).Show(s.t.Context(), cloud.Path("servers", id), "server")
	if err != nil {
		s.t.Error(err)
	}
	if server.Get("status").Text() == "DELETED" { // Nova shows it so for a moment
		return ir.Null()
	}
	return server
}

func TestDatabaseExample(t *testing.T) {
	s := newSoftwareStack(t, example("database"), "image=lab-guest", "flavor=m1.tiny")
	if got := s.apply().Get("application").Text(); !regexp.MustCompile(`^2 workers on postgresql://10\.0\.\d+\.\d+/shop$`).MatchString(got) {
		t.Errorf("the application says %q", got)
	}
	s.destroyAll()
}

func TestImagePipelineExample(t *testing.T) {
	s := newSoftwareStack(t, example("image-pipeline"), "builder_image=lab-guest", "flavor=m1.tiny")
	www := "image_server=" + labtest.Serve(t, labtest.Scenario("image-build", "www"))
	var images []string
	for _, version := range []string{"1", "2"} {
		outputs := s.apply(www, "version="+version)
		images = append(images, outputs.Get("image").Text())
		s.Same("the signal", outputs.Get("built"), ir.String(`{"version": "`+version+`"}`))
		s.Same("the builder", s.server(outputs.Get("builder").Text()), ir.Null())
		if !strings.HasPrefix(outputs.Get("builder_address").Text(), "10.0.") {
			t.Errorf("the builder's address is lost: %s", outputs)
		}
		s.Same("a second run", s.apply(www, "version="+version), outputs)
	}
	s.destroy()
	glance := s.Cloud.Service(cloud.Image)
	for i, id := range images {
		image, err := glance.Get(t.Context(), cloud.Path("images", id))
		s.Same(fmt.Sprint("the retained image, after ", err), image.Get("name"), ir.String(fmt.Sprint("app-", i+1)))
		if err := glance.Delete(t.Context(), cloud.Path("images", id)); err != nil {
			t.Error(err)
		}
	}
	s.Same("after destroy", s.Snapshot(), ir.Map())
}

func TestEvacuationExample(t *testing.T) {
	s := newSoftwareStack(t, example("evacuation"), "image=lab-guest", "flavor=m1.tiny")
	var (
		mu      sync.Mutex
		reports []string
	)
	cluster := "cluster=" + labtest.Handle(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		state, id, _ := strings.Cut(r.URL.Path[1:], "/")
		// The lab's guests need no network, but a real one must still have its own.
		if s.server(id).Get("addresses").Len() == 0 {
			t.Errorf("server %s was cut off before it reported %q", id, state)
		}
		mu.Lock()
		defer mu.Unlock()
		reports = append(reports, state+" "+id)
	}))
	old := s.apply(cluster).Get("node").Text()
	s.Same("the evacuation", s.apply(cluster, "state=evacuated").Get("state"), ir.String("evacuated"))
	next := s.apply(cluster, "generation=2", "state=serving").Get("node").Text()
	s.Same("the old node", s.server(old), ir.Null())
	s.destroyAll()
	mu.Lock()
	defer mu.Unlock()
	if want := []string{"serving " + old, "evacuated " + old, "serving " + next, "left " + old, "left " + next}; !slices.Equal(reports, want) {
		t.Errorf("the nodes reported %q, want %q", reports, want)
	}
}

func TestStructuredDeploymentsAndGroups(t *testing.T) {
	s := newSoftwareStack(t, "testdata/structured.yaml")
	s.Same("after the create", s.apply().Get("said"),
		cloudtest.JSON(t, `["structured-one", {"0": "one", "1": "one"}, {"0": "structured-one", "1": "structured-one"}]`))
	s.Same("after the update", s.apply("word=two", "count=1").Get("said"), cloudtest.JSON(t, `["structured-two", {"0": "two"}, {"0": "structured-two"}]`))
	s.destroyAll()
}

func TestEveryKindOfHandle(t *testing.T) {
	s := newSoftwareStack(t, "testdata/signals.yaml")
	outputs := s.apply()
	want := ir.Map(ir.Entry{Key: "12"})
	for i := range int64(11) {
		want = want.With(fmt.Sprint("n", i+1), ir.Int(i+1))
	}
	if got := cloudtest.JSON(t, outputs.Get("heat").Text()); !ir.Equal(got, want) {
		t.Errorf("the simultaneous signals are %s", got)
	}
	s.Same("SwiftSignal", outputs.Get("swift"), ir.String(`{"1": "first", "2": "second", "3": "third"}`))
	s.Same("cfn-signal", outputs.Get("aws"), ir.String(`{"one": "1", "two": "2"}`))
	s.destroyAll()
}

func TestAKilledRunNeitherRepeatsNorLosesADeployment(t *testing.T) {
	s := newSoftwareStack(t, "testdata/resume.yaml", "token=hunter22")
	asked, codes := make(chan bool, 3), make(chan int, 3)
	test := "test=" + labtest.Handle(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked <- true
		fmt.Fprint(w, <-codes)
	}))
	defer close(codes)
	first := s.Command(".", s.applying(test)...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- first.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("the run ended before the script began: %v", err)
	case <-asked:
	}
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; err == nil {
		t.Fatal("the run ended before it was killed")
	}
	codes <- 7
	codes <- 0
	s.Hotc(".", append([]string{"unlock"}, s.flags...)...)

	// The next run hears how that script ended, and only the one after runs it again.
	report, err := s.Command(".", s.applying(test)...).CombinedOutput()
	for _, want := range []string{"exited with code 7", "resume.yaml:24:3", "no luck with " + ir.Mask} {
		if err == nil || !strings.Contains(string(report), want) {
			t.Errorf("no %q after %v in:\n%s", want, err, report)
		}
	}
	if regexp.MustCompile(`hunter22|temp_url_sig=\w`).Match(report) {
		t.Errorf("there is a secret in:\n%s", report)
	}
	s.Same("the runs", s.apply(test).Get("runs"), ir.String("xx"))
	s.destroyAll()
}
