package objects

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// serveContainer acts as a Swift whose listings have one entry a page, and which
// loses the reply to the first object that it stores.
func serveContainer(t *testing.T, s *cloudtest.Server) {
	const path = "/object-store/v1/AUTH_p1/hotc-state"
	var objects map[string][]byte
	s.HandleFunc("PUT "+path, func(http.ResponseWriter, *http.Request) { objects = map[string][]byte{} })
	s.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
		for _, name := range slices.Sorted(maps.Keys(objects)) {
			if folder, _, _ := strings.Cut(name, "/"); folder+"/" > r.FormValue("marker") {
				cloudtest.Write(w, http.StatusOK, `[{"subdir": "`+folder+`/"}]`)
				return
			}
		}
	})
	s.HandleFunc(path+"/{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		data, exists := objects[name]
		switch {
		case objects == nil || !exists && r.Method != http.MethodPut:
			w.WriteHeader(http.StatusNotFound)
		case r.Method == http.MethodGet:
			if r.Header.Get("X-Newest") != "true" {
				t.Error("a read may be stale")
			}
			_, _ = w.Write(data)
		case r.Method == http.MethodDelete:
			delete(objects, name)
		case exists && r.Header.Get("If-None-Match") == "*":
			w.WriteHeader(http.StatusPreconditionFailed)
		default:
			if objects[name], _ = io.ReadAll(r.Body); len(objects) == 1 && !exists {
				w.WriteHeader(http.StatusBadGateway)
			}
		}
	})
}

func TestStore(t *testing.T) {
	s, c := cloudtest.Start(t)
	serveContainer(t, s)
	state, ctx := Store(c), s.Context()
	expect := func(step string, err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Fatalf("%s: got %v, want %v", step, err, want)
		}
	}
	_, err := state.Get(ctx, "web", "lock")
	expect("get with no container", err, fs.ErrNotExist)
	expect("create with a lost reply", state.Create(ctx, "web", "lock", []byte("mine")), nil)
	expect("create again", state.Create(ctx, "web", "lock", []byte("yours")), fs.ErrExist)
	expect("put", state.Put(ctx, "db", "state.json", []byte("{}")), nil)
	if data, err := state.Get(ctx, "web", "lock"); string(data) != "mine" {
		t.Errorf("got %q, %v", data, err)
	}
	if stacks, err := state.Stacks(ctx); !slices.Equal(stacks, []string{"db", "web"}) {
		t.Errorf("stacks %q, %v", stacks, err)
	}
	expect("delete", state.Delete(ctx, "web", "lock"), nil)
	expect("delete again", state.Delete(ctx, "web", "lock"), nil)
	_, err = state.Get(ctx, "web", "lock")
	expect("get after delete", err, fs.ErrNotExist)
}

func TestTheStateStaysOutOfAnotherProjectsContainer(t *testing.T) {
	const root = "/object-store/v1/AUTH_p1/"
	const none, there, closed = http.StatusNotFound, http.StatusNoContent, http.StatusForbidden
	for name, test := range map[string]struct {
		usual, own      int
		readers, listed string // of both containers, and in the account
		want            string // the container that is written to, or part of the error
	}{
		"it is ours":              {there, none, "p1:*,.r:-spam.example", "", "hotc-state/"},
		"there is none":           {none, none, "", "", "hotc-state/"},
		"it is theirs":            {closed, none, "", "", "hotc-state-p1/"},
		"they have deleted it":    {none, there, "", "", "hotc-state-p1/"},
		"we can see into theirs":  {there, there, "", "hotc-state-p1", "hotc-state-p1/"},
		"both are ours":           {there, there, "", "hotc-state", "has both"},
		"it is public":            {there, none, ".r:*,.rlistings", "", "anyone can read"},
		"all users can read it":   {there, none, "p1:*, *:*", "", "anyone can read"},
		"our own is public":       {closed, there, ".r:*", "", "anyone can read"},
		"we may use only the one": {there, closed, "", "", "hotc-state/"},
		"we lack the role":        {closed, closed, "", "", "HTTP 403"},
		"our own gives no answer": {there, http.StatusBadGateway, "", "", "HTTP 502"},
	} {
		s, c := cloudtest.Start(t)
		for container, status := range map[string]int{"hotc-state": test.usual, "hotc-state-p1": test.own} {
			s.HandleFunc("HEAD "+root+container, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("X-Container-Read", test.readers)
				w.WriteHeader(status)
			})
		}
		s.Reply("GET "+root+"{$}", http.StatusOK, `[{"name": "`+test.listed+`"}]`)
		s.Reply("PUT "+root+"{container}/web/lock", http.StatusCreated, "")
		err := Store(c).Put(s.Context(), "web", "lock", []byte("mine"))
		if got := fmt.Sprint(s.Seen().Requests, err); !strings.Contains(got, test.want) || strings.Contains(got, "PUT") != (err == nil) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestHasStack(t *testing.T) {
	const root = "/object-store/v1/AUTH_p1/"
	const none, there, closed = http.StatusNotFound, http.StatusOK, http.StatusForbidden
	for name, test := range map[string]struct {
		usual, own int // the status of the container, and of the state in it
		want       bool
		requests   int
	}{
		"it is new":                       {none, none, false, 2},
		"it is in the usual container":    {there, none, true, 4},
		"it is in the project's own":      {none, there, true, 5},
		"the usual one is theirs":         {closed, none, false, 4},
		"that is theirs, and ours has it": {closed, there, true, 4},
	} {
		s, c := cloudtest.Start(t)
		for container, status := range map[string]int{"hotc-state": test.usual, "hotc-state-p1": test.own} {
			s.Reply("HEAD "+root+container, status, "")
			s.Reply("GET "+root+container+"/web/state.json", status, "{}")
		}
		got, err := HasStack(s.Context(), c, "web")
		if asked := s.Seen().Requests; got != test.want || err != nil || len(asked) != test.requests {
			t.Errorf("%s: got %v, %v after %q", name, got, err, asked)
		}
	}
}

func TestAChangeThatLosesToAProxysClockIsRepeated(t *testing.T) {
	s, c := cloudtest.Start(t)
	statuses := []int{http.StatusAccepted, http.StatusCreated, http.StatusConflict, http.StatusNoContent}
	s.HandleFunc("/object-store/v1/AUTH_p1/hotc-state/web/lock", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(statuses[0])
		statuses = statuses[1:]
	})
	err := errors.Join(Store(c).Put(s.Context(), "web", "lock", []byte("mine")), Store(c).Delete(s.Context(), "web", "lock"))
	if asked := s.Seen().Requests; err != nil || len(statuses) > 0 {
		t.Errorf("%v after %q", err, asked)
	}
}
