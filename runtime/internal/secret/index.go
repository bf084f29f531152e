package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

const (
	// shortSecret is the length below which a secret counts only as a whole word,
	// since inside one it would match by chance.
	shortSecret = 4
	// telling is the length from which a line of a secret, or a part of a key, is
	// no accident.
	telling = 8
	// base64Depth allows for an encoded file in encoded user data.
	base64Depth = 2
)

// An Index finds secrets in a time that does not depend on their number. The zero
// Index is empty. It is safe for concurrent use.
type Index struct {
	mu       sync.RWMutex
	added    map[string]bool
	patterns trie
	base     *Index // has further secrets, or is nil
}

// With returns an index of x's secrets and these, at the cost of these alone.
func (x *Index) With(secrets Set) *Index {
	joined := &Index{base: x}
	joined.Add(secrets)
	return joined
}

// read returns the tries to search, which do not change until release is called.
func (x *Index) read() (f finder) {
	for layer := x; layer != nil; layer = layer.base {
		layer.mu.RLock()
		if len(layer.added) > 0 {
			f = append(f, &layer.patterns)
		}
	}
	return f
}

func (x *Index) release() {
	for layer := x; layer != nil; layer = layer.base {
		layer.mu.RUnlock()
	}
}

// IsEmpty reports whether there is no secret to find.
func (x *Index) IsEmpty() bool {
	defer x.release()
	return len(x.read()) == 0
}

// A pattern is a text to look for.
type pattern struct {
	// weak is set for a short line of a secret. It is masked, but marks no value as secret.
	weak bool
	// before and after say that the secret goes on there with quotes or the like.
	before, after bool
}

// Add makes the index find these secrets too.
func (x *Index) Add(secrets Set) {
	if len(secrets) == 0 {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.added == nil {
		x.added = map[string]bool{}
	}
	for _, secret := range secrets {
		if x.added[secret] {
			continue
		}
		x.added[secret] = true
		x.add(secret, false)
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); line != secret && len(line) >= shortSecret {
				x.add(line, len(line) < telling)
			}
		}
	}
}

func (x *Index) add(text string, weak bool) {
	x.patterns.insert(text, pattern{weak: weak})
	text = strings.TrimSpace(text)
	bare := viewOf(text).unescaped().unquoted().text
	x.patterns.insert(strings.Trim(bare, " "), pattern{
		weak:   weak,
		before: strings.HasPrefix(bare, " ") || strings.HasPrefix(text, `\`),
		after:  strings.HasSuffix(bare, " ") || strings.HasSuffix(text, `\`),
	})
}

// MarkSecrets marks the strings and numbers in v that repeat a secret, and the maps that
// have one for a key.
func (x *Index) MarkSecrets(v ir.Value) ir.Value {
	f := x.read()
	defer x.release()
	if len(f) == 0 {
		return v
	}
	return f.markSecrets(v)
}

func (f finder) markSecrets(v ir.Value) ir.Value {
	if v.IsWhollySecret() {
		return v
	}
	isSecretKey := func(key string) bool {
		return slices.ContainsFunc(f.find(key, base64Depth), func(m match) bool { return !m.weak && m.end-m.start >= min(len(key), telling) })
	}
	isSecretText := func(text string) bool {
		return slices.ContainsFunc(f.find(text, base64Depth), func(m match) bool { return !m.weak })
	}
	if slices.ContainsFunc(v.Keys(), isSecretKey) || slices.ContainsFunc(textsOf(v), isSecretText) {
		return v.Secret()
	}
	return v.MapChildren(f.markSecrets)
}

// Mask hides the secrets in a message, also where it quotes them, encodes them or
// repeats one line of them. A message must be masked before it is cut.
func (x *Index) Mask(message string) string {
	f := x.read()
	defer x.release()
	if len(f) == 0 {
		return message
	}
	var masked strings.Builder
	done := 0
	for _, m := range merged(f.find(message, base64Depth)) {
		masked.WriteString(message[done:m.start])
		masked.WriteString(ir.Mask)
		done = m.end
	}
	return masked.String() + message[done:]
}
