package trait

import "strings"

// A Part is what a resource does in the configuring of servers.
type Part uint8

// The parts. A group of deployments has none, since its members do.
const (
	Server   Part = iota + 1
	Config        // what a deployment runs, or a server boots with
	Launcher      // holds what the servers of a group boot with
	Deployment
	Handle
	Condition
	Idle // does nothing with what it is given
)

// Spell returns the type's own spelling of a property or an attribute.
func (t *Type) Spell(name string) string {
	if !t.Capitalised {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
