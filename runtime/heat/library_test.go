package heat

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

const libraryStack = `
resources:
  web:
    type: OS::Heat::Server
    metadata: {word: one, spare: 1}
    properties: {image: i, flavor: f, flavor_update_policy: REPLACE, user_data: mine, software_config_transport: POLL_SERVER_CFN}
  site:
    type: OS::Heat::PuppetSoftwareConfig
    properties: {hosted_on: {get_resource: web}, config: join, remove_config: leave}
`

// heldFrom returns what Heat has once it has made a stack, with a library whose scripts are others.
func heldFrom(t *testing.T, text string) held {
	program := request(t, text).Program
	program.Data[library.Folder+"guest/cfn.pack"] = "older"
	graph, _ := eval.Instantiate(program, eval.Options{})
	bundle, _ := hot.Request(graph, hot.Options{})
	files := ir.Map()
	for name, text := range bundle.Files {
		files = files.With(name, ir.String(text))
	}
	var withIDs func(v ir.Value) ir.Value
	withIDs = func(v ir.Value) ir.Value {
		if v.Kind() == ir.ReferenceKind {
			return ir.String(v.Referent().Name() + "-id")
		}
		return v.MapChildren(withIDs)
	}
	h := held{template: hot.WithoutMetadata(bundle.Template).PythonJSON(), files: files.PythonJSON()}
	for n := range graph.Nodes() {
		r := made{address: n.Address, kind: n.Type, properties: withIDs(n.Given).PythonJSON()}
		if n.Provider != nil {
			r.kind = bundle.Names[n.Provider.File.Name()]
			r.template = bundle.Files[r.kind]
		}
		h.resources = append(h.resources, r)
	}
	return h
}

// override lets a test register paths that the stand-in has already.
func override(s *cloudtest.Server) {
	outer := s.ServeMux
	s.ServeMux = http.NewServeMux()
	s.Handle("/", outer)
}

func TestALibraryServerThatExists(t *testing.T) {
	const (
		spared   = `[{\"get_param\": \"OS::stack_name\"}, [\"web\"]]`
		leaves   = "PATCH /v1/stacks/site/site-id \"removal_software\""
		replaced = "replace site/deployment, replace site/removal, "
	)
	at := func(h *held, address ir.Address) int {
		return slices.IndexFunc(h.resources, func(r made) bool { return r.address == address })
	}
	for name, c := range map[string]struct {
		old, now, changes string
		sent              []string
		since             func(h *held)
	}{
		"keeps its scripts":    {sent: []string{plainly + spared, plainly}},
		"gets new metadata":    {old: "one", now: "two", changes: "update web/server", sent: []string{plainly + spared, plainly + `"hotc_metadata": {"word": "two"`}},
		"loses a key":          {old: ", spare: 1", changes: "update web/server", sent: []string{plainly + spared, plainly}},
		"leaves for user data": {old: "mine", now: "other", changes: replaced + "replace web/boot, replace web/server erases", sent: []string{leaves, plainly}},
		"leaves for a flavor":  {old: "flavor: f", now: "flavor: g", changes: replaced + "replace web/server erases", sent: []string{leaves, plainly}},
		"leaves at the second try": {old: "mine", now: "other", changes: replaced + "replace web/boot, replace web/server erases", sent: []string{leaves, plainly}, since: func(h *held) {
			i := at(h, "site/removal")
			failed := h.resources[i]
			h.resources[i].id, failed.status, h.status = unmade, "DELETE_FAILED", "UPDATE_FAILED"
			h.resources = slices.Insert(h.resources, i+1, failed)
		}},
		"leaves despite another's hook": {old: "mine", now: "other", changes: replaced + "replace web/boot, replace web/server erases", sent: []string{leaves, plainly}, since: func(h *held) {
			h.registry = `"resources": {"db*": {"hooks": "pre-update"}}`
		}},
		"has lost its events": {sent: []string{plainly + spared, plainly}, since: func(h *held) {
			h.resources[at(h, "web/boot")].properties = ""
		}},
		"was not reached by the first update": {changes: "delete web/boot", sent: []string{plainly + spared, plainly}, since: func(h *held) {
			i := at(h, "web/boot")
			next := h.resources[i]
			next.id, h.status = "next", "UPDATE_FAILED"
			h.resources = slices.Insert(h.resources, i+1, next)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			h := heldFrom(t, libraryStack)
			if c.since != nil {
				c.since(&h)
			}
			s, b := h.serve(t)
			override(s)
			s.Reply("GET /v1/stacks/web/web-id/resources/server/metadata", http.StatusOK,
				`{"metadata": {"word": "one", "spare": 1, "software_config_hooks": ["script"], "deployments": []}}`)
			sent, r := accept(s), request(t, strings.Replace(libraryStack, c.old, c.now, 1))
			s.HandleFunc("GET /v1/stacks/site/site-id", func(w http.ResponseWriter, r *http.Request) {
				r.URL.Path = "/v1/stacks/s/1" // it is updated when the root is
				s.ServeHTTP(w, r)
			})
			if preview, err := b.Preview(s.Context(), r); summary(preview) != c.changes || len(preview.Diagnostics) > 0 {
				t.Errorf("the preview is %q, want %q (%v: %v)", summary(preview), c.changes, err, preview.Diagnostics)
			}
			_, err := b.Apply(s.Context(), r)
			if err != nil || !slices.EqualFunc(sent(), c.sent, func(got, want string) bool {
				words := strings.SplitAfterN(want, " ", 3)
				return strings.HasPrefix(got, words[0]+words[1]) && strings.Contains(got, words[2]) && strings.Contains(got, spared) == strings.Contains(want, spared)
			}) {
				t.Errorf("the apply gave %v after %.60q, want %q", err, sent(), c.sent)
			}
		})
	}
}

func TestAConfigThatHeatWouldGarbleIsRefused(t *testing.T) {
	s, b := heldFrom(t, libraryStack).serve(t)
	text := strings.Replace(libraryStack, "mine", "{get_resource: c}", 1) + "  c: {type: OS::Heat::SoftwareConfig, properties: {config: é}}\n"
	if preview, err := b.Preview(s.Context(), request(t, text)); err == nil || !strings.Contains(finding(preview, ruleImpossible), "garble") {
		t.Errorf("%s, with %v (%v)", summary(preview), preview.Diagnostics, err)
	}
}

func TestMetadataThatAFailedRunStoredIsPublished(t *testing.T) {
	const (
		object = "/object-store/v1/AUTH_p1/box/document"
		stored = `{"word": "one", "spare": 1, "software_config_hooks": ["script"], "os-collect-config": {"request": {"metadata_url": "http://store.invalid/v1/AUTH_p1/box/document?temp_url_sig=0"}}}`
	)
	for _, c := range []struct {
		status int
		polled string
		writes int32
	}{{http.StatusOK, stored, 0}, {http.StatusOK, `{"word": "earlier"}`, 1}, {http.StatusForbidden, "{}", 0}} {
		s, b := heldFrom(t, libraryStack).serve(t)
		override(s)
		accept(s)
		s.Reply("GET /v1/stacks/web/web-id/resources/server/metadata", http.StatusOK, `{"metadata": `+stored+`}`)
		s.Reply("GET "+object, c.status, c.polled)
		var writes atomic.Int32
		s.HandleFunc("PUT "+object, func(w http.ResponseWriter, r *http.Request) {
			if cloudtest.Body(r).Get("word").Text() == "one" {
				writes.Add(1)
			}
			w.WriteHeader(http.StatusCreated)
		})
		if _, err := b.Apply(s.Context(), request(t, libraryStack)); err != nil || writes.Load() != c.writes {
			t.Errorf("the apply gave %v, and wrote %d times over %s", err, writes.Load(), c.polled)
		}
	}
}

func TestTheWaitForALeavingServerIsExplained(t *testing.T) {
	const said = "cloud-init[1]: the disk is full"
	s, b := heldFrom(t, libraryStack).serve(t)
	override(s)
	b.patience = 0
	sent, r := accept(s), request(t, strings.Replace(libraryStack, "mine", "other", 1))
	s.Reply("GET /v1/software_deployments/removal-id", http.StatusOK, `{"software_deployment": {"server_id": "server-id", "config_id": "job"}}`)
	s.Reply("GET /v1/software_configs/job", http.StatusOK, `{"software_config": {}}`)
	s.Reply("POST /compute/v2.1/servers/server-id/action", http.StatusOK, `{"output": "`+said+`"}`)
	var polls atomic.Int32
	s.HandleFunc("GET /v1/stacks/site/site-id", func(w http.ResponseWriter, _ *http.Request) {
		status := "CREATE_COMPLETE"
		if len(sent()) > 0 {
			if status = "UPDATE_IN_PROGRESS"; polls.Add(1) > 2 {
				status = "UPDATE_FAILED"
			}
		}
		cloudtest.Write(w, http.StatusOK, fmt.Sprintf(`{"stack": {"stack_status": %q, "stack_status_reason": "Timed out"}}`, status))
	})
	var details string
	r.Progress = func(e runtime.Event) { details += e.Details }
	if _, err := b.Apply(s.Context(), r); err == nil || !strings.Contains(err.Error(), "the disk is full") || !strings.Contains(details, "the disk is full") {
		t.Errorf("the apply said %q, and gave %v", details, err)
	}
}

func TestWhatOthersOnlyDependOnCanBeTakenOut(t *testing.T) {
	rows := []*row{{resource: &resource{address: "d"}}}
	for other, want := range map[string]string{
		`{}`:                         `{"o": {}}`,
		`{"depends_on": "d"}`:        `{"o": {"depends_on": "d"}, "d": {"type": "OS::Heat::None"}}`,
		`{"depends_on": ["e", "d"]}`: `{"o": {"depends_on": ["e", "d"]}, "d": {"type": "OS::Heat::None"}}`,
		`{"properties": {"a": {"get_attr": ["d", "deploy_stdout"]}}}`: "",
	} {
		template := cloudtest.JSON(t, holding(`"d": {"type": "OS::Heat::SoftwareDeployment"}, "o": `+other))
		got, ok := without(template, rows), canLeave(rows, readersIn(template))
		if ok != (want != "") || ok && got.Get("resources").PythonJSON() != want {
			t.Errorf("beside %s it gives %v and %s", other, ok, got.PythonJSON())
		}
	}
}

func TestAPossibleReplacementLeavesFirstOnRequest(t *testing.T) {
	s, b := heldFrom(t, libraryStack).serve(t)
	r := request(t, strings.Replace(libraryStack, "mine", "{get_attr: [news, output]}", 1)+"  news: {type: OS::Heat::TestResource}\n")
	if preview, err := b.Preview(s.Context(), r); err == nil || !strings.Contains(finding(preview, "data-loss"), `if it turns out that "web/server" is replaced`) {
		t.Errorf("the preview says %v", preview.Diagnostics)
	}
	r.AllowDataLoss = []ir.Address{"web"}
	if preview, err := b.Preview(s.Context(), r); err != nil || slices.ContainsFunc(preview.Changes, func(c runtime.Change) bool { return c.DeleteAction }) {
		t.Errorf("with the loss allowed it gives %v and %+v", err, preview.Changes)
	}
	r.AllowDataLoss = nil
	r.Replace = []ir.Address{"web/server"}
	if preview, err := b.Preview(s.Context(), r); err != nil || len(preview.Diagnostics) > 0 {
		t.Errorf("with --replace it gives %v and %v", err, preview.Diagnostics)
	}
}

func TestNewMetadataReachesAnOldGroupThatRolls(t *testing.T) {
	const text = `
resources:
  g:
    type: OS::Heat::ResourceGroup
    update_policy: {rolling_update: {max_batch_size: 1}}
    properties:
      resource_def: {type: OS::Heat::Server, metadata: {word: %s}, properties: {image: i, flavor: f, software_config_transport: POLL_SERVER_CFN}}`
	for word, changes := range map[string]string{"one": "", "two": "update g/0/server"} {
		h := heldFrom(t, fmt.Sprintf(text, "one"))
		h.resources[0].template = "{}"
		s, b := h.serve(t)
		override(s)
		s.Reply("GET /v1/stacks/0/0-id/resources/server/metadata", http.StatusOK, `{"metadata": {"word": "one", "software_config_hooks": ["script"]}}`)
		sent := accept(s)
		r := request(t, fmt.Sprintf(text, word))
		if preview, err := b.Preview(s.Context(), r); summary(preview) != changes || len(preview.Diagnostics) > 0 {
			t.Errorf("for %s the preview is %q (%v: %v)", word, summary(preview), err, preview.Diagnostics)
		}
		if _, err := b.Apply(s.Context(), r); err != nil || strings.Contains(sent()[0], `"hotc_metadata": {"word"`) != (changes != "") {
			t.Errorf("for %s the apply gave %v after %.500q", word, err, sent())
		}
	}
}

func TestUserDataThatHeatWouldGarbleIsRefused(t *testing.T) {
	text := strings.Replace(libraryStack, "mine", "grüß", 1)
	for old, want := range map[string]bool{libraryStack: true, text: false} {
		s, b := heldFrom(t, old).serve(t)
		if preview, _ := b.Preview(s.Context(), request(t, text)); strings.Contains(finding(preview, ruleImpossible), "garble") != want {
			t.Errorf("refused: %t, and the preview says %v", want, preview.Diagnostics)
		}
	}
}
