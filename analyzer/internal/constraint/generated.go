package constraint

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// samples is how many strings are drawn. A failure that is rarer may be missed.
const samples = 200

// generated is the offer of a string that is made of known text and of the values
// of OS::Heat::RandomString resources. Its witnesses are drawn as Heat draws, from
// a fixed seed, so they have nothing to do with any stack's secret.
type generated struct {
	node   *ir.Node // the first generator
	pieces []piece
	length int
}

// A piece is known text, or what a generator gives.
type piece struct {
	text      string
	generator *ir.Node
}

// generatedBy returns nil unless all that is not known of v is generated.
func generatedBy(graph *ir.Graph, v ir.Value) *generated {
	if !v.IsHole() {
		return nil
	}
	g := &generated{}
	for _, part := range v.Parts() {
		switch n := generatorOf(graph, part); {
		case n != nil:
			g.pieces = append(g.pieces, piece{generator: n})
			g.length += int(n.Properties.Get("length").Int())
			g.node = cmp.Or(g.node, n)
		case part.Kind() == ir.StringKind && !part.IsSecret():
			g.pieces = append(g.pieces, piece{text: part.Text()})
			g.length += utf8.RuneCountInString(part.Text())
		default:
			return nil
		}
	}
	if g.node == nil || g.length > maxWitnessLength {
		return nil
	}
	return g
}

// generatorOf returns the RandomString whose value v is, unchanged.
func generatorOf(graph *ir.Graph, v ir.Value) *ir.Node {
	sources := v.Sources()
	if len(sources) != 1 || sources[0].Node == "" {
		return nil
	}
	n := graph.Node(sources[0].Node)
	if n == nil || n.Type != heat.RandomString || n.Properties.IsSecret() || n.Properties.IsPoisoned() || !n.ExternalID.IsNull() {
		return nil
	}
	// What is computed from the value has its source, but not the length in its type.
	length, promised := n.Properties.Get("length"), conform.First(v.Type(), ir.Length)
	isValue := promised.Span == length.Origin() && ir.Equal(promised.Min, length)
	if length.Kind() != ir.IntKind || !isValue && v.Kind() != ir.ReferenceKind {
		return nil
	}
	return n
}

func (g *generated) witnesses(d demand) (values []ir.Value) {
	count := samples
	switch {
	case d.of.Kind == ir.ListType, d.ofItem, d.Kind == "" && d.of.Kind == ir.StringType:
		return nil
	case d.Kind == ir.Length:
		return []ir.Value{ir.String(strings.Repeat("a", g.length))}
	case g.length > 1024:
		count = 1
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		var text strings.Builder
		for _, p := range g.pieces {
			drawn, ok := draw(p, random)
			if !ok {
				return nil
			}
			text.WriteString(drawn)
		}
		values = append(values, ir.String(text.String()))
	}
	return values
}

func draw(p piece, random *rand.Rand) (string, bool) {
	if p.generator == nil {
		return p.text, true
	}
	properties := p.generator.Properties
	sets := ir.List(properties.Get("character_classes"), properties.Get("character_sequences"))
	if !sets.IsKnown() {
		return "", false
	}
	length := int(properties.Get("length").Int())
	var text, alphabet []rune
	for _, set := range slices.Concat(sets.Items()[0].Items(), sets.Items()[1].Items()) {
		letters := []rune(set.Get("sequence").Text() + heat.CharacterClasses[set.Get("class").Text()])
		for least := set.Get("min").Int(); least > 0 && len(letters) > 0 && len(text) < length; least-- {
			text = append(text, letters[random.IntN(len(letters))])
		}
		alphabet = append(alphabet, letters...)
	}
	for len(text) < length && len(alphabet) > 0 {
		text = append(text, alphabet[random.IntN(len(alphabet))])
	}
	random.Shuffle(len(text), func(i, j int) { text[i], text[j] = text[j], text[i] })
	return string(text), len(text) == length
}

// excludes is sure only of the length: samples prove nothing about the rest.
func (g *generated) excludes(d demand) bool { return d.Kind == ir.Length }

func (g *generated) describe(witness ir.Value, always bool) (string, ir.Related) {
	name := g.node.Resource.Name
	if always {
		return fmt.Sprintf("the value made with %q has %s", name, phrase.Count(g.length, "character")),
			ir.Related{Span: g.node.Place("length"), Message: "generated here"}
	}
	return fmt.Sprintf("%q can generate a value such as %s", name, show(witness)),
		ir.Related{Span: g.node.Resource.NameSpan, Message: "generated here"}
}
