// Package neutron has the traits of the OS::Neutron types.
package neutron

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{
	&network, &subnet, &port, &router, &routerGateway, &routerInterface, &extraRoute, &extraRouteSet,
	&floatingIP, &floatingIPAssociation, &portForward, &securityGroupRule,
}
