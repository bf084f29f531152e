package boot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

func (r *reader) checkSize(server *ir.Node, sections []userdata.Section) {
	if isSmall(server, sections) {
		return
	}
	in := r.Sketch(server)
	least, most := userdata.Size(in, property.OnHeat(r.pass))
	if most <= userdata.Limit {
		return
	}
	at := server.Place(userdata.Property(server.Properties))
	d := ir.Errorf("", at, "the user data of %s is larger than Nova takes", property.Name(server))
	if d.Effect = "Nova refuses the server, and the stack fails"; least <= userdata.Limit {
		d = ir.Warningf("", at, "the user data of %s may be larger than Nova takes", property.Name(server))
		d.Effect = "with the parts that the cloud adds, Nova may refuse the server"
	} else if server.Type == aws.LaunchConfiguration { // until a group has a member
		d = d.AtMost(ir.Warning)
	}
	if d.Label = fmt.Sprintf("at least %d bytes in base64, of %d", least, userdata.Limit); in.Format != userdata.Raw {
		d.Label += ", with the parts that " + in.Format + " adds"
	}
	if len(sections) > 0 {
		largest := slices.MaxFunc(sections, func(a, b userdata.Section) int { return cmp.Compare(a.Content.Size(), b.Content.Size()) })
		if origin := largest.Content.Origin(); !at.Contains(origin) {
			d = guest.Also(d, origin, "the largest part is written here")
		}
	}
	r.report(sizeRule, server, d.Helpf("have the server fetch the large files, or send them in a deployment"))
}

// isSmall spares most servers the packing, which makes nothing near eight times larger.
func isSmall(server *ir.Node, sections []userdata.Section) bool {
	const headers = 200
	size := server.Metadata.Size()
	for _, s := range sections {
		if size += s.Content.Size() + headers; s.IsMultipart() {
			return false
		}
	}
	return size < userdata.Limit/8
}
