package builtin

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"slices"

	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/provider"
)

// randomString is OS::Heat::RandomString. Its reference is its value.
type randomString struct{ Inert }

func (randomString) Create(_ context.Context, r *provider.Resource) error {
	var seed [32]byte
	_, _ = rand.Read(seed[:])                         // it never fails
	random := mathrand.New(mathrand.NewChaCha8(seed)) //nolint:gosec // ChaCha8 with such a seed is fit for secrets
	length := int(r.Properties.Get("length").Int())

	var text, allowed []rune
	for _, property := range []string{"character_sequences", "character_classes"} {
		for _, item := range r.Properties.Get(property).Items() {
			letters := distinct([]rune(item.Get("sequence").Text() + heat.CharacterClasses[item.Get("class").Text()]))
			least := item.Get("min").Int()
			if least > int64(length-len(text)) {
				return provider.Invalid("length", "the minimums of its classes and sequences add up to more than its length")
			}
			if len(letters) == 0 && least > 0 {
				return provider.Invalid(property, "a sequence has no characters to choose from")
			}
			for range least {
				text = append(text, letters[random.IntN(len(letters))])
			}
			allowed = append(allowed, letters...)
		}
	}
	if allowed = distinct(allowed); len(allowed) == 0 {
		return provider.Invalid("character_classes", "there are no characters to choose from")
	}
	for len(text) < length {
		text = append(text, allowed[random.IntN(len(allowed))])
	}
	random.Shuffle(len(text), func(i, j int) { text[i], text[j] = text[j], text[i] })

	r.ID, r.Reference = r.Name, ir.String(string(text)).Secret()
	r.Attributes = ir.Map(ir.Entry{Key: "value", Value: r.Reference})
	return nil
}

func distinct(letters []rune) []rune {
	slices.Sort(letters)
	return slices.Compact(letters)
}
