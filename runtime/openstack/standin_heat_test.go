package openstack

import (
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// A heatStack is a stack in the stand-in's Heat, which like a stock one has no abandon. Its
// update replaces a resource whose properties differ, and its delete spares only what is retained.
type heatStack struct {
	object // what the API shows

	cloud                 *standIn
	template, environment ir.Value
	resources             []*heatResource
	// refusal is Heat's answer to an update and its preview, and failure names a resource whose next update fails.
	refusal, failure string
}

type heatResource struct {
	name, kind, id, status string
	properties             ir.Value // null once its events are purged
	attributes             ir.Value
	users                  []string
	nested                 *heatStack
	retained               bool
	erase                  func() // deletes its object
}

func (s *standIn) newHeatStack(name string) *heatStack {
	h := &heatStack{
		object: s.draft(s.json(`{"stack_name": %q, "stack_status": "CREATE_COMPLETE"}`, name)), cloud: s,
		template: s.json(`{"heat_template_version": "2021-04-16"}`), environment: ir.Map(),
	}
	h.serve("/orchestration/v1/p1/stacks/" + name + "/" + h.id())
	return h
}

// add gives the stack a resource for an object of a kind, or with a nil object one that only Heat has.
func (h *heatStack) add(name, typeName, kind string, o object, properties string, args ...any) *heatResource {
	r := &heatResource{name: name, kind: typeName, id: name, status: "CREATE_COMPLETE", properties: h.cloud.json(properties, args...), attributes: ir.Map(), erase: func() {}}
	if o != nil {
		r.id, r.attributes, r.erase = o.id(), o.value(), func() { h.cloud.drop(kind, o) }
	}
	h.resources = append(h.resources, r)
	return r
}

func (h *heatStack) nest(name, typeName, properties string) *heatStack {
	r := h.add(name, typeName, "", nil, "%s", properties)
	r.nested = h.cloud.newHeatStack(h.text("stack_name") + "-" + name)
	r.id, r.erase = r.nested.id(), r.nested.delete
	return r.nested
}

func (h *heatStack) resource(name string) *heatResource {
	return h.resources[slices.IndexFunc(h.resources, func(r *heatResource) bool { return r.name == name })]
}

func (h *heatStack) link(relation string) ir.Value {
	return h.cloud.json(`{"rel": %q, "href": "/stacks/%s/%s"}`, relation, h.text("stack_name"), h.id())
}

// listed returns the resources at every depth, each of which serves as its own event too.
func (h *heatStack) listed() (all []ir.Value) {
	for _, r := range h.resources {
		links := []ir.Value{h.link("stack")}
		if r.nested != nil {
			links, all = append(links, r.nested.link("nested")), append(all, r.nested.listed()...)
		}
		all = append(all, h.cloud.json(`{"id": "e", "resource_name": %q, "resource_type": %q, "physical_resource_id": %q, "resource_status": %q}`, r.name, r.kind, r.id, r.status).
			With("links", ir.List(links...)).With("required_by", fields.Strings(r.users...)))
	}
	return all
}

func (h *heatStack) serve(path string) {
	s := h.cloud
	whole := func(v func() ir.Value) func(request) reply {
		return func(request) reply { return reply{http.StatusOK, v()} }
	}
	s.route("GET "+path, func(request) reply { return okay("stack", h.value()) })
	s.route("GET "+path+"/template", whole(func() ir.Value { return h.template }))
	s.route("GET "+path+"/environment", whole(func() ir.Value { return h.environment }))
	s.route("GET "+path+"/files", whole(func() ir.Value { return ir.Map() }))
	s.route("GET "+path+"/snapshots", func(q request) reply { return s.list("snapshot", q) })
	s.route("GET "+path+"/resources", func(request) reply { return okay("resources", ir.List(h.listed()...)) })
	s.route("GET "+path+"/events", func(request) reply { return okay("events", ir.List(h.listed()...)) })
	s.route("GET "+path+"/resources/{name}", func(q request) reply {
		r := h.resource(q.PathValue("name"))
		return okay("resource", fields.Map{"attributes": r.attributes, "resource_status": ir.String(r.status)}.Value())
	})
	s.route("GET "+path+"/resources/{name}/events/e", func(q request) reply {
		if r := h.resource(q.PathValue("name")); !r.properties.IsNull() {
			return okay("event", fields.Wrap("resource_properties", r.properties))
		}
		return missing
	})
	s.route("PATCH "+path+"/resources/{name}", func(q request) reply {
		h.resource(q.PathValue("name")).status = map[bool]string{true: "CHECK_FAILED", false: "CHECK_COMPLETE"}[q.body.Get("mark_unhealthy").Bool()]
		return done
	})
	s.route("PUT "+path+"/preview", func(request) reply {
		if h.refusal != "" {
			return refuse(http.StatusBadRequest, h.refusal)
		}
		return okay("resource_changes", ir.Map())
	})
	s.route("PUT "+path, h.update)
	s.route("DELETE "+path, func(request) reply { h.delete(); return done })
}

func (h *heatStack) update(q request) reply {
	if h.refusal != "" {
		return refuse(http.StatusBadRequest, h.refusal)
	}
	h.template = q.body.Get("template")
	h.object["description"] = h.template.Get("description")
	h.set("stack_status", "UPDATE_COMPLETE")
	h.resources = slices.DeleteFunc(h.resources, func(r *heatResource) bool {
		definition, stays := h.template.Get("resources").Lookup(r.name)
		switch {
		case !stays:
			r.remove()
		case r.name == h.failure:
			r.status, h.failure = "UPDATE_FAILED", ""
			h.set("stack_status", "UPDATE_FAILED")
		case r.status == "UPDATE_FAILED" || definition.Get("type").Text() != r.kind || !ir.Equal(r.properties, q.body.Get("environment", "parameters", "held", r.name)):
			h.cloud.t.Errorf("Heat replaces %q", r.name)
		default:
			r.status, r.retained = "UPDATE_COMPLETE", definition.Get("deletion_policy").Text() == "Retain"
		}
		return !stays
	})
	h.cloud.serial++
	h.object["updated_time"] = h.cloud.json(`"%d-01-01T00:00:00Z"`, 2000+h.cloud.serial)
	return done
}

func (r *heatResource) remove() {
	if !r.retained {
		r.erase()
	}
}

func (h *heatStack) delete() {
	for _, r := range h.resources {
		r.remove()
	}
	h.resources = nil
	h.set("stack_status", "DELETE_COMPLETE")
}
