package neutron

import (
	"context"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// heatPorts is the key of a server's Data for the ids of the ports that Heat made for it, which have no mark.
const heatPorts = "heat_ports"

// Inherit takes those of a server's ports for its own that Heat has made, which it names as hotc does.
// given are the ids of the ports that the template names.
func (s ServerPorts) Inherit(attached []ir.Value, given map[string]bool) {
	own := fields.Where(attached, func(port ir.Value) bool {
		number, named := strings.CutPrefix(port.Get("name").Text(), s.server.Address.Name()+"-port-")
		return named && strings.Trim(number, "0123456789") == "" && !given[fields.ID(port)]
	})
	if len(own) > 0 {
		s.server.Data = s.server.Data.With(heatPorts, fields.Strings(fields.IDs(own)...))
	}
}

// inherited returns those ports, as far as they still exist.
func (s ServerPorts) inherited(ctx context.Context) ([]ir.Value, error) {
	var filter []string
	for _, id := range fields.Texts(s.server.Data.Get(heatPorts)) {
		filter = append(filter, "id", id)
	}
	if filter == nil {
		return nil, nil
	}
	found, err := s.port.api().List(ctx, s.port.path(), "ports", filter...)
	return fields.Where(found, s.isInherited), err
}

func (s ServerPorts) isInherited(port ir.Value) bool {
	return slices.Contains(fields.Texts(s.server.Data.Get(heatPorts)), fields.ID(port))
}
