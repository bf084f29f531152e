// Package secret finds a stack's secrets again in what clouds and guests say.
//
// A secret comes back quoted, escaped or encoded, often several times over. No list
// of such forms would be complete, so the package works the other way: it undoes
// what it can in both the secret and the text, and compares what is left.
package secret

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A Set holds secret texts, which a cloud or a guest may repeat. Each call of a
// method reads all of them: for many calls, keep an [Index].
type Set []string

// In returns the secrets that the values hold: strings and numbers, at any depth.
func In(values ...ir.Value) (found Set) {
	for _, v := range values {
		if v.IsSecret() {
			for s := range v.Scalars() {
				if s.IsSecret() {
					found = append(append(found, textsOf(s)...), partsOf(s.Text())...)
				}
			}
		}
	}
	return found
}

// textsOf returns the ways to write a string or a number.
func textsOf(v ir.Value) []string {
	switch {
	case v.Kind() == ir.IntKind:
		return []string{v.PythonText(), v.PythonText() + ".0"}
	case v.Kind() == ir.FloatKind && !math.IsInf(v.Float(), 0):
		return []string{v.PythonText(), strconv.FormatFloat(v.Float(), 'f', -1, 64)}
	case v.Text() != "":
		return []string{v.Text()}
	}
	return nil
}

// partsOf returns the values in a text that is a JSON object or list.
func partsOf(text string) (parts []string) {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	v, _ := ir.ParseJSON(text) // other text has no parts
	for s := range v.Scalars() {
		if texts := textsOf(s); len(texts) > 0 && len(texts[0]) >= shortSecret {
			parts = append(parts, texts...)
		}
	}
	return parts
}

// MarkSecrets is [Index.MarkSecrets] for the set.
func (s Set) MarkSecrets(v ir.Value) ir.Value { return new(Index).With(s).MarkSecrets(v) }

// Mask is [Index.Mask] for the set.
func (s Set) Mask(message string) string { return new(Index).With(s).Mask(message) }

// OneLiners leaves out the scripts. One is secret if it holds a password, but its lines are those of other scripts too.
func (s Set) OneLiners() Set {
	return slices.DeleteFunc(slices.Clone(s), func(text string) bool { return strings.Contains(text, "\n") })
}
