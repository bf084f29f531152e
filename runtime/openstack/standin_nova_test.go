package openstack

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

const novaRoot = "/compute/v2.1"

func (s *standIn) serveNova() {
	s.Reply("GET "+novaRoot+"/{$}", http.StatusOK, `{"version": {"version": "2.93"}}`)
	s.readable(novaRoot+"/flavors", "flavor")
	s.readable(novaRoot+"/servers", "server")
	s.serveKeyPairs()
	s.route("POST "+novaRoot+"/servers", func(q request) reply { return s.boot(q.body.Get("server")) })
	s.onServer("DELETE", "", func(o object, _ request) reply {
		o.set("OS-EXT-STS:task_state", "deleting")
		return s.begin(o, o.text("status"), func() { s.terminate(o) })
	})
	for below, key := range map[string]string{"": "server", "/metadata": "", "/tags": ""} {
		s.onServer("PUT", below, func(o object, q request) reply {
			if o.merge(q.body.Get(key)); key == "" {
				o.merge(q.body)
			}
			return reply{http.StatusOK, q.body}
		})
	}
	s.onServer("POST", "/action", s.act)
	s.onServer("POST", "/os-interface", func(o object, q request) reply {
		asked := q.body.Get("interfaceAttachment")
		return s.plug(o, asked.Get("port_id").Text(), asked.Get("net_id"), fields.First(asked.Get("fixed_ips").Items()).Get("ip_address"))
	})
	s.onServer("DELETE", "/os-interface/{port}", func(o object, q request) reply {
		port := s.find("port", "id", q.PathValue("port"), "device_id", o.id())
		if port == nil {
			return missing
		}
		o.note("unplug")
		return s.unplug(port)
	})
	s.serveAttachments()
}

// onServer refuses a change while the server is locked or busy.
func (s *standIn) onServer(method, below string, handle func(object, request) reply) {
	s.on(method+" "+novaRoot+"/servers/{id}"+below, "server", func(o object, q request) reply {
		if method != http.MethodGet && (o["locked"].Bool() || s.pending[o.id()] != nil) {
			return refuse(http.StatusConflict, "The server is locked or busy.")
		}
		return handle(o, q)
	})
}

func (s *standIn) boot(given ir.Value) reply {
	if zone := given.Get("availability_zone").Text(); zone != "" && zone != "nova" && zone != "full" {
		return refuse(http.StatusBadRequest, "The requested availability zone is not available")
	}
	o := s.draft(given).merge(s.json(`{"flavor": {"id": %q}, "image": ""}`, given.Get("flavorRef").Text()))
	if image := given.Get("imageRef"); image.Truthy() {
		o["image"] = fields.Wrap("id", image)
	}
	networks := given.Get("networks").Items()
	if given.Get("networks").Text() == "auto" {
		networks = []ir.Value{ir.Map()}
	}
	for _, nic := range networks {
		if answer := s.plug(o, nic.Get("port").Text(), nic.Get("uuid"), nic.Get("fixed_ip")); answer.status != http.StatusOK {
			s.terminate(o)
			return answer
		}
	}
	for _, disk := range given.Get("block_device_mapping_v2").Items() {
		s.mount(o, s.find("volume", "id", disk.Get("uuid").Text()), "/dev/vda")
	}
	s.begin(s.keep("server", o), "BUILD", func() {
		if o.set("status", "ACTIVE"); o.text("availability_zone") == "full" {
			o.merge(s.json(`{"status": "ERROR", "fault": {"message": "No valid host was found."}}`))
		}
	})
	return okay("server", fields.Wrap("id", o["id"]))
}

func (s *standIn) terminate(o object) {
	for _, port := range s.all("port", "device_id", o.id()) {
		s.unplug(port)
	}
	for _, volume := range s.all("volume", "_server", o.id()) {
		s.unmount(volume)
	}
	s.drop("server", o)
}

// plug attaches a port, or else makes one that goes when it is detached.
func (s *standIn) plug(o object, id string, network, address ir.Value) reply {
	port := s.find("port", "id", id)
	if id == "" {
		given := fields.Map{"network_id": s.find("network", "name", "private")["id"], "_by_nova": ir.Bool(true)}
		if given.Set("network_id", network); !address.IsNull() {
			given["fixed_ips"] = ir.List(fields.Wrap("ip_address", address))
		}
		port = s.draft(ir.Null())
		if answer := s.change("port", port, given.Value()); answer.status != http.StatusOK {
			return refuse(http.StatusBadRequest, "The fixed IP is in use.")
		}
	}
	switch {
	case port == nil || port["fixed_ips"].Len() == 0:
		return refuse(http.StatusBadRequest, "The port is missing, or has no fixed IP.")
	case port.text("device_id") != "":
		return refuse(http.StatusConflict, "The port is still in use.")
	}
	port["device_id"] = o["id"]
	return okay("interfaceAttachment", fields.Wrap("port_id", port["id"]))
}

func (s *standIn) unplug(port object) reply {
	if port.set("device_id", ""); port["_by_nova"].Bool() {
		s.unmake("port", port)
	}
	return reply{status: http.StatusAccepted}
}

func (s *standIn) act(o object, q request) reply {
	action := q.body.Keys()[0]
	asked, status := q.body.Get(action), o.text("status")
	switch {
	case action == "confirmResize" && status == "VERIFY_RESIZE":
		o.set("status", "ACTIVE")
	case status != "ACTIVE" && (action != "rebuild" || status != "ERROR"), action == "confirmResize":
		return refuse(http.StatusConflict, "Cannot "+action+" while the server is "+status)
	case action == "resize" && ir.Equal(o["flavor"].Get("id"), asked.Get("flavorRef")):
		return refuse(http.StatusBadRequest, "When resizing, instances must change flavor.")
	case action == "resize":
		s.begin(o, "RESIZE", func() {
			if o.set("status", "ACTIVE"); !o["_host_is_full"].Bool() {
				o["status"], o["flavor"] = ir.String("VERIFY_RESIZE"), fields.Wrap("id", asked.Get("flavorRef"))
			}
		})
	case action == "rebuild":
		o.merge(asked)["image"] = fields.Wrap("id", asked.Get("imageRef"))
		s.begin(o, "REBUILD", func() { o.set("status", "ACTIVE") })
	case action == "changePassword":
		o.merge(asked)
	case action == "createImage":
		image := s.keep("image", s.draft(asked))
		s.begin(image, "saving", func() { image.set("status", "active") })
	}
	o.note(action)
	return reply{status: http.StatusAccepted}
}

// serveKeyPairs shows each user only their own.
func (s *standIn) serveKeyPairs() {
	const path = novaRoot + "/os-keypairs"
	s.route(path+"/{name}", func(q request) reply {
		o := s.find("keypair", "name", q.PathValue("name"), "user_id", s.User)
		if o == nil {
			return missing
		}
		if q.Method == http.MethodDelete {
			s.drop("keypair", o)
		}
		return okay("keypair", o.value())
	})
	s.route("POST "+path, func(q request) reply {
		o := s.draft(q.body.Get("keypair").With("user_id", ir.String(s.User)))
		switch {
		case s.find("keypair", "name", o.text("name"), "user_id", s.User) != nil:
			return refuse(http.StatusConflict, "The key pair exists.")
		case o.text("public_key") == "garbage":
			return refuse(http.StatusBadRequest, "The public key is invalid.")
		case o["public_key"].IsNull():
			o.set("public_key", fmt.Sprint("ssh-rsa ", s.serial))
			return okay("keypair", s.keep("keypair", o).value().With("private_key", ir.String(fmt.Sprint("private part of key ", s.serial))))
		}
		return okay("keypair", s.keep("keypair", o).value())
	})
}

func (s *standIn) serveAttachments() {
	const path = "/os-volume_attachments"
	s.onServer("POST", path, func(o object, q request) reply {
		asked := q.body.Get("volumeAttachment")
		volume := s.find("volume", "id", asked.Get("volumeId").Text(), "status", "available")
		if volume == nil {
			return refuse(http.StatusBadRequest, "The volume is not available.")
		}
		s.begin(volume, "attaching", func() { s.mount(o, volume, "/dev/vdb") })
		return okay("volumeAttachment", asked)
	})
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		s.onServer(method, path+"/{volume}", func(o object, q request) reply {
			volume := s.find("volume", "id", q.PathValue("volume"), "_server", o.id())
			switch {
			case volume == nil:
				return missing
			case method == http.MethodGet:
				return okay("volumeAttachment", fields.Wrap("volumeId", volume["id"]))
			case o.text("status") == "ERROR":
				return refuse(http.StatusConflict, "Cannot detach a volume in the state error.")
			case slices.ContainsFunc(volume["attachments"].Items(), fields.Has("device", "/dev/vda")):
				return refuse(http.StatusBadRequest, "Cannot detach a root device volume")
			}
			volume.note("detach")
			return s.begin(volume, "detaching", func() { s.unmount(volume) })
		})
	}
}

func (s *standIn) mount(server, volume object, device string) {
	volume.merge(s.json(`{"status": "in-use", "_server": %q, "attachments": [{"server_id": %[1]q, "device": %q}]}`, server.id(), device))
}

func (s *standIn) unmount(volume object) {
	volume.merge(s.json(`{"status": "available", "_server": "", "attachments": []}`))
}
