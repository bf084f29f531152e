package lookup

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/provider"
)

func TestID(t *testing.T) {
	const uuid = "0f0e0d0c-0b0a-4908-8706-050403020100"
	s, c := cloudtest.Start(t)
	s.Reply("/network/v2.0/networks", http.StatusOK, `{"networks": [{"id": "n1", "name": "one"}, {"id": "n2", "name": "twin"}, {"id": "n3", "name": "twin"}]}`)
	s.Reply("/compute/v2.1/flavors", http.StatusOK, `{"flavors": [{"id": "1", "name": "2"}, {"id": "2", "name": "small"}]}`)
	s.Reply("/compute/v2.1/flavors/retired", http.StatusOK, `{}`)
	for _, test := range []struct {
		kind       Kind
		name, want string
		requests   int
	}{
		{Network, "one", "n1", 1},
		{Network, "one", "n1", 0},
		{Network, uuid, uuid, 0},
		{Network, "twin", `the network name "twin" is ambiguous: 2 have it, such as n2 and n3; give an id`, 1},
		{Network, "none", `project shop has no network named "none"`, 1},
		{Network, "none", `project shop has no network named "none"`, 1},
		{Flavor, "small", "2", 1},
		{Flavor, "2", "2", 1},
		{Flavor, "retired", "retired", 2},
		{Flavor, "huge", `project shop has no flavor named "huge"`, 2},
	} {
		before := len(s.Seen().Requests)
		id, err := ID(s.Context(), c, test.kind, ir.String(test.name), "property")
		got := id.Text()
		if placed := new(provider.Error); errors.As(err, &placed) && slices.Equal(placed.Path, []string{"property"}) {
			got = err.Error()
		}
		if requests := s.Seen().Requests[before:]; got != test.want || len(requests) != test.requests {
			t.Errorf("%+v: got %q, %v after %q", test, got, err, requests)
		}
	}
}
