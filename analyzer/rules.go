package analyzer

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/backend"
	"github.com/hotc-project/hotc/analyzer/internal/constraint"
	"github.com/hotc-project/hotc/analyzer/internal/deploy"
	"github.com/hotc-project/hotc/analyzer/internal/language"
	"github.com/hotc-project/hotc/analyzer/internal/network"
	"github.com/hotc-project/hotc/analyzer/internal/order"
	"github.com/hotc-project/hotc/analyzer/internal/parameter"
	"github.com/hotc-project/hotc/analyzer/internal/policy"
	"github.com/hotc-project/hotc/analyzer/internal/resource"
	"github.com/hotc-project/hotc/analyzer/internal/secret"
	"github.com/hotc-project/hotc/analyzer/internal/signal"
	"github.com/hotc-project/hotc/analyzer/internal/text"
	"github.com/hotc-project/hotc/analyzer/internal/transport"
	"github.com/hotc-project/hotc/analyzer/rule"
)

// runnable joins the families, each of which lists its own rules.
var runnable = sync.OnceValue(func() []*rule.Rule {
	return slices.Concat(
		backend.Rules(),
		constraint.Rules(),
		deploy.Rules(),
		network.Rules(),
		order.Rules(),
		parameter.Rules(),
		policy.Rules(),
		resource.Rules(),
		secret.Rules(),
		signal.Rules(),
		text.Rules(),
		transport.Rules(),
	)
})

// builtin adds the rules that have nothing to run.
var builtin = sync.OnceValue(func() []*rule.Rule {
	all := slices.Concat(runnable(), language.Rules())
	slices.SortFunc(all, func(a, b *rule.Rule) int { return strings.Compare(a.Name, b.Name) })
	return all
})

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
	for _, r := range builtin() {
		r := *r
		r.Page = string(texts[r.Name+".md"])
		all = append(all, &r)
	}
	return all
})

// Rules returns the built-in rules by name, those that the compiler and the
// evaluator raise among them. The rules must not be changed.
func Rules() []*rule.Rule { return slices.Clone(documented()) }

// Lookup returns the built-in rule of that name, or nil.
func Lookup(name string) *rule.Rule {
	for _, r := range documented() {
		if r.Name == name {
			return r
		}
	}
	return nil
}
