package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// The functions of this file find the text that an author meant as a secret,
// where YAML reads it as something else. So they go by the text, and not by the tree.

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// nextEntry matches a comma and what follows it in brackets.
	nextEntry = lazyPattern(`^\s*,(\s*)([^,}\]\r\n]*)`)
	// tightComment matches a comment with no space after its mark.
	tightComment = lazyPattern(`^[ \t]+#\S[^\r\n]*`)
	firstWord    = lazyPattern(`^([\w.-]+)[:= ]`)
	defaultKey   = lazyPattern(`(?i)\bdefault["']?[ \t]*:`)
	hiddenKey    = lazyPattern(`(?i)\b(hidden|NoEcho)["']?[ \t]*:`)
)

// declarationKeys may follow a default in a parameter's declaration.
var declarationKeys = []string{"type", "label", "description", "hidden", "constraints", "immutable", "tags", "noecho"}

// asMeant stretches a value without quotes over what YAML cut off from it: in
// {password: a,b} the key b, and in "password: a #b" the comment.
func (c *censor) asMeant(value ir.Span) ir.Span {
	text := value.File.Text()
	if value.Start == value.End { // it may have been read as an anchor
		word := strings.LastIndexAny(text[:value.Start], " \t\r\n:") + 1
		if strings.HasPrefix(text[word:value.Start], "&") {
			value.Start = word
		}
	} else if strings.IndexByte(`"'[{`, text[value.Start]) >= 0 {
		return value
	}
	inMap := strings.HasSuffix(strings.TrimRight(text[:value.Start], " \t\r\n"), ":")
	for range maxCommas {
		entry := nextEntry().FindStringSubmatch(text[value.End:])
		if entry == nil || !inMap {
			break
		}
		key, _, hasValue := strings.Cut(entry[2]+" ", ": ")
		_, declared := c.hidden[key]
		isName := declared || slices.Contains(declarationKeys, strings.ToLower(key)) || strings.HasSuffix(key, `"`)
		if hasValue && (isName || entry[1] != "") {
			break
		}
		value.End += len(entry[0])
	}
	value.End += len(tightComment().FindString(text[value.End:]))
	return value
}

// maxCommas keeps a long map of secrets from costing its square.
const maxCommas = 64

// runOn returns the value in a key such as "password:abc", whose first word is
// that of a secret. For another key it is empty.
func runOn(key ir.Span, isSecret func(word string) bool) ir.Span {
	word := firstWord().FindStringSubmatch(key.Text())
	if word == nil || !isSecret(word[1]) {
		return ir.Span{}
	}
	key.Start += len(word[0])
	return key
}

// valueAfter returns what follows a key on its line, and on those below that are
// indented further.
func valueAfter(key ir.Span) ir.Span {
	file := key.File
	indentation := func(line ir.Span) int { return len(line.Text()) - len(strings.TrimLeft(line.Text(), " \t")) }
	number := file.Position(key.End).Line
	value := file.Line(number)
	margin := indentation(value)
	for line := file.Line(number + 1); line.Start < len(file.Text()); line = file.Line(number + 1) {
		if depth := indentation(line); depth <= margin && line.Start+depth < line.End {
			break
		}
		value.End, number = line.End, number+1
	}
	value.Start = value.End - len(strings.TrimLeft(file.Text()[key.End:value.End], ": \t"))
	return value
}

// doubtfulDefaults returns the defaults of a template that could not be parsed,
// if it hides any parameter: the mistake may have parted a default from its "hidden".
func doubtfulDefaults(file *ir.File) []ir.Span {
	if !hiddenKey().MatchString(file.Text()) {
		return nil
	}
	var values []ir.Span
	for _, at := range defaultKey().FindAllStringIndex(file.Text(), -1) {
		if len(values) == 0 || at[0] >= values[len(values)-1].End {
			values = append(values, valueAfter(ir.Span{File: file, Start: at[0], End: at[1]}))
		}
	}
	return values
}
