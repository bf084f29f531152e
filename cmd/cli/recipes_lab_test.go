//go:build lab

package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/applicationcredentials"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"go.yaml.in/yaml/v3"
)

// These tests run the commands of examples/ci on the lab. Each plays its CI system:
// a job starts in an empty folder, with only the files and variables that its recipe asks for.

const recipes = "../../examples/ci"

type variables = map[string]string

// A site is a team's repository, its secrets and its servers.
type site struct {
	*testing.T

	stack, repository string
	secrets           variables
	api               *http.ServeMux // has hotc's binary, and what a test adds
	url, checksum     string
	comment           atomic.Value // the last on the request
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{T: t, stack: "ci-" + strings.ToLower(rand.Text()[:10]), repository: t.TempDir(), api: http.NewServeMux()}
	s.check(os.CopyFS(s.repository, os.DirFS(recipes+"/stack")))
	s.edit("hotc.yaml", "shop", s.stack)
	s.edit("shop.hotc-test.yaml", "stack: shop", "stack: "+s.stack)

	binary := must(exec.LookPath("hotc")) // from TestMain
	s.checksum = fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(binary))))
	s.api.HandleFunc("GET /hotc", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, binary) })
	server := httptest.NewServer(s.api)
	t.Cleanup(server.Close)
	s.url = server.URL

	s.secrets = variables{"HOTC_STATE_KEY": rand.Text(), "DB_PASSWORD": rand.Text() + ` $(id) '"`}
	s.addCredential()
	t.Cleanup(func() { s.hotc("destroy", "--yes") })
	return s
}

func (s *site) addCredential() {
	address := os.Getenv("OS_AUTH_URL")
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		s.Fatal(`start the lab and run: eval "$(testdata/lab/lab env)"`)
	}
	ctx := context.WithoutCancel(s.Context())
	login := must(openstack.AuthenticatedClient(ctx, gophercloud.AuthOptions{
		IdentityEndpoint: address, DomainName: os.Getenv("OS_USER_DOMAIN_NAME"),
		Username: os.Getenv("OS_USERNAME"), Password: os.Getenv("OS_PASSWORD"), TenantName: os.Getenv("OS_PROJECT_NAME"),
	}))
	keystone := must(openstack.NewIdentityV3(login, gophercloud.EndpointOpts{}))
	user := must(tokens.Get(ctx, keystone, login.Token()).ExtractUser()).ID
	made := must(applicationcredentials.Create(ctx, keystone, user, applicationcredentials.CreateOpts{Name: s.stack}).Extract())
	s.Cleanup(func() { s.check(applicationcredentials.Delete(ctx, keystone, user, made.ID).ExtractErr()) })
	maps.Copy(s.secrets, variables{"OS_AUTH_URL": address, "OS_APPLICATION_CREDENTIAL_ID": made.ID, "OS_APPLICATION_CREDENTIAL_SECRET": made.Secret})
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) expect(text, want string) {
	s.Helper()
	if !strings.Contains(text, want) {
		s.Fatalf("want %q in:\n%s", want, text)
	}
}

func (s *site) edit(name, from, to string) {
	name = filepath.Join(s.repository, name)
	s.check(os.WriteFile(name, bytes.Replace(must(os.ReadFile(name)), []byte(from), []byte(to), 1), 0o666))
}

func (s *site) read(recipe string, into any) {
	s.check(yaml.Unmarshal(must(os.ReadFile(filepath.Join(recipes, recipe))), into))
}

// answer makes the API give a body for exactly this request, with this header.
func (s *site) answer(uri, header, value string, body func() []byte) {
	path, _, _ := strings.Cut(uri, "?")
	s.api.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != uri || r.Header.Get(header) != value {
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		_, _ = w.Write(body())
	})
}

// takeComments makes the API take comments at a path, with this header.
func (s *site) takeComments(path, header, value string) {
	s.api.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var comment struct{ Body string }
		if r.Header.Get(header) != value || r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&comment) != nil {
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		s.refuseSecrets([]byte(comment.Body))
		s.comment.Store(comment.Body)
	})
}

// expectShown expects a text to be the preview of the new stack.
func (s *site) expectShown(text any) {
	s.Helper()
	for _, want := range []string{"**3 to create**", "+   cidr: \"10.30.0.0/24\"", "+   config: ******"} {
		s.expect(fmt.Sprint(text), want)
	}
}

// showsFailedPreview runs a job with a key that is too short.
func (s *site) showsFailedPreview(secrets variables, name string, job func() error) {
	key := secrets[name]
	secrets[name] = "short"
	s.expect(fmt.Sprint(job()), "error[state-key]")
	s.expect(fmt.Sprint(s.comment.Load()), "error[state-key]")
	secrets[name] = key
}

// refusesMoreThanShown runs the job that applies, once the stack is no longer as its preview found it.
func (s *site) refusesMoreThanShown(job func() error) {
	other := filepath.Join(s.TempDir(), "other.yaml")
	s.check(os.WriteFile(other, []byte("heat_template_version: 2021-04-16\nresources: {other: {type: OS::Heat::None}}\n"), 0o666))
	s.hotc("apply", "--yes", other)
	s.expect(fmt.Sprint(job()), "error[not-reviewed]")
	s.hotc("destroy", "--yes")
}

func fixed(body string) func() []byte { return func() []byte { return []byte(body) } }

// command runs with no variables but these, and fails the test if it shows a secret.
func (s *site) command(dir string, env variables, args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + s.TempDir(), "TMPDIR=" + s.TempDir()}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.CombinedOutput()
	s.refuseSecrets(output)
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", args, err, output)
	}
	return nil
}

func (s *site) refuseSecrets(text []byte) {
	for _, name := range []string{"DB_PASSWORD", "HOTC_STATE_KEY", "OS_APPLICATION_CREDENTIAL_SECRET"} {
		if secret := s.secrets[name]; len(secret) >= 20 && bytes.Contains(text, []byte(secret[:20])) {
			s.Errorf("%s is in:\n%s", name, text)
		}
	}
}

func (s *site) hotc(args ...string) []byte {
	cmd := exec.Command("hotc", append(args, "--stack", s.stack, "--backend", "openstack")...)
	cmd.Env = append(os.Environ(), "HOTC_STATE_KEY="+s.secrets["HOTC_STATE_KEY"])
	cmd.Stderr = s.Output()
	output, err := cmd.Output()
	s.check(err)
	return output
}

// refusesStalePlan runs a job on files that have changed since the preview.
func (s *site) refusesStalePlan(job func() error) {
	s.edit("hotc.yaml", "10.30.", "10.31.")
	s.expect(fmt.Sprint(job()), "plan.json merged.json differ")
	s.edit("hotc.yaml", "10.31.", "10.30.")
}

func (s *site) expectApplied() {
	var got struct{ Outputs variables }
	s.check(json.Unmarshal(s.hotc("output", "--format", "json"), &got))
	if want := (variables{"cidr": "10.30.0.0/24", "settings": "password=" + s.secrets["DB_PASSWORD"]}); !maps.Equal(got.Outputs, want) {
		s.Errorf("got the outputs %q, want %q", got.Outputs, want)
	}
}
