package text

import (
	"index/suffixarray"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

const ruleUnmatched = "unmatched-placeholder"

var _ = builtin.Text.Define(rule.Rule{
	Name:     ruleUnmatched,
	Summary:  "a key of str_replace that its template does not contain",
	Severity: ir.Warning,
	Run:      findUnmatched,
})

var replaceFunctions = []*function.Function{function.Replace, function.ReplaceStrict, function.ReplaceFilled}

// maxScanned bounds keys times template bytes for one call.
const maxScanned = 1 << 26

// A replacement is a str_replace whose template and keys are known.
type replacement struct {
	template ir.Value
	at       ir.Span // of the template argument
	keys     []ir.Pair
}

// marked finds names with the punctuation that placeholders are given.
var marked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?\w[\w-]*\}?|%[\w-]+%|<%?[\w-]+%?>|@[\w-]+@|\{\{ ?[\w-]+ ?\}\}|\b__\w+__\b|\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b`)
})

// findUnmatched leaves the strict functions to the evaluator, where it is an error.
func findUnmatched(pass *rule.Pass) {
	findUnmatchedInRepeats(pass)
	findUnmatchedIndexes(pass)
	unmatchedKeys.run(pass)
}

var unmatchedKeys = newSearch(func(r replacement) []ir.Diagnostic { return r.misspelt(true) }, function.Replace)

// misspelt finds the keys that the template misspells, and if asked those that it does not use.
func (r replacement) misspelt(unusedToo bool) (found []ir.Diagnostic) {
	keys := r.unmatched()
	nearest := nearestAmong(r.leftover(keys))
	for _, key := range keys {
		d := ir.Warningf(ruleUnmatched, key.KeySpan, "%q is not in the template, so nothing is replaced", key.Key)
		if meant := nearest(key.Key); meant != "" {
			found = append(found, d.Also(r.place(meant), "the template has %s", meant).Helpf("make the key and the placeholder the same"))
		} else if unusedToo {
			found = append(found, d.AtMost(ir.Info).Helpf("remove the key"))
		}
	}
	return found
}

// unmatched returns the keys that the template does not contain.
func (r replacement) unmatched() []ir.Pair {
	text := r.template.Text()
	if len(text)*len(r.keys) <= maxScanned {
		return collect.Where(r.keys, func(key ir.Pair) bool { return !strings.Contains(text, key.Key) })
	}
	index := suffixarray.New([]byte(text))
	return collect.Where(r.keys, func(key ir.Pair) bool { return key.Key != "" && index.Lookup([]byte(key.Key), 1) == nil })
}

// leftover returns what looks like a placeholder in the template, is replaced by
// no key, and is not a variable that the script itself sets. The pattern is slow,
// so it sees only the lines on which one of the unmatched keys may be misspelt.
func (r replacement) leftover(unmatched []ir.Pair) (found []string) {
	if len(unmatched) == 0 {
		return nil
	}
	var halves []string
	for _, key := range unmatched {
		head, tail := spelling.Halves(plain(key.Key))
		halves = append(halves, head, tail)
	}
	text := r.template.Text()
	for line := range strings.Lines(text) {
		if guest.Mentions(plain(line), halves...) {
			found = append(found, marked().FindAllString(line, -1)...)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(token string) bool {
		replaced := slices.ContainsFunc(r.keys, func(key ir.Pair) bool { return strings.Contains(token, key.Key) })
		return replaced || strings.Contains(text, bare(token)+"=")
	})
}

// plain drops what tells two styles of the same placeholder apart.
func plain(s string) string { return strings.ToLower(strings.ReplaceAll(bare(s), "-", "_")) }

func bare(placeholder string) string { return strings.Trim(placeholder, "${}%<>@_ ") }

// nearestAmong returns the search for the token that a key was meant to be. That gives "" if there is none.
func nearestAmong(tokens []string) func(key string) string {
	written := map[string]string{} // by their plain forms
	for _, token := range slices.Backward(tokens) {
		written[plain(token)] = token
	}
	index := spelling.NewIndex(collect.Map(tokens, plain))
	unnumbered := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }
	return func(key string) string {
		key = plain(key)
		for _, token := range index.Candidates(key) {
			// node1 and node2 are two things, not one misspelt.
			if key == token || unnumbered(key) != unnumbered(token) && spelling.IsSlip(key, token) {
				return written[token]
			}
		}
		return ""
	}
}

// place returns where the template spells the text, or else the whole argument.
func (r replacement) place(text string) ir.Span {
	if origin := r.template.Origin().Or(r.at); strings.Contains(origin.Text(), text) {
		return guest.Locate(origin, text)
	}
	return r.at
}
