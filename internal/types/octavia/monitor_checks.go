package octavia

import (
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define(service, HealthMonitor, checkHTTPFields, fitsSchema(MonitorRequest), checkMonitorFitsPool, checkPoolHasNoMonitor)

func checkHTTPFields(c *accept.Check) {
	kind := c.Key("type")
	if text := kind.Text(); text == "" || text == "HTTP" || text == "HTTPS" {
		return
	}
	// An empty text is refused too, by the field's type.
	var o *accept.Objection
	for _, name := range []string{"url_path", "expected_codes", "http_method"} {
		switch f := c.Key(name); {
		case f.Type().Kind != ir.StringType:
		case o == nil:
			o = c.Refuse(f, "%s is only for HTTP and HTTPS monitors, and this one is of type %s", name, kind).
				Also(kind, "the type is set here").Helpf("remove it, or use the type HTTP")
		default:
			o.Also(f, "the same holds for %s", name)
		}
	}
}

func checkMonitorFitsPool(c *accept.Check) {
	const usualLeastDelay = 3
	pool, found := c.Linked(c.Key("pool"), Pool)
	if !found {
		return
	}
	kind, delay, protocol := c.Key("type"), c.Key("delay"), pool.Key("protocol")
	switch udp := protocol.Text() == "UDP"; {
	case udp && (kind.Text() == "PING" || kind.Text() == "HTTPS"):
		c.Refuse(kind, "a UDP pool cannot have a monitor of type %s", kind).Also(protocol, "the pool's protocol is set here").Helpf("use UDP-CONNECT, TCP or HTTP")
	case !udp && protocol.Text() != "" && kind.Text() == "UDP-CONNECT":
		c.Refuse(kind, "UDP-CONNECT is only for UDP pools, and this one has the protocol %s", protocol).Also(protocol, "it is set here").Helpf("use TCP or HTTP")
	case kind.Text() == "UDP-CONNECT" && delay.IsNumber() && delay.Float() < usualLeastDelay:
		c.Doubt(delay, "delay is %s, and by default a UDP-CONNECT monitor needs at least %d seconds", delay, usualLeastDelay)
	default:
		limitOnOVN(c, pool, kind, "TCP", "UDP-CONNECT")
	}
}

var monitorsByPool = accept.By(HealthMonitor, "pool")

func checkPoolHasNoMonitor(c *accept.Check) {
	if other, taken := c.Taken(monitorsByPool, accept.KeyOf(c.Get("pool"))); taken {
		c.Refuse(c.Key("pool"), "%s monitor one pool, which can have only one monitor", c.Both(other.Resource)).
			Also(other, "the pool gets its monitor here").Causes(endless).Helpf("make the monitor once, beside the pool")
	}
}
