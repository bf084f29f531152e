package heat

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// noteKey is the entry of parameter_defaults in which a stack carries its note.
// An update without hotc drops it, together with the defaults that hotc wrote.
const noteKey = "hotc_note"

// heatMask is what Heat shows for the value of a hidden parameter.
const heatMask = "******"

// A note has what hotc must remember of a stack: the defaults that it was
// launched with, and where it has secrets. It is null if hotc did not make the stack.
type note struct{ ir.Value }

func (s *stack) note() note { return note{s.environment.Get("parameter_defaults", noteKey)} }

func (n note) defaults() catalog.Defaults {
	return catalog.Defaults{
		SoftwareConfigTransport: n.Get("software_config_transport").Text(),
		SignalTransport:         n.Get("signal_transport").Text(),
		UserDataFormat:          n.Get("user_data_format").Text(),
	}
}

// isSecret says whether an output may hold a secret. With no note, any may.
func (n note) isSecret(output string) bool {
	return n.IsNull() || slices.ContainsFunc(n.Get("secret_outputs").Items(), func(v ir.Value) bool { return v.Text() == output })
}

// addNote puts the note in the bundle, and marks the bundle's secrets.
func (j *job) addNote(d catalog.Defaults) {
	var outputs []ir.Value
	for _, e := range j.graph.Root.Outputs.Entries() {
		if e.Value.IsSecret() || j.readsSecret(e.Value) {
			outputs = append(outputs, ir.String(e.Key))
		}
	}
	env := j.bundle.Environment
	for _, b := range j.graph.SecretBindings {
		for _, section := range []string{"parameters", "parameter_defaults"} {
			if value, ok := env.Get(section).Lookup(b.Name); ok {
				env = env.With(section, env.Get(section).With(b.Name, value.Secret()))
			}
		}
	}
	j.bundle.Environment = env.With("parameter_defaults", env.Get("parameter_defaults").With(noteKey, ir.Map(
		ir.Entry{Key: "software_config_transport", Value: ir.String(d.SoftwareConfigTransport)},
		ir.Entry{Key: "signal_transport", Value: ir.String(d.SignalTransport)},
		ir.Entry{Key: "user_data_format", Value: ir.String(d.UserDataFormat)},
		ir.Entry{Key: "secret_outputs", Value: ir.List(outputs...)},
		ir.Entry{Key: "secret_inputs", Value: ir.Bool(len(j.graph.Secrets)+len(j.graph.SecretBindings) > 0)})))
}

// readsSecret reports whether a value comes from an attribute that may repeat a
// secret, as a deployment's output may repeat its input.
func (j *job) readsSecret(v ir.Value) bool {
	seen := map[ir.Address]bool{}
	var reads func(ir.Value) bool
	reads = func(v ir.Value) bool {
		return slices.ContainsFunc(v.Sources(), func(source ir.Source) bool {
			n := j.graph.Node(source.Node)
			if n == nil || seen[n.Address] || source.Name == "" || !echoes(n) {
				return false
			}
			seen[n.Address] = true
			return n.Given.IsSecret() || reads(n.Given)
		})
	}
	return reads(v)
}
