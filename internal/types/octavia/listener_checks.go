package octavia

import "github.com/hotc-project/hotc/internal/types/accept"

var _ = accept.Define("Octavia", Listener, checkPortIsFree)

var listenerPorts = &accept.Index{Types: []string{Listener}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	file(portOf(p), p.Key("protocol_port"))
}}

func portOf(listener accept.Field) accept.Key {
	if listener.Get("loadbalancer").IsNull() {
		return ""
	}
	return accept.KeyOf(listener.Get("loadbalancer"), listener.Get("protocol"), listener.Get("protocol_port"))
}

func checkPortIsFree(c *accept.Check) {
	if other, taken := c.Taken(listenerPorts, portOf(c.Field)); taken {
		port := c.Key("protocol_port")
		c.Refuse(port, "%s and %s both listen on port %s of one load balancer", c.Name(other.Resource), c.Name(c.Resource), port).
			Also(other, "the port is taken here").
			Causes("Octavia refuses the second, and Heat tries again until the stack times out").
			Helpf("give each listener a port of its own")
	}
}
