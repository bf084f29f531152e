package swift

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
	for name, test := range map[string]struct {
		usual, own int
		readers    string
		want       string // the container that is written to, or part of the error
	}{
		"it is ours":           {http.StatusNoContent, http.StatusNotFound, "", "hotc-state/"},
		"there is none":        {http.StatusNotFound, http.StatusNotFound, "", "hotc-state/"},
		"it is theirs":         {http.StatusForbidden, http.StatusNotFound, "", "hotc-state-p1/"},
		"they have deleted it": {http.StatusNotFound, http.StatusNoContent, "", "hotc-state-p1/"},
		"it is public":         {http.StatusNoContent, http.StatusNotFound, ".r:*,.rlistings", "anyone can read"},
		"we lack the role":     {http.StatusForbidden, http.StatusForbidden, "", "HTTP 403"},
	} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("HEAD "+root+"hotc-state", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Container-Read", test.readers)
			w.WriteHeader(test.usual)
		})
		s.Reply("HEAD "+root+"hotc-state-p1", test.own, "")
		s.Reply("PUT "+root+"{container}/web/lock", http.StatusCreated, "")
		err := Store(c).Put(s.Context(), "web", "lock", []byte("mine"))
		if got := fmt.Sprint(s.Seen().Requests, err); !strings.Contains(got, test.want) || strings.Contains(got, "PUT") != (err == nil) {
			t.Errorf("%s: %s", name, got)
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
