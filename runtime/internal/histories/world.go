// Package histories tests a backend with random histories of one stack.
//
// A history starts from a random design, which is the model's own account of a
// template. Each step edits the design, may bring some trouble, and previews and
// applies it. The last step destroys the stack. Around each run the model lists
// the cloud, and holds the difference to the invariants in invariants.go. It judges
// by what it wrote and what it saw, and never takes a backend's word for either.
//
// A [World] is a cloud with a backend on it. Package sim has one in its tests, and
// this package's tests have the lab.
package histories

import (
	"context"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A World serves one history. It has the networks public and private, the flavor
// m1.tiny and the [Images], and it refuses the zone [BadZone].
type World interface {
	// Backend returns the backend as a user has it, or nil if there is no such user.
	Backend(User) runtime.Backend
	// NetworkID returns the id of public or private.
	NetworkID(name string) string
	// Objects lists what the history has made, once the cloud is at rest.
	Objects() []Object
	// Remove deletes an object that nothing pins or holds, behind hotc's back.
	Remove(Object)
	// Unlink undoes an object's link, behind hotc's back.
	Unlink(Object)
	// Annotate sets the Note of an object, behind hotc's back.
	Annotate(o Object, note string)
	// Pin has the cloud refuse to delete a volume, until release is called.
	Pin(volume Object) (release func())
	// Kill returns the context and the controls of a run that dies at a point, which
	// is from 0 to 1. Once the run has returned, revive lets the next one start.
	Kill(ctx context.Context, point float64, controls runtime.Controls) (_ context.Context, _ runtime.Controls, revive func())
}

// A User is one who runs hotc in the project.
type User string

// The users.
const (
	Owner     User = "the owner"
	Colleague User = "a colleague" // has the same roles, and key pairs of their own
	Junior    User = "a junior"    // lacks the role that it takes to see networks and volumes
)

// BadZone is an availability zone that no cloud has.
const BadZone = "nowhere"

// Images are what servers boot from.
var Images = []string{"cirros", "other"}

// PublicKey is that of every key pair that Nova does not generate.
const PublicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"

// A Kind is a resource type.
type Kind string

// The kinds. The last four have no object of their own.
const (
	Volume      Kind = "OS::Cinder::Volume"
	Container   Kind = "OS::Swift::Container"
	KeyPair     Kind = "OS::Nova::KeyPair"
	Server      Kind = "OS::Nova::Server"
	Network     Kind = "OS::Neutron::Net"
	Port        Kind = "OS::Neutron::Port"
	FloatingIP  Kind = "OS::Neutron::FloatingIP"
	Router      Kind = "OS::Neutron::Router"
	Association Kind = "OS::Neutron::FloatingIPAssociation"
	Gateway     Kind = "OS::Neutron::RouterGateway"
	Attachment  Kind = "OS::Cinder::VolumeAttachment"
	Random      Kind = "OS::Heat::RandomString"
)

func (k Kind) short() string { return string(k[strings.LastIndexByte(string(k), ':')+1:]) }

func (k Kind) isStore() bool { return k == Volume || k == Container }

func (k Kind) isLink() bool { return k == Association || k == Gateway || k == Attachment }

// IsNamed reports whether an object's name is its id.
func (k Kind) IsNamed() bool { return k == Container || k == KeyPair }

// An Object is one thing in the cloud, as its service shows it.
type Object struct {
	Kind Kind
	ID   string
	// Birth differs when an object is made again under the same id.
	Birth string
	// Label is the name, or a floating IP's description, unless the kind is named.
	Label string
	// User and Imported are for a key pair: whose it is, and whether it has [PublicKey].
	User     User
	Imported bool

	Settings
	// Link is the id of a floating IP's port, of a router's outer network, or of the
	// server that has a port or a volume. LinkBirth, in a world that can tell,
	// differs when the same link is made again.
	Link, LinkBirth string
}

// Settings are what an update changes in place.
type Settings struct {
	Size  int    // of a volume
	Image string // of a server, by name
	Note  string // a volume's description, or "note" in the metadata of a server or a container
}

// A label has an address, the settings that only a replacement changes, and the id
// of the object that this one is built on. So the model needs no state to tell them.
const separator = "~"

func (o Object) field(i int) string {
	if fields := strings.Split(o.Label, separator); i < len(fields) {
		return fields[i]
	}
	return ""
}

func (o Object) address() ir.Address { return ir.Address(o.field(0)) }

func (o Object) variant() string {
	if o.Imported {
		return imported
	}
	return o.field(1)
}

// Base returns the id of a port's network or of the volume that a server was made
// with, if the stack has that too.
func (o Object) Base() string { return o.field(2) }

func (o Object) String() string {
	return o.Kind.short() + " " + strings.TrimSpace(o.ID+" "+o.Label)
}
