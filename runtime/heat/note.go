package heat

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// noteKey is the entry of parameter_defaults in which a stack carries its note.
// A whole update without hotc drops it, together with the defaults that hotc wrote.
const noteKey = "hotc_note"

// heatMask is what Heat shows for the value of a hidden parameter.
const heatMask = "******"

// The keys of a note, beside the names of the three defaults.
const (
	noteStack         = "stack"             // whose note it is, since an OS::Heat::Stack inherits it
	noteFlags         = "flags"             // the parameters that came from flags
	noteSecretFlags   = "secret_parameters" // the secret ones among those, which Heat may not hide
	noteSecretInputs  = "secret_inputs"     // whether the stack was given any secret
	noteSecretOutputs = "secret_outputs"    // the outputs that may repeat one
	noteSecretIDs     = "secret_ids"        // by pattern of addresses, whether even a UUID may be one
	noteSecretParts   = "secret_properties" // by type and name, the properties that may hold one
	noteOpaque        = "opaque"            // whether it has stacks that the lists of secrets do not cover
	noteComputed      = "computed_policies" // by address, the deletion policies that functions give
	noteSure          = "sure_policies"     // those that hold however far the operation comes
	noteHadSecrets    = "had_secrets"       // whether resources may hold earlier secrets until the operation completes
	noteSeal          = "seal"              // what was sent with the note
)

// A note has what hotc must remember of a stack, and Heat does not show. It is null
// if hotc did not make the stack.
type note struct {
	ir.Value

	// whole is set if the note is this stack's own and has every key. The first
	// release wrote only the defaults, secret_inputs and some of secret_outputs.
	whole bool
	// outrun is set if the stack may hold secrets that the note does not know of.
	outrun bool
}

func (s *stack) note() note {
	v := s.environment.Get("parameter_defaults", noteKey)
	return note{v, v.Get(noteStack).Text() == s.name && !s.altered, s.altered || v.Get(noteHadSecrets).Truthy() && !isComplete(s.status())}
}

// mayHaveSecrets reports whether any resource may hold one that the stack was given.
func (n note) mayHaveSecrets() bool { return n.outrun || n.Get(noteSecretInputs).Truthy() }

func (n note) defaults() catalog.Defaults {
	return catalog.Defaults{
		SoftwareConfigTransport: n.Get("software_config_transport").Text(),
		SignalTransport:         n.Get("signal_transport").Text(),
		UserDataFormat:          n.Get("user_data_format").Text(),
	}
}

func (n note) lists(key, name string) bool {
	return slices.ContainsFunc(n.Get(key).Items(), func(v ir.Value) bool { return v.Text() == name })
}

// isSecret says whether an output may hold a secret. Without a whole note any may,
// unless the stack is known to have been given none.
func (n note) isSecret(output string) bool {
	return n.lists(noteSecretOutputs, output) || n.outrun || !n.whole && (n.IsNull() || n.Get(noteSecretInputs).Truthy())
}

// hidesID says whether a resource's id may hold a secret.
func (n note) hidesID(r *resource) bool {
	return slices.ContainsFunc(n.Get(noteSecretIDs).Entries(), func(e ir.Entry) bool {
		return covers(e.Key, r.address) && (e.Value.Bool() || !isGenerated(r.id))
	})
}

// covers reports whether an address lies at or below a pattern, in which * stands for any one name.
func covers(pattern string, address ir.Address) bool {
	want, have := strings.Split(pattern, "/"), strings.Split(string(address), "/")
	return len(want) <= len(have) && slices.EqualFunc(want, have[:len(want)], func(a, b string) bool { return a == "*" || a == b })
}

// policy returns what the note has for an address under one of its two keys for deletion policies.
func (n note) policy(key string, address ir.Address) (policy string, noted bool) {
	v, noted := n.Get(key).Lookup(string(address))
	return v.Text(), noted && n.whole
}

// flags returns the parameters that a later apply must not leave out. Without a
// whole note, that is all that the stack was given.
func (s *stack) flags() ir.Value {
	n := s.note()
	var entries []ir.Entry
	for _, e := range s.environment.Get("parameters").Entries() {
		switch {
		case n.whole && !n.lists(noteFlags, e.Key):
			continue
		case e.Value.Text() == heatMask:
			e.Value = ir.Unknown(ir.AnyType.Plain(), ir.Source{Name: e.Key}).Secret()
		default:
			e.Value = e.Value.SecretIf(n.lists(noteSecretFlags, e.Key) || !n.whole && n.Get(noteSecretInputs).Truthy())
		}
		entries = append(entries, e)
	}
	return ir.Map(entries...)
}

// markSecrets marks them in the bundle, so that no reply to it shows one.
func (j *job) markSecrets() {
	env := j.bundle.Environment
	bindings := bind.SecretBindings(j.graph.Program)
	for _, section := range []string{"parameters", "parameter_defaults"} {
		var secrets []ir.Entry
		for _, b := range bindings {
			if value, ok := env.Get(section).Lookup(b.Name); ok {
				secrets = append(secrets, ir.Entry{Key: b.Name, Value: value.Secret()})
			}
		}
		if secrets != nil {
			env = env.With(section, env.Get(section).WithAll(secrets))
		}
	}
	j.bundle.Environment = env
}

// newNote returns the note that goes with the job. flags has the parameters that come from flags.
func (j *job) newNote(flags, computed, sure ir.Value) ir.Value {
	x := j.exposure
	secretFlags := slices.DeleteFunc(flags.Keys(), func(name string) bool { return !flags.Get(name).IsSecret() })
	n := fields.Map{
		noteStack:         ir.String(j.Stack),
		noteFlags:         fields.Strings(flags.Keys()...),
		noteSecretFlags:   fields.Strings(secretFlags...),
		noteSecretInputs:  ir.Bool(x.given),
		noteSecretOutputs: fields.Strings(x.outputs()...),
		noteSecretIDs:     x.ids(),
		noteSecretParts:   x.parts(),
		noteOpaque:        ir.Bool(x.opaque),
		noteComputed:      computed,
		noteSure:          sure,
		noteHadSecrets:    ir.Bool(j.live.id != "" && (j.live.note().IsNull() || j.live.note().mayHaveSecrets())),
	}
	for _, name := range pinnable {
		n[name] = j.pin(name)
	}
	return n.Value()
}

// pinnable lists the properties whose defaults are the cloud's.
var pinnable = []string{"signal_transport", "software_config_transport", "user_data_format"}

// pin returns the default that the stack keeps for one of those.
func (j *job) pin(property string) ir.Value { return ir.String(j.options.Target.Defaults.Of(property)) }
