package openstack

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/provider"
)

const bootingServer = `vm: {type: OS::Nova::Server, properties: {flavor: m1.tiny, image: cirros, networks: [network: private]}}`

func isWatch(r *http.Request) bool { return r.URL.Query().Has("status") }

func TestABootIsWatchedByAListing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if o := p.find("server", "status", "BUILD"); o != nil && strings.HasSuffix(r.URL.Path, o.id()) {
			t.Error("it was read while it booted")
		}
		return false
	}
	p.apply(bootingServer)
	p.expect("the status", p.only("server").text("status"), "ACTIVE")
}

func TestABootEndsIfTheListingFails(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		if isWatch(r) {
			w.WriteHeader(http.StatusForbidden)
		}
		return isWatch(r)
	}
	p.apply(bootingServer)
	p.expect("the status", p.only("server").text("status"), "ACTIVE")
}

func TestAServerThatIsDeletedWhileItBootsEndsTheWait(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.before = func(_ http.ResponseWriter, r *http.Request) bool {
		if isWatch(r) && strings.Contains(r.URL.Path, "/servers/") {
			p.objects["server"] = nil
		}
		return false
	}
	p.fails(provider.ErrGone.Error(), bootingServer)
}
