package cloudinit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// traps returns the faults that the schema lets pass.
func traps(config ir.Value) (faults []Fault) {
	each := func(key string, check func(item ir.Value) []Fault) {
		for i, item := range config.Get(key).Items() {
			for _, f := range check(item) {
				f.Path = append([]string{key, strconv.Itoa(i)}, f.Path...)
				faults = append(faults, f)
			}
		}
	}
	made := collect.Set(collect.Map(config.Get("users").Items(), func(user ir.Value) string { return user.Get("name").Text() + user.Text() }))
	each("write_files", func(file ir.Value) []Fault {
		return slices.Concat(checkPermissions(file.Get("permissions")), checkEncoding(file), checkOwner(file, made))
	})
	if config.Get("users", "name").Kind() == ir.StringKind {
		faults = append(faults, Fault{
			Path: []string{"users"}, Message: "users is one user's settings, and not a list of users",
			Effect: "the user is not made", Help: "put a dash before name",
		})
	}
	each("users", checkUser)
	each("ssh_authorized_keys", checkKey)
	each("packages", checkPackage)
	for _, f := range checkPackage(config.Get("packages")) {
		f.Path = []string{"packages"}
		faults = append(faults, f)
	}
	each("runcmd", checkArguments)
	each("bootcmd", checkArguments)
	return append(faults, checkFiles(config)...)
}

func checkPermissions(v ir.Value) []Fault {
	const allBits = 0o777
	f := Fault{Path: []string{"permissions"}}
	digits := strconv.FormatInt(v.Int(), 10)
	_, notOctal := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(v.Text()), "0o"), 8, 32)
	switch {
	case v.IsSecret():
		return nil
	case v.Kind() == ir.StringKind && notOctal != nil && v.Text() != "":
		f.Message, f.Effect, f.Help = fmt.Sprintf("the permissions %s are not octal digits", v), "the file gets the mode 0644", "write them as in '0755'"
	// 420 is right for 0644, and is what a tool writes for it.
	case v.Origin().Text() == digits && !strings.ContainsAny(digits, "89-") && (v.Int() > allBits || slices.Contains([]int64{400, 440, 444, 500}, v.Int())):
		f.Message, f.Effect = fmt.Sprintf("the permissions %s are read as a decimal number", digits), fmt.Sprintf("the file gets the mode %#o", v.Int())
		f.Help = fmt.Sprintf("write '0%s'", digits)
	default:
		return nil
	}
	return []Fault{f}
}

func checkEncoding(file ir.Value) []Fault {
	encoding, content := strings.ToLower(file.Get("encoding").Text()), file.Get("content").Text()
	isForeign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("+/= \t\r\n", r)
	}
	f := Fault{Path: []string{"encoding"}, Effect: "cloud-init fails at this file, or writes other bytes"}
	switch {
	case strings.HasSuffix(encoding, "64") && strings.ContainsFunc(content, isForeign) && strings.ContainsAny(strings.TrimSpace(content), " \n"): // one word may be a placeholder
		f.Message, f.Help = "the content of this file is not base64", "leave the encoding out: neither get_file nor Fn::Base64 encodes text"
	case (encoding == "gz" || encoding == "gzip") && strings.HasPrefix(content, "H4sI"):
		f.Message, f.Help = "the content of this file is gzip in base64", "write gz+b64"
	default:
		return nil
	}
	return []Fault{f}
}

// checkOwner lets the users pass that an image may have already.
func checkOwner(file ir.Value, made map[string]bool) []Fault {
	owner, _, _ := strings.Cut(file.Get("owner").Text(), ":")
	if deferred := file.Get("defer"); !made[owner] || deferred.IsHole() || deferred.Truthy() || owner == "" || owner == "root" || isUsualUser(owner) {
		return nil
	}
	return []Fault{{
		Path: []string{"owner"}, Message: "the owner of this file is a user that cloud-init makes only after it has written the files",
		Effect: "cloud-init fails at this file, and writes none of those after it", Help: "add defer: true",
	}}
}

func isUsualUser(name string) bool {
	return slices.Contains([]string{"almalinux", "centos", "cloud-user", "core", "debian", "ec2-user", "fedora", "opensuse", "rocky", "ubuntu"}, name)
}

func checkUser(user ir.Value) (faults []Fault) {
	const oldestHash = 13 // the length of one from DES, which has no $
	get := func(key string) ir.Value {
		if v, has := user.Lookup(key); has {
			return v
		}
		return user.Get(strings.ReplaceAll(key, "_", "-"))
	}
	for _, key := range []string{"ssh_authorized_keys", "ssh-authorized-keys"} {
		for i, item := range user.Get(key).Items() {
			for _, f := range checkKey(item) {
				f.Path = []string{key, strconv.Itoa(i)}
				faults = append(faults, f)
			}
		}
	}
	if user.Get("sudo").Bool() {
		faults = append(faults, Fault{
			Path: []string{"sudo"}, Message: "sudo takes a rule, and not true", Effect: "cloud-init fails at this user, and makes none of those after it",
			Help: "write a rule such as ALL=(ALL) NOPASSWD:ALL",
		})
	}
	if hash := user.Get("passwd").Text(); hash != "" && !strings.ContainsAny(hash[:1], "$*!") && len(hash) != oldestHash {
		return append(faults, Fault{
			Path: []string{"passwd"}, OfKey: true, Message: "passwd takes a password's hash, and this is none",
			Effect: "no password opens the account", Help: "give the output of mkpasswd, or use plain_text_passwd",
		})
	}
	if user.Kind() != ir.MapKind || !get("lock_passwd").IsNull() || !get("ssh_authorized_keys").IsNull() || !get("ssh_import_id").IsNull() {
		return faults
	}
	for _, key := range []string{"passwd", "hashed_passwd", "plain_text_passwd"} {
		if v := user.Get(key); (v.IsHole() || v.Truthy()) && !strings.HasPrefix(v.Text(), "*") && !strings.HasPrefix(v.Text(), "!") {
			return append(faults, Fault{
				Path: []string{key}, OfKey: true, Message: "cloud-init locks this password, and the user has no key",
				Effect: "nobody can log in as this user", Help: "add lock_passwd: false",
			})
		}
	}
	return faults
}

// checkKey knows that the id of whatever a stack makes is no public key. That of a key pair is its name.
func checkKey(key ir.Value) []Fault {
	f := Fault{Effect: "it lets nobody in", Help: "give the text of a public key, such as a key pair's attribute public_key"}
	switch sources := key.Sources(); {
	case key.Kind() == ir.ReferenceKind || namesKeyPair(key):
		f.Message = "this is a name or an id, and not a public key"
	case len(sources) == 1 && sources[0].Name == "private_key" && sources[0].Node != "" || strings.Contains(key.Text(), "PRIVATE KEY-----"):
		f.Message = "this is a private key, and not a public one"
	default:
		return nil
	}
	return []Fault{f}
}

func namesKeyPair(v ir.Value) bool {
	for step := v.Trail(); step != nil; step = step.Previous {
		if p := step.Parameter; p != nil && slices.ContainsFunc(p.Type.Constraints, func(c ir.Constraint) bool { return c.Text == "nova.keypair" }) {
			return true
		}
	}
	return false
}

// checkPackage lets a group, an option and a version's bound pass, which may have spaces.
func checkPackage(name ir.Value) []Fault {
	if text := strings.TrimSpace(name.Text()); !strings.ContainsAny(text, ", ") || strings.ContainsAny(text, "@<>=") || text[0] == '-' {
		return nil
	}
	return []Fault{{Message: "all of this is taken for the name of one package", Effect: "the package is not found", Help: "make each name an item of a list"}}
}

// checkArguments looks at a command that is a list, each of whose items cloud-init quotes.
func checkArguments(command ir.Value) []Fault {
	words := collect.Map(command.Items(), ir.Value.Text)
	if len(words) == 0 {
		return nil
	}
	const help = "write the command as one string"
	if first, _, spaced := strings.Cut(strings.TrimSpace(words[0]), " "); spaced && (len(words) == 1 || !strings.Contains(first, "/")) {
		return []Fault{{Path: []string{"0"}, Message: "all of this is taken for the name of a program", Effect: "the command is not found", Help: help}}
	}
	takesOperators := func(word string) bool {
		return slices.Contains([]string{"eval", "expr", "ssh", "watch", "test", "tr", "cut", "-F", "-d", "-t"}, word)
	}
	at := slices.IndexFunc(words, func(word string) bool { return slices.Contains([]string{">", ">>", "|", "&&", "||", "2>&1"}, word) })
	if at < 0 || slices.ContainsFunc(words[:at], takesOperators) || slices.Contains(words[:at], "") {
		return nil
	}
	return []Fault{{
		Path: []string{strconv.Itoa(at)}, Message: fmt.Sprintf("in a command that is a list, %s is only an argument", command.Items()[at]),
		Effect: "no shell acts on it", Help: help,
	}}
}

// DropsDefaultUser reports whether a server with this cloud-config is sure to lack the user who gets the key pair.
func DropsDefaultUser(config ir.Value) bool {
	users, root := config.Get("users"), config.Get("disable_root")
	if users.Kind() != ir.ListKind || !config.Get("user").IsNull() || !config.Get("system_info").IsNull() || !root.IsNull() && !root.Bool() {
		return false
	}
	return !slices.ContainsFunc(users.Items(), func(user ir.Value) bool {
		if user.Kind() == ir.MapKind {
			user = user.Get("name") // without one it stands for the default
		}
		return user.Kind() != ir.StringKind || strings.Contains(user.Text(), "default")
	})
}

// CanLogIn reports whether an item of users may have a key or a password of its own.
func CanLogIn(user ir.Value) bool {
	return slices.ContainsFunc(user.Keys(), func(key string) bool {
		return strings.HasPrefix(key, "ssh") || strings.HasSuffix(key, "passwd") && !strings.HasPrefix(key, "lock")
	})
}
