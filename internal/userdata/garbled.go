package userdata

import (
	"slices"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// Garbled returns an error if a node is the server in a library type, and Heat would garble its user data.
// That data is always a part of a message, and Heat forgets a part's encoding when it moves the
// part to the message that the server boots from (NovaClientPlugin.build_userdata).
func (a *Assembler) Garbled(n *ir.Node) []ir.Diagnostic {
	if n == nil || n.Owner() == n {
		return nil
	}
	_, sections := a.Sections(n)
	if !slices.ContainsFunc(sections, func(s Section) bool { return s.Repacks && !IsASCII(knownText(s.Content)) }) {
		return nil
	}
	d := ir.Errorf(rulename.UserDataType, n.Owner().Place("user_data"), "Heat would garble the user data of this library server, since it is not all ASCII")
	d.Effect = "the server would start without it"
	return []ir.Diagnostic{d.Helpf("keep to ASCII, or run the text as a deployment, or put it in an OS::Heat::CloudConfig")}
}
