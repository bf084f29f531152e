package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
	"github.com/hotc-project/hotc/lsp/internal/grammar"
)

// maxItems keeps an answer quick. The client asks again as the word grows.
const maxItems = 300

// completion reads the cursor's line from the text and all else from a draft, so
// it does not wait for the parse or the check that the keystroke has set off.
func (s *server) completion(_ context.Context, p *protocol.CompletionParams) (*protocol.CompletionList, error) {
	d := s.workspace.Draft(nameOf(p.TextDocument.URI), func(f *ir.File) int { return offsetOf(f, p.Position) })
	text, offset := d.Text.Text(), d.Offset
	place := cursor.At(text, offset)
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if !place.Key && !place.Value || isUnwanted(p, place, offset) {
		return list, nil
	}
	typed := text[place.Start:offset]
	options := grammar.At(d.Index, d.Self, place, typed)
	if !s.client.snippets {
		options = slices.DeleteFunc(options, func(o grammar.Option) bool { return o.Kind == grammar.Snippet })
	}
	slices.SortStableFunc(options, func(a, b grammar.Option) int { return cmp.Compare(rank(a), rank(b)) })
	if list.IsIncomplete = len(options) > maxItems; list.IsIncomplete {
		options = narrow(options, typed)
	}
	s.fill(list, options, d.Text, place)
	return list, nil
}

// isUnwanted is true of a space that only indents, and of a colon that ends a key.
func isUnwanted(p *protocol.CompletionParams, place cursor.Place, offset int) bool {
	switch *orZero(p.Context.TriggerCharacter) {
	case " ":
		return place.Start != offset || place.Key && !place.InBrackets
	case ":":
		return place.Key && !place.InBrackets
	}
	return false
}

func rank(o grammar.Option) int {
	switch {
	case o.Required:
		return -1
	case o.Deprecated:
		return int(grammar.Snippet) + 1
	}
	return int(o.Kind)
}

// narrow keeps the options that have the typed text, and then those that have its
// letters in order.
func narrow(options []grammar.Option, typed string) []grammar.Option {
	var exact, loose []grammar.Option
	typed = strings.ToLower(typed)
	for _, o := range options {
		if label := strings.ToLower(o.Label); strings.Contains(label, typed) {
			exact = append(exact, o)
		} else if hasInOrder(label, typed) {
			loose = append(loose, o)
		}
	}
	exact = append(exact, loose...)
	return exact[:min(maxItems, len(exact))]
}

func hasInOrder(text, letters string) bool {
	for _, letter := range letters {
		var found bool
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}
