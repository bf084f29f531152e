package swift

import (
	"errors"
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
