// Package scribble edits texts at random, for the tests of what is kept between edits.
package scribble

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// Edit returns a text after one small edit, or now and then the original, so that mistakes do not pile up.
func Edit(random *rand.Rand, text, original string) string {
	words := regexp.MustCompile(`[\w:]*\w`).FindAllStringIndex(text, -1)
	if len(words) == 0 || text != original && random.IntN(3) == 0 {
		return original
	}
	word, other := words[random.IntN(len(words))], words[random.IntN(len(words))]
	line := strings.LastIndexByte(text[:word[0]], '\n') + 1
	rest, _, _ := strings.Cut(text[line:], "\n")
	switch random.IntN(7) {
	case 0:
		return text[:word[1]-1] + text[word[1]:]
	case 1:
		return text[:word[1]] + string("a1 :{['"[random.IntN(7)]) + text[word[1]:]
	case 2:
		return text[:word[0]] + text[other[0]:other[1]] + text[word[1]:]
	case 3:
		return text[:word[0]] + []string{"true", "false", "0", "3", "null", "[]", "{}"}[random.IntN(7)] + text[word[1]:]
	case 4:
		return text[:line] + text[line+len(rest):]
	case 5:
		return text[:line] + rest + "\n" + text[line:]
	}
	return text[:line] + "# a comment\n" + text[line:]
}
