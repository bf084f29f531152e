package openstack

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// A standIn is a cloud in memory, which refuses what the services refuse. A change
// that takes a service some time shows as under way to the first request that looks.
// It starts with the networks private, other and public, two images and two flavors.
type standIn struct {
	*cloudtest.Server

	t       *testing.T
	objects map[string][]object // by kind, oldest first
	pending map[string]func()   // by id, the end of what is under way
	serial  int
	// before, if set, may answer a request in the service's place.
	before func(http.ResponseWriter, *http.Request) (answered bool)

	cinderVersion int
	// attachedGrowth is what refuses to extend a volume that is in use: "policy", "backend" or "".
	attachedGrowth string
	containers     map[string]*bucket
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{
		Server: cloudtest.New(t), t: t, objects: map[string][]object{}, pending: map[string]func(){},
		cinderVersion: 70, containers: map[string]*bucket{},
	}
	s.ServeMux, s.Listed = http.NewServeMux(), append(s.Listed, "orchestration/v1/p1")
	services := s.Config.Handler
	s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.before == nil || !s.before(w, r) {
			services.ServeHTTP(w, r)
		}
	})
	s.serveNeutron()
	s.serveNova()
	s.serveCinder()
	s.serveGlance()
	s.serveSwift()
	s.route("GET /orchestration/v1/p1/stacks", func(q request) reply { return s.list("stack", q) })
	for i, name := range []string{"private", "other", "public"} {
		network := s.add("network", `{"name": %q}`, name)
		s.add("subnet", `{"name": "%s-subnet", "network_id": %q, "cidr": "10.%d.0.0/24"}`, name, network.id(), i)
	}
	s.add("image", `{"name": "cirros", "status": "active"}`)
	s.add("image", `{"name": "debian", "status": "active"}`)
	s.add("flavor", `{"name": "m1.tiny"}`)
	s.add("flavor", `{"name": "m1.small"}`)
	s.add("volume_type", `{"name": "fast"}`)
	return s
}

// An object is one of the cloud's. Fields that start with "_" are for tests to look at.
type object fields.Map

func (o object) id() string             { return o.text("id") }
func (o object) text(key string) string { return o[key].Text() }
func (o object) set(key, text string)   { o[key] = ir.String(text) }
func (o object) value() ir.Value        { return fields.Map(o).Value() }

func (o object) merge(v ir.Value) object {
	for _, e := range v.Entries() {
		o[e.Key] = e.Value
	}
	return o
}

// note adds to the list of what has been done to an object.
func (o object) note(event string) { o.set("_events", strings.TrimSpace(o.text("_events")+" "+event)) }

func (s *standIn) json(format string, args ...any) ir.Value {
	return cloudtest.JSON(s.t, fmt.Sprintf(format, args...))
}

// draft returns an object with a new id.
func (s *standIn) draft(given ir.Value) object {
	s.serial++
	return object{"id": ir.String(fmt.Sprintf("00000000-0000-4000-8000-%012d", s.serial))}.merge(given)
}

func (s *standIn) keep(kind string, o object) object {
	s.objects[kind] = append(s.objects[kind], o)
	return o
}

func (s *standIn) add(kind, format string, args ...any) object {
	return s.keep(kind, s.draft(s.json(format, args...)))
}

// all returns the objects that have the filter's pairs of fields and texts.
func (s *standIn) all(kind string, filter ...string) []object {
	return slices.DeleteFunc(slices.Clone(s.objects[kind]), func(o object) bool {
		return slices.ContainsFunc(slices.Collect(slices.Chunk(filter, 2)), func(pair []string) bool { return o.text(pair[0]) != pair[1] })
	})
}

// find returns the first of all, or nil.
func (s *standIn) find(kind string, filter ...string) object {
	if found := s.all(kind, filter...); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (s *standIn) drop(kind string, o object) {
	s.objects[kind] = slices.DeleteFunc(s.objects[kind], func(other object) bool { return other.id() == o.id() })
}

// begin gives an object a passing status, and runs end once that has been seen.
func (s *standIn) begin(o object, status string, end func()) reply {
	o.set("status", status)
	s.pending[o.id()] = end
	return reply{status: http.StatusAccepted}
}

func (s *standIn) show(o object) ir.Value {
	shown := o.value()
	if end := s.pending[o.id()]; end != nil {
		delete(s.pending, o.id())
		end()
	}
	return shown
}

type request struct {
	*http.Request
	body ir.Value
}

type reply struct {
	status int
	body   ir.Value
}

func okay(key string, v ir.Value) reply { return reply{http.StatusOK, fields.Wrap(key, v)} }

func refuse(status int, message string) reply {
	return reply{status, fields.Map{"message": ir.String(message)}.In("error")}
}

var (
	done    = reply{status: http.StatusNoContent}
	missing = refuse(http.StatusNotFound, "There is no such object.")
)

func (s *standIn) route(pattern string, handle func(request) reply) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if answer := handle(request{r, cloudtest.Body(r)}); answer.body.IsNull() {
			w.WriteHeader(answer.status)
		} else {
			cloudtest.Write(w, answer.status, answer.body.PythonJSON())
		}
	})
}

// on is route for a pattern whose {id} is that of an object.
func (s *standIn) on(pattern, kind string, handle func(object, request) reply) {
	s.route(pattern, func(q request) reply {
		if o := s.find(kind, "id", q.PathValue("id")); o != nil {
			return handle(o, q)
		}
		return missing
	})
}

// list takes the filters that hotc relies on. It ignores the others, as a service may.
func (s *standIn) list(kind string, q request) reply {
	var items []ir.Value
	for _, o := range s.objects[kind] {
		if !slices.ContainsFunc([]string{"id", "name", "description", "device_id", "port_id", "volume_id"}, func(key string) bool {
			values, given := q.URL.Query()[key]
			if listed, isList := strings.CutPrefix(q.FormValue(key), "in:"); isList && kind == "image" {
				values = strings.Split(listed, ",")
			}
			return given && kind != "stack" && !slices.Contains(values, o.text(key))
		}) {
			if statuses, filters := q.URL.Query()["status"]; !filters || slices.Contains(statuses, s.show(o).Get("status").Text()) {
				items = append(items, o.value())
			}
		}
	}
	return okay(kind+"s", ir.List(items...))
}

// readable serves a collection's listings and its objects.
func (s *standIn) readable(path, kind string) {
	s.route("GET "+path, func(q request) reply { return s.list(kind, q) })
	s.route("GET "+path+"/detail", func(q request) reply { return s.list(kind, q) })
	s.on("GET "+path+"/{id}", kind, func(o object, _ request) reply { return okay(kind, s.show(o)) })
}
