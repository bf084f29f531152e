package text

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/ir"
)

const ruleInWord = "placeholder-in-word"

var _ = builtin.Text.Define(rule.Rule{
	Name:     ruleInWord,
	Summary:  "a key of str_replace that also matches part of a longer name",
	Severity: ir.Warning,
	Run:      newSearch(replacement.inWords, replaceFunctions...).run,
})

func (r replacement) inWords() (found []ir.Diagnostic) {
	for _, key := range r.keys {
		if word := r.longerWord(key.Key); word != "" {
			d := ir.Warningf(ruleInWord, key.KeySpan, "%q also replaces part of %s", key.Key, word)
			d = d.Also(r.place(word), "this is cut in two")
			found = append(found, d.Helpf("use a placeholder with a closing mark, such as %%%s%%", strings.ToLower(bare(key.Key))))
		}
	}
	return found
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
