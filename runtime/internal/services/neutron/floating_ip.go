package neutron

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// CheckFloatingIP refuses to take a floating IP from a port that has nothing to do
// with the stack. It reports whether someone else has pointed it at the wanted port already.
func CheckFloatingIP(ctx context.Context, c *cloud.Cloud, stack provider.Stack, floatingIP, wanted string) (theirs bool, err error) {
	current, err := newFloatingIP(c).Show(ctx, floatingIP)
	has := current.Get("port_id").Text()
	if has == "" || madeBy(stack, current, floatingIP+":"+has) {
		return false, err
	}
	port, err := newPort(c).Show(ctx, has)
	for _, id := range []string{has, port.Get("device_id").Text()} {
		if _, inStack := stack.Find(id); id != "" && inStack {
			return false, nil
		}
	}
	if err != nil || has == wanted {
		return true, err
	}
	return false, fmt.Errorf("the floating IP %s leads to port %s, which is not this stack's; to move it, first run `openstack floating ip unset --port %s`",
		current.Get("floating_ip_address").Text(), has, floatingIP)
}

// Associate points a floating IP at a port, and at one of its addresses if that is not empty.
func Associate(ctx context.Context, c *cloud.Cloud, floatingIP, port string, address ir.Value) error {
	m := fields.Map{"port_id": ir.String(port)}
	m.SetFilled("fixed_ip_address", address)
	defer c.Turn("floating IP " + floatingIP)()
	_, err := newFloatingIP(c).put(ctx, floatingIP, m)
	return err
}

// Dissociate frees a floating IP from a port. If it has moved on to another, it stays there.
func Dissociate(ctx context.Context, c *cloud.Cloud, floatingIP, port string) error {
	o := newFloatingIP(c)
	defer c.Turn("floating IP " + floatingIP)()
	current, err := o.Show(ctx, floatingIP)
	if err == nil && port != "" && current.Get("port_id").Text() == port {
		_, err = o.put(ctx, floatingIP, fields.Map{"port_id": ir.Null()})
	}
	return cloud.Ignore(err, http.StatusNotFound)
}
