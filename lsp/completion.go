package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
	"github.com/hotc-project/hotc/lsp/internal/grammar"
)

// maxItems keeps an answer quick. The client asks again as the word grows.
const maxItems = 300

func (s *server) completion(_ context.Context, p *protocol.CompletionParams) (*protocol.CompletionList, error) {
	v, offset := s.viewAt(p.TextDocumentPositionParams)
	text := v.Self.File.Text()
	place := cursor.At(text, offset)
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	if !place.Key && !place.Value || isUnwanted(p, place, offset) {
		return list, nil
	}
	typed := text[place.Start:offset]
	options := grammar.At(v.Index, v.Self, place, typed)
	if !s.client.snippets {
		options = slices.DeleteFunc(options, func(o grammar.Option) bool { return o.Kind == grammar.Snippet })
	}
	slices.SortStableFunc(options, func(a, b grammar.Option) int { return cmp.Compare(rank(a), rank(b)) })
	if list.IsIncomplete = len(options) > maxItems; list.IsIncomplete {
		options = narrow(options, typed)
	}
	word := rangeOf(ir.Span{File: v.Self.File, Start: place.Start, End: place.End})
	for i, o := range options {
		item := itemOf(o)
		item.SortText.Set(fmt.Sprintf("%03d", i))
		insertion, isSnippet := s.insertion(o, place)
		if item.TextEdit = (&protocol.TextEdit{Range: word, NewText: insertion}); isSnippet {
			item.InsertTextFormat = protocol.InsertTextFormatSnippet
		}
		list.Items = append(list.Items, item)
	}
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

func itemOf(o grammar.Option) protocol.CompletionItem {
	kinds := [...]protocol.CompletionItemKind{
		grammar.Property: protocol.CompletionItemKindProperty, grammar.Keyword: protocol.CompletionItemKindKeyword,
		grammar.Name: protocol.CompletionItemKindVariable, grammar.Value: protocol.CompletionItemKindValue,
		grammar.Type: protocol.CompletionItemKindClass, grammar.File: protocol.CompletionItemKindFile,
		grammar.Folder: protocol.CompletionItemKindFolder, grammar.Function: protocol.CompletionItemKindFunction,
		grammar.Snippet: protocol.CompletionItemKindSnippet,
	}
	item := protocol.CompletionItem{Label: o.Label, Kind: kinds[o.Kind]}
	if o.Required {
		o.Detail = strings.TrimPrefix(o.Detail+", required", ", ")
	}
	if o.Detail != "" {
		item.Detail.Set(o.Detail)
	}
	if o.Doc != "" {
		item.Documentation = protocol.String(o.Doc) // plain text, so nothing in it is markup
	}
	if o.Deprecated {
		item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
	}
	return item
}

// insertion returns the text that takes the word's place.
func (s *server) insertion(o grammar.Option, place cursor.Place) (text string, isSnippet bool) {
	switch text = o.Label; {
	case o.Snippet != "" && s.client.snippets:
		return o.Snippet, true
	case o.Snippet != "": // a call, left open for its argument
		opening, _, _ := strings.Cut(o.Snippet, "$1")
		return opening, false
	case place.Quoted:
		return text, false
	case o.Kind != grammar.Value && needsQuotes(text):
		text = strconv.Quote(text)
	}
	if o.IsKey && !place.HasColon {
		text += ": "
	}
	return text, false
}

func needsQuotes(text string) bool {
	// A long text of these characters is plain, which spares asking the parser.
	const ordinary, longestBoolean = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/0123456789-.:", len("false")
	if len(text) > longestBoolean && strings.Trim(text, ordinary) == "" && !strings.HasSuffix(text, ":") &&
		(text[0] >= 'A' || strings.HasPrefix(text, "../")) {
		return false
	}
	return !compiler.IsPlain(text)
}
