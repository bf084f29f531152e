// Package secret finds a stack's secrets again in what clouds and guests say.
package secret

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// shortestSecret is the length below which a secret is not looked for inside
// other text, where it would match by chance.
const shortestSecret = 4

// A Set holds secret texts, which a cloud or a guest may repeat.
type Set []string

// In returns the secrets that the values hold.
func In(values ...ir.Value) (found Set) {
	for _, v := range values {
		if v.IsSecret() {
			for s := range v.Scalars() {
				if s.IsSecret() && s.Text() != "" {
					found = append(found, s.Text())
				}
			}
		}
	}
	return found
}

// Taint marks the strings in v that repeat a secret, and the maps that have one for a key.
func (s Set) Taint(v ir.Value) ir.Value {
	if len(s) == 0 || v.IsWhollySecret() {
		return v
	}
	if slices.ContainsFunc(v.Keys(), func(key string) bool { return slices.Contains(s, key) }) {
		return v.Secret()
	}
	text := v.Text()
	return v.MapChildren(s.Taint).SecretIf(text != "" && slices.ContainsFunc(s, func(secret string) bool {
		return text == secret || len(secret) >= shortestSecret && strings.Contains(text, secret)
	}))
}

// Mask hides the secrets in a message, also where it quotes them, encodes them
// or repeats one line of them.
func (s Set) Mask(message string) string {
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
