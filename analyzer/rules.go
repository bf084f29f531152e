package analyzer

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"

	// The families, each of which defines its rules.
	_ "github.com/hotc-project/hotc/analyzer/internal/alarm"
	_ "github.com/hotc-project/hotc/analyzer/internal/backend"
	_ "github.com/hotc-project/hotc/analyzer/internal/balancer"
	_ "github.com/hotc-project/hotc/analyzer/internal/boot"
	_ "github.com/hotc-project/hotc/analyzer/internal/compute"
	_ "github.com/hotc-project/hotc/analyzer/internal/constraint"
	_ "github.com/hotc-project/hotc/analyzer/internal/deploy"
	_ "github.com/hotc-project/hotc/analyzer/internal/dns"
	_ "github.com/hotc-project/hotc/analyzer/internal/exposure"
	_ "github.com/hotc-project/hotc/analyzer/internal/language"
	_ "github.com/hotc-project/hotc/analyzer/internal/network"
	_ "github.com/hotc-project/hotc/analyzer/internal/order"
	_ "github.com/hotc-project/hotc/analyzer/internal/parameter"
	_ "github.com/hotc-project/hotc/analyzer/internal/policy"
	_ "github.com/hotc-project/hotc/analyzer/internal/release"
	_ "github.com/hotc-project/hotc/analyzer/internal/resource"
	_ "github.com/hotc-project/hotc/analyzer/internal/secret"
	_ "github.com/hotc-project/hotc/analyzer/internal/service"
	_ "github.com/hotc-project/hotc/analyzer/internal/signal"
	_ "github.com/hotc-project/hotc/analyzer/internal/text"
	_ "github.com/hotc-project/hotc/analyzer/internal/transport"
)

// A rule's page is NAME.md in the folder of its family. A test sees that each has one.
//
//go:embed internal/*/*.md
var pages embed.FS

// documented has a copy of each rule with its page, which a check need not read.
var documented = sync.OnceValue(func() (all []*rule.Rule) {
	texts := map[string][]byte{}
	files, _ := fs.Glob(pages, "internal/*/*.md")
	for _, file := range files {
		texts[path.Base(file)], _ = pages.ReadFile(file)
	}
	for _, r := range builtin.Rules {
		r := *r
		r.Page = string(texts[r.Name+".md"])
		all = append(all, &r)
	}
	slices.SortFunc(all, func(a, b *rule.Rule) int { return strings.Compare(a.Name, b.Name) })
	return all
})

// Rules returns the built-in rules by name, those that the compiler and the
// evaluator raise among them. The rules must not be changed.
func Rules() []*rule.Rule { return slices.Clone(documented()) }
