package bind

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

// lostDefaults finds the defaults that the declaration does not hold: one under a
// misspelt key, and one that is given twice, which only the text still has.
func lostDefaults(p *ir.Parameter) []ir.Span {
	if p.Body == nil {
		return nil
	}
	var places []ir.Span
	for _, pair := range p.Body.Pairs {
		if meant, _ := spelling.Nearest(pair.Key, []string{"default", "value"}); meant != "" || pair.Key == "value" {
			places = append(places, pair.Value.Place())
		}
	}
	body, written := p.Body.Span, blockDefault
	if strings.HasPrefix(body.Text(), "{") {
		written = flowDefault
	}
	if strings.Count(strings.ToLower(body.Text()), "default") < 2 && p.Default != nil {
		return places
	}
	for _, match := range written().FindAllStringSubmatchIndex(body.Text(), -1) {
		if at := (ir.Span{File: body.File, Start: body.Start + match[2], End: body.Start + match[3]}); !at.Contains(p.Default.Place()) {
			places = append(places, at)
		}
	}
	return places
}

var (
	blockDefault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[ \t]*default[ \t]*:[ \t]*(\S(?:.*\S)?)`)
	})
	flowDefault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[{,]\s*["']?default["']?\s*:\s*("(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^,}\n]+)`)
	})
)
