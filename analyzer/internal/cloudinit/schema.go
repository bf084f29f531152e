package cloudinit

import (
	_ "embed" // for the facts
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=../../../internal/types ./generate.py
//go:embed facts.tsv
var facts string

// schemas has a row for each key at the top of a cloud-config.
var schemas = &jsonschema.Set{Table: table.Table(facts)}

var topKeys = sync.OnceValue(func() []string {
	return collect.Where(schemas.Table.Keys(), func(key string) bool { return !strings.HasPrefix(key, "#") })
})

// IsKey reports whether cloud-init reads a key at the top of a cloud-config.
func IsKey(key string) bool { return !strings.HasPrefix(key, "#") && schemas.Has(key) }

// A Fault is something in a cloud-config that does not do what it seems to.
type Fault struct {
	Path                  []string
	OfKey                 bool
	Message, Effect, Help string
}

// Check returns the faults of a cloud-config, which may have holes.
func Check(config ir.Value) (faults []Fault) {
	for _, other := range []string{"coreos", "rancher"} { // their programs borrow the header, and have other keys
		if _, has := config.Lookup(other); has {
			return nil
		}
	}
	for _, e := range config.Entries() {
		if !IsKey(e.Key) {
			faults = append(faults, strayKey(config, []string{e.Key}, topKeys())...)
			continue
		}
		for _, f := range schemas.Check(e.Key, e.Value) {
			f.Path = append([]string{e.Key}, f.Path...)
			faults = append(faults, explain(config, f)...)
		}
	}
	return append(faults, traps(config)...)
}

func explain(config ir.Value, f jsonschema.Fault) []Fault {
	top := f.Path[0]
	fault := Fault{Path: f.Path, Message: label(config, f.Path) + " " + f.Problem, Effect: "cloud-init logs a failure, and does not apply all of " + top}
	switch isCommand := (top == "runcmd" || top == "bootcmd") && len(f.Path) > 1; {
	case f.Keyword == "closed":
		return strayKey(config, f.Path, f.Choices)
	case isCommand && f.Value.Kind() == ir.MapKind:
		fault.Message = "YAML reads this command as a map, since it has a colon and a space"
		if fault.Help = "put the whole command in quotes"; len(f.Path) > 2 {
			fault.Help, fault.Effect = "put the argument in quotes", "the command gets Python's text of a map"
		} else {
			fault.Effect = "cloud-init runs none of " + top
		}
	case isCommand && len(f.Path) == 2:
		fault.Message = "YAML reads this command as " + shapeOf(f.Value)
		fault.Effect, fault.Help = "cloud-init runs none of "+top, "put it in quotes"
	case f.Keyword == "enum":
		// A later release may have more words, and most are read without regard to case.
		word := f.Value.Text()
		near, certain := spelling.Nearest(word, f.Choices)
		if word == "" || slices.Contains(f.Choices, strings.ToLower(strings.TrimSpace(word))) || !certain && top != "write_files" && top != "power_state" {
			return nil
		}
		if near != "" && !f.Value.IsSecret() {
			fault.Help = fmt.Sprintf("did you mean %q?", near)
		}
	case f.Keyword == "type":
		fault.Message = fmt.Sprintf("%s cannot be %s", label(config, f.Path), shapeOf(f.Value))
		if strings.HasPrefix(f.Problem, "is not a list") {
			fault.Help = "make it a list, with a dash before each item"
		}
	}
	return []Fault{fault}
}

func shapeOf(v ir.Value) string {
	if v.Kind() == ir.IntKind {
		return "a number"
	}
	return "a " + v.Kind().String()
}

// label names a place by its last key, as far as that is no secret.
func label(config ir.Value, path []string) string {
	name := "a value"
	for _, step := range path {
		switch {
		case config.IsWhollySecret():
			return "a value"
		case config.Kind() == ir.ListKind:
			name = "an item of " + strings.TrimPrefix(name, "an item of ")
		default:
			name = step
		}
		config = inspect.At(config, []string{step})
	}
	return name
}

// otherWords has the keys that are known from other tools, by the key at the top that they are under, if any.
var otherWords = [...]struct{ under, written, meant string }{
	{"users", "password", "plain_text_passwd"},
	{"users", "lock_password", "lock_passwd"},
	{"users", "home", "homedir"},
	{"users", "username", "name"},
	{"users", "ssh_keys", "ssh_authorized_keys"},
	{"users", "ssh_key", "ssh_authorized_keys"},
	{"users", "authorized_keys", "ssh_authorized_keys"},
	{"write_files", "mode", "permissions"},
	{"write_files", "perms", "permissions"},
	{"write_files", "user", "owner"},
	{"", "authorized_keys", "ssh_authorized_keys"},
	{"", "commands", "runcmd"},
	{"", "run_commands", "runcmd"},
	{"", "files", "write_files"},
	{"", "install_packages", "packages"},
	{"", "ssh_password_auth", "ssh_pwauth"},
	{"", "password_authentication", "ssh_pwauth"},
}

// strayKey objects to a key that the schema lacks only if it is plainly meant as
// another. Any other may be one that a later release or a distribution adds.
func strayKey(config ir.Value, path, known []string) []Fault {
	top, key, around := path[0], path[len(path)-1], inspect.At(config, path[:len(path)-1])
	inUser := (top == "users" || top == "user") && len(path) > 1
	if around.IsWhollySecret() {
		return nil
	}
	f := Fault{Path: path, OfKey: true, Message: "cloud-init has no key " + strconv.Quote(key), Effect: "it is passed over"}
	if len(path) > 1 {
		f.Message += " in " + label(config, path[:len(path)-1])
	}
	underscored := strings.ReplaceAll(key, "-", "_")
	meant, certain := spelling.Nearest(key, known)
	if slices.Contains(known, underscored) {
		if meant, certain = underscored, true; inUser {
			return nil // a user's keys may be written either way
		}
	}
	for _, w := range otherWords {
		if (w.under == top || w.under == "" && len(path) == 1) && w.written == underscored {
			meant, certain = w.meant, true
		}
	}
	switch {
	case certain || meant != "" && spelling.IsSlip(squeezed(key), squeezed(meant)) || squeezed(key) == squeezed(meant) && meant != "":
		f.Help = fmt.Sprintf("did you mean %q?", meant)
	case len(path) == 1 && underscored == "cloud_config":
		f.Help = "put its keys at the top"
	case len(path) > 1 && IsKey(key) && (inUser || top == "write_files" || top == "chpasswd"):
		f.Help = "it belongs at the top of the cloud-config: indent it less"
	default:
		return nil
	}
	return []Fault{f}
}

// squeezed leaves out what separates the words of a key.
func squeezed(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", "")
}
