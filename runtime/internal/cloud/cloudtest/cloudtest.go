// Package cloudtest is a cloud on loopback for unit tests: a Keystone, and
// services that answer as each test says.
package cloudtest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
)

// A Server is the cloud. Each service is below a path of its own, such as
// /network/v2.0, and any token but the latest is refused.
type Server struct {
	*httptest.Server
	*http.ServeMux

	// User and Roles are those of the logins from now on.
	User  string
	Roles []string
	// Listed has the path of each service in the catalog, which starts with its type.
	// All are in the region east, and all but Nova in west too.
	Listed []string
	// NovaInWest gives the cloud a second Nova.
	NovaInWest bool

	t        *testing.T
	mutex    sync.Mutex
	tokens   int
	logins   []ir.Value
	requests []string
	pauses   []time.Duration
}

// New returns a server that has yet to be started.
func New(t *testing.T) *Server {
	s := &Server{ServeMux: http.NewServeMux(), t: t, User: "u1", Roles: []string{"reader", "member"}}
	s.Listed = []string{"compute/v2.1", "network", "image", "volumev3/v3/p1", "object-store/v1/AUTH_p1"}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	t.Cleanup(s.Close)
	s.Reply("GET /compute/v2.1/{$}", http.StatusOK, `{"version": {"version": "2.96"}}`)
	s.Reply("GET /volumev3/v3/{$}", http.StatusOK, `{"versions": [{"version": "3.60"}]}`)
	return s
}

// Start returns a running server and a login to it.
func Start(t *testing.T) (*Server, *cloud.Cloud) {
	t.Helper()
	s := New(t)
	return s, s.Open()
}

// Open logs in, after starting the server if need be.
func (s *Server) Open() *cloud.Cloud {
	s.t.Helper()
	if s.URL == "" {
		s.Start()
	}
	c, err := cloud.Open(s.Context(), s.Settings())
	if err != nil {
		s.t.Fatal(err)
	}
	return c
}

// Settings returns what logs in to the server.
func (s *Server) Settings() map[string]string {
	return map[string]string{"auth_url": s.URL, "username": "ann", "password": "open-sesame", "project_name": "shop"}
}

// Context returns a context whose pauses are noted and take no time.
func (s *Server) Context() context.Context {
	return cloud.WithPace(s.t.Context(), func(d time.Duration) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.pauses = append(s.pauses, d)
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case r.URL.Path == "/v3/auth/tokens":
		s.login(w, r)
	case r.Header.Get("X-Auth-Token") != fmt.Sprint("token-", s.tokens):
		Write(w, http.StatusUnauthorized, `{"error": {"message": "The token has expired."}}`)
	default:
		if !strings.HasSuffix(r.URL.Path, "/") {
			s.requests = append(s.requests, r.Method+" "+r.URL.RequestURI())
		}
		w.Header().Set("X-Openstack-Request-Id", "req-0")
		s.ServeHTTP(w, r)
	}
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	s.tokens++
	s.logins = append(s.logins, Body(r).Get("auth"))
	var catalog, roles []string
	for _, service := range s.Listed {
		kind, _, _ := strings.Cut(service, "/")
		endpoint := func(face, region, prefix string) string {
			return fmt.Sprintf(`{"interface": %q, "region_id": %q, "url": %q}`, face, region, s.URL+prefix+service)
		}
		endpoints := endpoint("internal", "east", "/inside/") + "," + endpoint("public", "east", "/")
		if kind != "compute" || s.NovaInWest {
			endpoints += "," + endpoint("public", "west", "/west/")
		}
		catalog = append(catalog, fmt.Sprintf(`{"type": %q, "endpoints": [%s]}`, kind, endpoints))
	}
	for _, role := range s.Roles {
		roles = append(roles, fmt.Sprintf(`{"name": %q}`, role))
	}
	w.Header().Set("X-Subject-Token", fmt.Sprint("token-", s.tokens))
	Write(w, http.StatusCreated, fmt.Sprintf(`{"token": {"project": {"id": "p1", "name": "shop"}, "user": {"id": %q}, "roles": [%s], "catalog": [%s]}}`,
		s.User, strings.Join(roles, ","), strings.Join(catalog, ",")))
}

// Expire makes the current token invalid.
func (s *Server) Expire() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tokens++
}

// Seen is what the server has been asked so far.
type Seen struct {
	Logins   []ir.Value // the "auth" of each
	Requests []string   // method and URI, without logins and version documents
	Pauses   []time.Duration
}

// Seen returns what has happened so far.
func (s *Server) Seen() Seen {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return Seen{slices.Clone(s.logins), slices.Clone(s.requests), slices.Clone(s.pauses)}
}

// Reply always answers a pattern in the same way.
func (s *Server) Reply(pattern string, status int, body string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { Write(w, status, body) })
}

// Write sends a JSON reply.
func Write(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// Body returns a request's JSON, or null.
func Body(r *http.Request) ir.Value {
	data, _ := io.ReadAll(r.Body)
	value, _ := ir.ParseJSON(string(data))
	return value
}

// JSON parses a document that a test spells out.
func JSON(t *testing.T, text string) ir.Value {
	t.Helper()
	value, err := ir.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return value
}
