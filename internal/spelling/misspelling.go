package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// Two names that are one letter apart may be a name and its misspelling, or two
// names: vol1 and vol2, db_host and lb_host. This file tells which, and when in
// doubt takes them for two.

// shortWord is the length up to which nearly any letters make a word or an
// abbreviation.
const shortWord = 3

// properWords are spelt right, although each is a typical slip away from another.
var properWords = strings.Fields(`vlan vxlan nfs ntfs cifs dns dsn sdn tls lts from form route serve use user uses
	compute cache mange manage block black stage state stale start stat star cold could cloud batch patch
	trail trial test text host hoist post port pool poll read reader write master mister cost coast`)

// A difference is where two names that are one slip apart differ.
type difference struct {
	typed, meant []rune // the word of each, in lower case
	at           int    // the first letter that differs
}

// differenceOf returns false if the names differ by a whole word or in a number.
// The difference is empty if they differ only in case or punctuation.
func differenceOf(name, meant string) (difference, bool) {
	a, b := wordsOf(name), wordsOf(meant)
	if strings.Join(a, "") == strings.Join(b, "") {
		return difference{}, slices.Equal(numbersOf(name), numbersOf(meant))
	}
	if len(a) != len(b) || !slices.Equal(numbersOf(name), numbersOf(meant)) {
		return difference{}, false
	}
	i := sharedStart(a, b)
	d := difference{typed: []rune(a[i]), meant: []rune(b[i])}
	d.at = sharedStart(d.typed, d.meant)
	return d, true
}

// IsSlipOfKeyword reports whether name, which is one slip from meant, can be
// taken for it where all the valid names are known, as Heat's own are.
func IsSlipOfKeyword(name, meant string) bool {
	d, ok := differenceOf(name, meant)
	return ok && (d.typed == nil || d.isSwap() || d.isDoubling() || d.isEnding("s") || max(len(d.typed), len(d.meant)) > shortWord)
}

// IsMisspelling reports whether name can only be meant, mistyped. It is for the
// names that authors choose, where one that is missing may be yet to be declared.
func IsMisspelling(name, meant string) bool {
	if _, near := Nearest(name, []string{meant}); !near {
		return false
	}
	d, ok := differenceOf(name, meant)
	shortest := min(len(d.typed), len(d.meant))
	switch {
	case !ok || slices.Contains(properWords, string(d.typed)):
		return false
	case d.typed == nil || d.isSwap() || d.isDoubling():
		return true
	case d.at == 0 || shortest < shortWord: // dbhost and lbhost, sync and async
		return false
	case len(d.typed) == len(d.meant): // not mysql and mssql, nor nodea and nodeb
		return shortest > shortWord+1 && d.at < shortest-1 && areConfused(d.typed[d.at], d.meant[d.at])
	case d.at == shortest: // not http and https, nor node and nodea
		return len(d.typed) < len(d.meant) && shortest > shortWord && !d.isEnding("abcs")
	}
	return shortest > shortWord || len(d.typed) == shortWord && !isVowel(d.typed[1]) // hst and nme, but not pod
}

func (d difference) isSwap() bool {
	return len(d.typed) == len(d.meant) && len(d.typed) >= shortWord && d.at+1 < len(d.typed) &&
		d.typed[d.at] == d.meant[d.at+1] && d.typed[d.at+1] == d.meant[d.at]
}

func (d difference) longer() []rune {
	if len(d.typed) > len(d.meant) {
		return d.typed
	}
	return d.meant
}

// isDoubling reports whether one word has a letter twice that the other has once.
func (d difference) isDoubling() bool {
	long := d.longer()
	return len(d.typed) != len(d.meant) && len(long) > shortWord && d.at > 0 && long[d.at] == long[d.at-1]
}

// isEnding reports whether one word is the other and one of the letters.
func (d difference) isEnding(letters string) bool {
	return d.at == min(len(d.typed), len(d.meant)) && strings.ContainsRune(letters, d.longer()[d.at])
}

// areConfused reports whether two letters sound alike or lie side by side on a keyboard.
func areConfused(a, b rune) bool {
	const neighbours = "qwertyuiop asdfghjkl zxcvbnm kcsz iy"
	return isVowel(a) && isVowel(b) || strings.Contains(neighbours, string([]rune{a, b})) || strings.Contains(neighbours, string([]rune{b, a}))
}

func isVowel(r rune) bool { return strings.ContainsRune("aeiou", r) }

func sharedStart[T comparable](a, b []T) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func numbersOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsDigit(r) })
}

// wordsOf splits a name in snake_case, kebab-case or CamelCase, in lower case.
func wordsOf(name string) []string {
	var spaced []rune
	letters := []rune(name)
	for i, r := range letters {
		startsWord := i > 0 && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1]))
		if unicode.IsUpper(r) && startsWord {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) })
}
