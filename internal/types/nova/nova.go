// Package nova has the traits of the OS::Nova types.
package nova

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{&server, &temporaryServer, &keyPair, &floatingIP, &floatingIPAssociation, &serverGroup}
