package function_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

// samples has arguments of the right form, in which each ? becomes a short text
// and each * any value.
var samples = map[string]string{
	"Join":                  `[?, [?, ?, null]]`,
	"JoinMultiple":          `[?, [?, *], *]`,
	"Fn::Replace Replace":   `[{?: ?, ?: *}, ?]`,
	"ReplaceJson":           `{"template": ?, "params": {?: *, ?: ?, ?: ?}}`,
	"ReplaceJsonVeryStrict": `{"template": ?, "params": {?: *}}`,
	"Repeat":                `{"for_each": {?: [?, ?], ?: [?]}, "template": [?, *, {?: ?}]}`,
	"RepeatWithNestedLoop":  `{"for_each": {?: [?], ?: *}, "template": *, "permutations": false}`,
	"RepeatWithMap":         `{"for_each": {?: [*], ?: *}, "template": *}`,
	"StrSplit":              `[?, *, *]`,
	"Split":                 `["a", ?]`,
	"Digest":                `["sha1", ?]`,
	"MakeURL":               `{"scheme": ?, "username": ?, "password": ?, "host": ?, "port": 8, "path": ?, "query": {?: *}, "fragment": ?}`,
	"short MakeURL":         `{"scheme": "http", "host": ?, "path": ?}`,
	"ListConcat":            `[[*], *]`,
	"ListConcatUnique":      `[[*, *, ?], [*, ?]]`,
	"Filter":                `[*, *]`,
	"Contains":              `[*, *]`,
	"Equals":                `[*, *]`,
	"MapMerge":              `[{?: *}, *]`,
	"MapReplace":            `[{?: ?, ?: *}, {"keys": {?: *}, "values": {?: *}}]`,
	"Select":                `[*, *]`,
	"Base64":                `?`,
	"MemberListToMap":       `["K", "V", [".member.0.K=a", ".member.0.V=b"]]`,
}

type generator struct{ *rand.Rand }

func (g generator) fill(form string) string {
	var b strings.Builder
	for _, r := range form {
		switch r {
		case '?':
			b.WriteByte('"')
			for range g.IntN(1 + g.IntN(12)) {
				b.WriteByte("aaabb/"[g.IntN(6)])
			}
			b.WriteByte('"')
		case '*':
			forms := []string{"?", "?", "?", "null", "0", "1", "1.0", "true", "[]", "[?]", "[*, *]", "{}", "{?: *}"}
			b.WriteString(g.fill(forms[g.IntN(len(forms))]))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// change applies f to some of the values in v that a call could have given.
func (g generator) change(v ir.Value, f func(ir.Value) ir.Value) ir.Value {
	changed := func(child ir.Value) ir.Value {
		if g.IntN(4) == 0 {
			return f(child)
		}
		return g.change(child, f)
	}
	if permutations, ok := v.Lookup("permutations"); ok {
		return v.MapChildren(changed).With("permutations", permutations)
	}
	return v.MapChildren(changed)
}

// hide replaces v, or the middle of a string, with an unknown.
func (g generator) hide(v ir.Value) ir.Value {
	source := ir.Source{Name: "p"}
	switch text := v.Text(); {
	case text != "" && g.IntN(3) > 0:
		from := g.IntN(len(text))
		to := from + g.IntN(min(3, len(text)-from+1))
		return ir.Concat(ir.String(text[:from]), ir.Unknown(v.Type(), source), ir.String(text[to:]))
	case g.IntN(2) == 0:
		return ir.Unknown(v.Type(), source)
	}
	return ir.Unknown(ir.AnyType.Plain(), source)
}

// admits reports whether filling the holes of partial can give actual.
func admits(partial, actual ir.Value) bool {
	switch partial.Kind() {
	case ir.ListKind:
		return actual.Kind() == ir.ListKind && slices.EqualFunc(partial.Items(), actual.Items(), admits)
	case ir.MapKind:
		return actual.Kind() == ir.MapKind && slices.EqualFunc(partial.Entries(), actual.Entries(),
			func(p, a ir.Entry) bool { return p.Key == a.Key && admits(p.Value, a.Value) })
	case ir.UnknownKind:
		pattern := "^"
		for _, part := range partial.Parts() {
			if pattern += regexp.QuoteMeta(part.Text()); part.IsHole() {
				pattern += ".*"
			}
		}
		kind := partial.Type().Kind
		// An empty value of another type passes through filter.
		typed := kind == ir.AnyType || kind == actual.Type().Kind || !actual.Truthy()
		return typed && len(partial.Sources()) > 0 && regexp.MustCompile(pattern+"$").MatchString(actual.Text())
	default:
		return partial.PythonJSON() == actual.PythonJSON()
	}
}

// eachSample calls test with seeded arguments that pass Check.
func eachSample(t *testing.T, test func(g generator, function string, args ir.Value) error) {
	t.Helper()
	for i, function := range slices.Sorted(maps.Keys(samples)) {
		g := generator{rand.New(rand.NewPCG(1, uint64(i)))}
		for range rounds {
			args := parse(t, g.fill(samples[function]))
			if lookup(t, function).Check(written(args)) != nil {
				continue
			}
			if err := test(g, function, args); err != nil {
				t.Errorf("%s %s: %v", function, render(args), err)
				break
			}
		}
	}
}

const rounds = 1000

func TestUnknownsNeverContradict(t *testing.T) {
	eachSample(t, func(g generator, function string, args ir.Value) error {
		run := lookup(t, function).Run
		want, refused := run(args)
		hidden := g.change(args, g.hide)
		if got, fault := run(hidden); refused == nil && (fault != nil || !admits(got, want)) {
			return fmt.Errorf("gives %s, but %s gives %s, %+v", render(want), render(hidden), render(got), fault)
		}
		return nil
	})
}

func TestSecretsNeverShow(t *testing.T) {
	const word = "swordfish"
	eachSample(t, func(g generator, function string, args ir.Value) error {
		args = g.change(args, func(v ir.Value) ir.Value {
			secret := ir.String(word)
			forms := []ir.Value{secret, ir.List(secret), fields(secret, secret), ir.Concat(secret, g.hide(ir.String("")))}
			if g.IntN(2) == 0 {
				return v
			}
			return forms[g.IntN(len(forms))].Secret()
		})
		got, fault := lookup(t, function).Run(args)
		if shown := fmt.Sprintf("%s %+v", public(got), fault); strings.Contains(shown, word) {
			return fmt.Errorf("%s shows %s", render(args), shown)
		}
		return nil
	})
}

// public returns all the text in v that is not marked secret.
func public(v ir.Value) string {
	if v.IsWhollySecret() {
		return ""
	}
	text := v.Text() + strings.Join(v.Keys(), " ")
	v.MapChildren(func(child ir.Value) ir.Value {
		text += public(child)
		return child
	})
	for _, part := range v.Parts() {
		text += part.Text()
	}
	return text
}
