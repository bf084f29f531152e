package engine

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/provider"
	"github.com/hotc-project/hotc/runtime/internal/software"
)

// shortestSecret is the length below which a secret is not looked for inside
// other text, where it would match by chance.
const shortestSecret = 4

// secrets are the secret strings of a resource, which a cloud may repeat.
type secrets []string

func secretsIn(values ...ir.Value) (found secrets) {
	for _, v := range values {
		if v.IsSecret() {
			eachString(v, func(s ir.Value) {
				if s.IsSecret() && s.Text() != "" {
					found = append(found, s.Text())
				}
			})
		}
	}
	return found
}

func secretsOf(r *provider.Resource) secrets {
	return secretsIn(r.Properties, r.Metadata, r.Reference, r.Attributes, r.Data)
}

// secretsNamedBy returns the secrets of the resources whose ids are in v. An
// attribute may describe those too, as a port's does its network.
func (r *run) secretsNamedBy(v ir.Value) (found secrets) {
	seen := map[string]bool{}
	var visit func(ir.Value)
	visit = func(v ir.Value) {
		for _, id := range append(v.Keys(), v.Text()) {
			if record := r.state.Find(id); record != nil && !seen[id] {
				seen[id], found = true, append(found, secretsIn(record.Properties.Value)...)
			}
		}
		for _, item := range v.Items() {
			visit(item)
		}
		for _, e := range v.Entries() {
			visit(e.Value)
		}
	}
	visit(v)
	return found
}

// A vault holds the secrets that a run has met so far. A guest may repeat any of
// them, even one that reached it as a small part of a script.
type vault struct {
	mu      sync.Mutex
	all     secrets
	known   map[string]bool
	learned sync.Map // the stacks whose parameters are in it
}

func (v *vault) learn(values ...ir.Value) {
	for _, secret := range secretsIn(values...) {
		v.mu.Lock()
		if v.known == nil {
			v.known = map[string]bool{}
		}
		if !v.known[secret] {
			v.known[secret], v.all = true, append(v.all, secret)
		}
		v.mu.Unlock()
	}
}

func (v *vault) learnParameters(stack *ir.Stack) {
	if _, seen := v.learned.Load(stack); !seen {
		v.learn(stack.Parameters)
		v.learned.Store(stack, true)
	}
}

// heardBy returns the secrets if the type passes on what guests say.
func (v *vault) heardBy(typeName string) secrets {
	if !software.IsDeployment(typeName) && !software.IsCondition(typeName) {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clip(v.all)
}

func eachString(v ir.Value, visit func(ir.Value)) {
	if v.Kind() == ir.StringKind {
		visit(v)
	}
	for _, item := range v.Items() {
		eachString(item, visit)
	}
	for _, e := range v.Entries() {
		eachString(e.Value, visit)
	}
}

// taint marks the strings in v that repeat a secret, and the maps that have one for a key.
func (s secrets) taint(v ir.Value) ir.Value {
	if len(s) == 0 || v.IsWhollySecret() {
		return v
	}
	if slices.ContainsFunc(v.Keys(), func(key string) bool { return slices.Contains(s, key) }) {
		return v.Secret()
	}
	text := v.Text()
	return v.MapChildren(s.taint).SecretIf(text != "" && slices.ContainsFunc(s, func(secret string) bool {
		return text == secret || len(secret) >= shortestSecret && strings.Contains(text, secret)
	}))
}

// mask hides the secrets in a message, also where it quotes them, encodes them
// or repeats one line of them.
func (s secrets) mask(message string) string {
	var forms []string
	for _, secret := range s {
		quoted, inJSON := strconv.Quote(secret), ir.String(secret).PythonJSON()
		forms = append(forms, secret, quoted[1:len(quoted)-1], inJSON[1:len(inJSON)-1], base64.StdEncoding.EncodeToString([]byte(secret)))
		inPython := ir.List(ir.String(secret)).PythonText()
		forms = append(forms, inPython[len("['"):len(inPython)-len("']")], url.PathEscape(secret), url.QueryEscape(secret), html.EscapeString(secret))
		forms = append(forms, asLatin1(secret), strings.Join(strings.Fields(secret), " "))
		for line := range strings.Lines(secret) {
			forms = append(forms, strings.TrimSpace(line))
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		if len(form) >= shortestSecret {
			message = strings.ReplaceAll(message, form, ir.Mask)
		} else if form != "" {
			message = strings.NewReplacer(`"`+form+`"`, ir.Mask, `'`+form+`'`, ir.Mask).Replace(message)
		}
	}
	return message
}

// asLatin1 garbles text as a Python service does when it quotes a part of a URL.
func asLatin1(text string) string {
	letters := make([]rune, len(text))
	for i := range letters {
		letters[i] = rune(text[i])
	}
	return string(letters)
}

// A maskedError has the text of its cause without the secrets.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// masked returns a provider's error without the resource's secrets, or any further ones.
func masked(err error, r *provider.Resource, further ...string) error {
	if err == nil {
		return nil
	}
	return maskedError{append(secretsOf(r), further...).mask(err.Error()), err}
}
