package heat

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// canned returns a backend whose Heat has the stack s, with resources that were
// made with these properties. Without properties, a resource's events are gone.
func canned(t *testing.T, resources ...[3]string) (*cloudtest.Server, *backend) {
	s := cloudtest.New(t)
	s.Start()
	settings := s.Settings()
	settings["orchestration_endpoint_override"] = s.URL + "/v1"
	c, err := cloud.Open(s.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	const links = `"links": [{"rel": "stack", "href": "http://proxy.invalid/v1/stacks/s/1"}]`
	var listed, events []string
	for _, r := range resources {
		name, kind, properties := r[0], r[1], r[2]
		fields := fmt.Sprintf(`{"id": %[1]q, "resource_name": %[1]q, "resource_type": %q, "physical_resource_id": "%[1]s-id", "resource_status": "CREATE_COMPLETE", %[3]s}`, name, kind, links)
		if listed = append(listed, fields); properties != "" {
			events = append(events, fields)
			s.Reply("GET /v1/stacks/s/1/resources/"+name+"/events/"+name, http.StatusOK, `{"event": {"resource_properties": `+properties+`}}`)
		}
	}
	for path, body := range map[string]string{
		"":               `{"stacks": [{"id": "1", "stack_name": "s", "stack_status": "CREATE_COMPLETE"}]}`,
		"/s/1/resources": `{"resources": [` + strings.Join(listed, ",") + `]}`, "/s/1/events": `{"events": [` + strings.Join(events, ",") + `]}`,
		"/s/1/template": `{}`, "/s/1/files": `{}`,
		"/s/1/environment": `{"parameter_defaults": {"hotc_note": {"software_config_transport": "POLL_TEMP_URL", "user_data_format": "RAW"}}}`,
	} {
		s.Reply("GET /v1/stacks"+path, http.StatusOK, body)
	}
	return s, newBackend(c)
}

func request(t *testing.T, body string) runtime.ApplyRequest {
	path := filepath.Join(t.TempDir(), "main.yaml")
	if err := os.WriteFile(path, []byte("heat_template_version: 2021-04-16\n"+body), 0o600); err != nil {
		t.Fatal(err)
	}
	program, faults := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: path})
	if ir.HasErrors(faults) {
		t.Fatal(faults)
	}
	return runtime.ApplyRequest{Stack: "s", Program: program}
}

func TestPreview(t *testing.T) {
	const server, pins = "OS::Nova::Server", `"software_config_transport": "POLL_TEMP_URL", "user_data_format": "RAW"`
	s, b := canned(t,
		[3]string{"net", "OS::Neutron::Net", `{"name": "old"}`},
		[3]string{"port", "OS::Neutron::Port", `{"network": "net-id"}`},
		[3]string{"pinned", server, `{"flavor": "f", "image": "i", ` + pins + `}`},
		[3]string{"rebooted", server, `{"flavor": "f", "image": "i", "user_data": "a", ` + pins + `}`},
		[3]string{"user", "OS::Heat::TestResource", `{"value": "rebooted-id"}`},
		[3]string{"respelled", "OS::Heat::RandomString", `{"length": "8"}`},
		[3]string{"retyped", "OS::Heat::RandomString", `{}`},
		[3]string{"purged", "OS::Heat::RandomString", ""},
		[3]string{"spare", "OS::Heat::RandomString", `{}`})
	result, err := b.Preview(s.Context(), request(t, `
resources:
  net: {type: OS::Neutron::Net, properties: {name: new}}
  port: {type: OS::Neutron::Port, properties: {network: {get_resource: net}}}
  pinned: {type: OS::Nova::Server, properties: {flavor: f, image: i}}
  rebooted: {type: OS::Nova::Server, properties: {flavor: f, image: i, user_data: b}}
  user: {type: OS::Heat::TestResource, properties: {value: {get_resource: rebooted}}}
  respelled: {type: OS::Heat::RandomString, properties: {length: 8}}
  retyped: {type: OS::Heat::TestResource}
  purged: {type: OS::Heat::RandomString}
  added: {type: OS::Heat::RandomString}
`))
	var got strings.Builder
	for _, c := range result.Changes {
		fmt.Fprintln(&got, c.Address, c.Action, c.Because, c.Possible)
	}
	const want = `added create [] false
net update [name] false
pinned keep [] false
port keep [] false
purged replace [(no record)] true
rebooted replace [user_data] false
respelled update [length] false
retyped replace [(type)] false
spare delete [] false
user update [value] false
`
	if err != nil || got.String() != want {
		t.Errorf("the preview is\n%s(%v)", &got, err)
	}
}

func TestAPreviewMarksDeleteActions(t *testing.T) {
	const deployment = "OS::Heat::SoftwareDeployment"
	s, b := canned(t, [3]string{"leaves", deployment, `{"actions": ["DELETE"]}`}, [3]string{"stays", deployment, `{"actions": ["CREATE"]}`})
	result, err := b.Preview(s.Context(), request(t, ""))
	if err != nil || len(result.Changes) != 2 || !result.Changes[0].DeleteAction || result.Changes[1].DeleteAction {
		t.Errorf("the preview is %+v (%v)", result.Changes, err)
	}
}

func TestARefusalIsAtItsLineAndWithoutSecrets(t *testing.T) {
	s, b := canned(t)
	s.Reply("PUT /v1/stacks/s/1", http.StatusBadRequest, `{"error": {"message": "Property error: : resources.a.properties.value: : no good: hunter22"}}`)
	result, err := b.Apply(s.Context(), request(t, `
parameters: {word: {type: string, hidden: true, default: hunter22}}
resources: {a: {type: OS::Heat::TestResource, properties: {value: {get_param: word}}}}
`))
	if !errors.Is(err, runtime.ErrFailed) || result.Diagnostics[0].Span.Text() != "{get_param: word}" || strings.Contains(result.Diagnostics[0].Message, "hunter22") {
		t.Errorf("apply gave %v and %v", err, result.Diagnostics)
	}
}

func TestAnApplicationCredentialIsNamedWhenHeatFailsToMakeAStack(t *testing.T) {
	for _, delegated := range []bool{false, true} {
		s, b := canned(t)
		b.cloud.Delegated, s.ServeMux = delegated, http.NewServeMux()
		s.Reply("GET /v1/stacks", http.StatusOK, `{"stacks": []}`)
		s.Reply("POST /v1/stacks", http.StatusInternalServerError, `{}`)
		_, err := b.Apply(s.Context(), request(t, ""))
		if !cloud.HasStatus(err, http.StatusInternalServerError) || strings.Contains(err.Error(), "application credential") != delegated {
			t.Errorf("delegated %t: %v", delegated, err)
		}
	}
}

func TestAnUpdateThatBeginsLateIsFollowed(t *testing.T) {
	s, b := canned(t)
	statuses := []string{"CREATE_COMPLETE", "UPDATE_IN_PROGRESS", "UPDATE_FAILED"}
	s.Reply("PUT /v1/stacks/s/1", http.StatusAccepted, "")
	s.HandleFunc("GET /v1/stacks/s/1", func(w http.ResponseWriter, _ *http.Request) {
		cloudtest.Write(w, http.StatusOK, `{"stack": {"stack_status": "`+statuses[0]+`"}}`)
		statuses = statuses[min(1, len(statuses)-1):]
	})
	result, err := b.Apply(s.Context(), request(t, ""))
	if !errors.Is(err, runtime.ErrFailed) || !strings.Contains(s.Seen().Requests[0], "show_hidden=true") {
		t.Errorf("apply gave %v and %v after %q", err, result.Diagnostics, s.Seen().Requests)
	}
}

func TestNothingIsSentPastALimitOrWithAURL(t *testing.T) {
	const group = "resources: {a: {type: OS::Heat::ResourceGroup, properties: {count: 3, resource_def: {type: OS::Heat::None}}}}"
	for name, c := range map[string]struct {
		limits catalog.Limits
		body   string
	}{
		"size":      {catalog.Limits{TemplateSize: new(50)}, group},
		"depth":     {catalog.Limits{NestedDepth: new(1)}, strings.Replace(group, "OS::Heat::None", "OS::Heat::ResourceGroup, properties: {resource_def: {type: OS::Heat::None}}", 1)},
		"resources": {catalog.Limits{Resources: new(2)}, group},
		"URL":       {body: "resources: {a: {type: AWS::CloudFormation::Stack, properties: {TemplateURL: 'http://127.0.0.1/a'}}}"},
	} {
		s, b := canned(t)
		r := request(t, c.body)
		r.Target = &catalog.Target{Limits: c.limits}
		if _, err := b.Apply(s.Context(), r); !errors.Is(err, runtime.ErrFailed) || strings.Contains(strings.Join(s.Seen().Requests, " "), "PUT") {
			t.Errorf("%s: apply gave %v after %q", name, err, s.Seen().Requests)
		}
	}
}
