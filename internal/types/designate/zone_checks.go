package designate

import (
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

const service = "Designate"

// These are the quotas of a cloud that sets no others.
const (
	usualZones      = 10
	usualRecordSets = 500 // in a zone, whose own SOA and NS count
	usualRecords    = 20  // in a set
)

var _ = accept.Define(service, Zone, checkZoneName, checkEmail, checkZoneCount)

func checkZoneName(c *accept.Check) {
	name := c.Key("name")
	switch problem := nameProblem("name.zone", name.Value); {
	case problem == noFinalDot:
		c.Refuse(name, "the zone's name %s %s", name, problem).Helpf("add the dot, as in example.org.")
	case problem != "":
		c.Refuse(name, "the zone's name %s %s", name, problem)
	case strings.Count(name.Text(), ".") == 1:
		c.Refuse(name, "the zone's name %s has only one label", name).Helpf("use at least two, as in example.org.")
	}
}

// The address goes into the zone's SOA record, as a name with a dot for the @.
func checkEmail(c *accept.Check) {
	email := c.Key("email")
	if email.Text() == "" || c.Get("type").Text() != "PRIMARY" {
		return
	}
	if strings.Count(email.Text(), "@") != 1 {
		c.Refuse(email, "email has the value %s, which is not an e-mail address", email).Helpf("write it as name@example.org")
	} else if problem := nameProblem("name.zone", ir.String(strings.Replace(email.Text(), "@", ".", 1)+".")); problem != "" {
		c.Refuse(email, "email has the value %s, which as a DNS name %s", email, problem).Helpf("write it as name@example.org, with no + and no final dot")
	}
}

// zones has each under its name, and all of them under every.
var zones = &accept.Index{Types: []string{Zone}, Enter: func(_ *accept.Stack, p accept.Field, file func(accept.Key, accept.Field)) {
	file(accept.KeyOf(p.Get("name")), p.Key("name"))
	file(every, p)
}}

const every accept.Key = "*"

func checkZoneCount(c *accept.Check) {
	if c.Exceeds(zones, every, usualZones) {
		c.Doubt(c.Field, "the stack has more than %d zones, which is a project's quota by default", usualZones)
	}
}
