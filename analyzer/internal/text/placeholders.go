package text

import (
	_ "embed"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

var (
	//go:embed unmatched-placeholder.md
	unmatchedPlaceholderPage string
	//go:embed placeholder-in-word.md
	placeholderInWordPage string
)

var unmatchedPlaceholder = &rule.Rule{
	Name:     "unmatched-placeholder",
	Summary:  "a key of str_replace that its template does not contain",
	Severity: ir.Warning,
	Page:     unmatchedPlaceholderPage,
	Run:      findUnmatched,
}

var placeholderInWord = &rule.Rule{
	Name:     "placeholder-in-word",
	Summary:  "a key of str_replace that also matches part of a longer name",
	Severity: ir.Warning,
	Page:     placeholderInWordPage,
	Run:      findInWords,
}

var replaceFunctions = []string{"str_replace", "str_replace_strict", "str_replace_vstrict"}

// maxScanned bounds keys times template bytes for one call.
const maxScanned = 1 << 26

// A replacement is a str_replace whose template and keys are known.
type replacement struct {
	template ir.Value
	at       ir.Span // of the template argument
	keys     []ir.Pair
}

func replacements(pass *rule.Pass, functions ...string) iter.Seq[replacement] {
	return func(yield func(replacement) bool) {
		for _, t := range calls.Templates.Of(pass) {
			for _, args := range t.Calls(functions...) {
				params, template := args.Get("params"), args.Get("template")
				if params == nil || template == nil || t.IsCall(params) {
					continue
				}
				for _, text := range textsAt(pass, t, template) {
					small := len(text.Text())*len(params.Pairs) <= maxScanned
					if small && !text.IsSecret() && !yield(replacement{template: text, at: template.Span, keys: params.Pairs}) {
						return
					}
				}
			}
		}
	}
}

// marked finds names with the punctuation that placeholders are given.
var marked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?\w[\w-]*\}?|%[\w-]+%|<%?[\w-]+%?>|@[\w-]+@|\{\{ ?[\w-]+ ?\}\}|\b__\w+__\b|\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b`)
})

// findUnmatched leaves the strict functions to the evaluator, where it is an error.
func findUnmatched(pass *rule.Pass) {
	findUnmatchedInRepeats(pass)
	findUnmatchedIndexes(pass)
	for r := range replacements(pass, "str_replace") {
		leftover := sync.OnceValue(r.leftover)
		for _, key := range r.keys {
			if key.Key == "" || strings.Contains(r.template.Text(), key.Key) {
				continue
			}
			d := pass.Findingf(key.KeySpan, "%q is not in the template, so nothing is replaced", key.Key)
			if meant := nearestPlaceholder(key.Key, leftover()); meant != "" {
				d = d.Also(r.place(meant), "the template has %s", meant).Helpf("make the key and the placeholder the same")
			} else {
				d = d.AtMost(ir.Info).Helpf("remove the key")
			}
			pass.Report(nil, d)
		}
	}
}

// leftover returns what looks like a placeholder in the template, is replaced by
// no key, and is not a variable that the script itself sets.
func (r replacement) leftover() []string {
	text := r.template.Text()
	found := slices.Compact(slices.Sorted(slices.Values(marked().FindAllString(text, -1))))
	return slices.DeleteFunc(found, func(token string) bool {
		replaced := slices.ContainsFunc(r.keys, func(key ir.Pair) bool { return strings.Contains(token, key.Key) })
		return replaced || strings.Contains(text, bare(token)+"=")
	})
}

func bare(placeholder string) string { return strings.Trim(placeholder, "${}%<>@_ ") }

func nearestPlaceholder(key string, tokens []string) string {
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(bare(s), "-", "_")) }
	for _, token := range tokens {
		_, slip := ir.Nearest(plain(key), []string{plain(token)})
		// node1 and node2 are two things, not one misspelt.
		numbered := strings.Map(dropDigit, plain(key)) == strings.Map(dropDigit, plain(token))
		if plain(key) == plain(token) || slip && !numbered {
			return token
		}
	}
	return ""
}

func dropDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

// place returns where the template spells the text, or else the whole argument.
func (r replacement) place(text string) ir.Span {
	origin := r.template.Origin().Or(r.at)
	if i := strings.Index(origin.Text(), text); i >= 0 {
		return ir.Span{File: origin.File, Start: origin.Start + i, End: origin.Start + i + len(text)}
	}
	return r.at
}

func findInWords(pass *rule.Pass) {
	for r := range replacements(pass, replaceFunctions...) {
		for _, key := range r.keys {
			if word := r.longerWord(key.Key); word != "" {
				d := pass.Findingf(key.KeySpan, "%q also replaces part of %s", key.Key, word)
				d = d.Also(r.place(word), "this is cut in two")
				pass.Report(nil, d.Helpf("use a placeholder with a closing mark, such as %%%s%%", strings.ToLower(bare(key.Key))))
			}
		}
	}
}

// longerWord returns a name in the template that the key cuts in the middle of a
// run of letters. A suffix after a digit or a change of case is taken as meant.
func (r replacement) longerWord(key string) string {
	text := r.template.Text()
	for from := 0; key != ""; {
		i := strings.Index(text[from:], key)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(key)
		from = end
		camel := end+1 < len(text) && isUpper(text[end]) && isLower(text[end+1])
		cuts := start > 0 && sameRun(text[start-1], key[0]) || end < len(text) && sameRun(key[len(key)-1], text[end]) && !camel
		// $DB_HOST is a shell's name of its own, where DB_HOST may be a pattern.
		variable := key[0] == '$' && end+1 < len(text) && text[end] == '_' && isUpper(key[len(key)-1]) && isUpper(text[end+1])
		if word := widen(text, start, end); (cuts || variable) && !r.covers(word, key) && (start == 0 || text[start-1] != '\\') {
			return word
		}
	}
	return ""
}

// covers reports whether other keys account for the rest of the word.
func (r replacement) covers(word, key string) bool {
	return slices.ContainsFunc(r.keys, func(other ir.Pair) bool {
		return other.Key != key && bare(other.Key) != "" && strings.Contains(word, bare(other.Key)) && !strings.Contains(key, bare(other.Key))
	})
}

func widen(text string, start, end int) string {
	inName := func(c byte) bool { return isUpper(c) || isLower(c) || c == '_' || c >= '0' && c <= '9' }
	for start > 0 && inName(text[start]) && inName(text[start-1]) {
		start--
	}
	for end < len(text) && inName(text[end]) {
		end++
	}
	return text[start:end]
}

func sameRun(a, b byte) bool { return isUpper(a) && isUpper(b) || isLower(a) && isLower(b) }
func isUpper(c byte) bool    { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool    { return c >= 'a' && c <= 'z' }
