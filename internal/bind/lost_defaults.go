package bind

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// secretDefaults are the places of the defaults of each hidden parameter.
var secretDefaults = inspect.Written[map[string][]ir.Span]{Compute: func(m *ir.Module) (places map[string][]ir.Span) {
	for _, p := range m.Parameters {
		if p.Hidden {
			collect.Put(&places, p.Name, append([]ir.Span{p.Default.Place()}, lostDefaults(p)...))
		}
	}
	return places
}}

// lostDefaults finds the defaults that the declaration does not hold: one under a
// misspelt key, and one that is given twice.
func lostDefaults(p *ir.Parameter) (places []ir.Span) {
	if p.Body == nil {
		return nil
	}
	for _, pair := range p.Body.Pairs {
		if pair.Key != "default" && meansDefault(pair.Key) {
			places = append(places, pair.Value.Place())
		}
	}
	// The tree has only the last of equal keys, so the declaration is parsed again, at its own indent.
	body, indent := p.Body.Span, ""
	if body.IsValid() && !strings.HasPrefix(body.Text(), "{") {
		before := body.File.Text()[:body.Start]
		indent = strings.Repeat(" ", utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]))
	}
	document, _ := syntax.Parse(ir.NewFile("", indent+body.Text()), syntax.Options{})
	for _, twice := range document.Duplicates {
		if at, shift := twice.LostValue.Span, body.Start-len(indent); meansDefault(twice.Key) {
			places = append(places, ir.Span{File: body.File, Start: at.Start + shift, End: at.End + shift})
		}
	}
	return places
}

func meansDefault(key string) bool {
	keys := []string{"default", "value"}
	meant, _ := spelling.Nearest(key, keys)
	return meant != "" || slices.Contains(keys, key)
}
