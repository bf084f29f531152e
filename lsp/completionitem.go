package lsp

import (
	"fmt"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/lsp/internal/cursor"
	"github.com/hotc-project/hotc/lsp/internal/grammar"
)

// fill gives a list the options, in their order. If the client lets it, the list
// says once which word they replace.
func (s *server) fill(list *protocol.CompletionList, options []grammar.Option, f *ir.File, place cursor.Place) {
	word := rangeOf(ir.Span{File: f, Start: place.Start, End: place.End})
	if s.client.sharedRange {
		list.ItemDefaults = &protocol.CompletionItemDefaults{EditRange: &word}
	}
	list.Items = make([]protocol.CompletionItem, len(options))
	for i, o := range options {
		item := s.itemOf(o)
		item.SortText.Set(fmt.Sprintf("%03d", i))
		text, isSnippet := s.insertion(o, place)
		if isSnippet {
			item.InsertTextFormat = protocol.InsertTextFormatSnippet
		}
		switch {
		case !strings.Contains(text, "\n"):
		case s.client.indentsIfTold:
			item.InsertTextMode = protocol.InsertTextModeAdjustIndentation
		case !s.client.indents:
			text = strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", int(word.Start.Character)))
		}
		if s.client.sharedRange {
			item.TextEditText.Set(text)
		} else {
			item.TextEdit = &protocol.TextEdit{Range: word, NewText: text}
		}
		list.Items[i] = item
	}
}

func (s *server) itemOf(o grammar.Option) protocol.CompletionItem {
	kinds := [...]protocol.CompletionItemKind{
		grammar.Property: protocol.CompletionItemKindProperty, grammar.Keyword: protocol.CompletionItemKindKeyword,
		grammar.Name: protocol.CompletionItemKindVariable, grammar.Value: protocol.CompletionItemKindValue,
		grammar.Type: protocol.CompletionItemKindClass, grammar.File: protocol.CompletionItemKindFile,
		grammar.Folder: protocol.CompletionItemKindFolder, grammar.Function: protocol.CompletionItemKindFunction,
		grammar.Snippet: protocol.CompletionItemKindSnippet,
	}
	item := protocol.CompletionItem{Label: o.Label, Kind: kinds[o.Kind]}
	if o.Kind == grammar.Folder && !s.client.allItemKinds { // the protocol's first version lacks it
		item.Kind = protocol.CompletionItemKindFile
	}
	if o.Required {
		o.Detail = strings.TrimPrefix(o.Detail+", required", ", ")
	}
	if o.Detail != "" {
		item.Detail.Set(o.Detail)
	}
	if o.Doc != "" {
		item.Documentation = protocol.String(o.Doc) // plain text, so nothing in it is markup
	}
	if o.Deprecated && s.client.deprecatedTag {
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
	return !syntax.IsPlain(text)
}
