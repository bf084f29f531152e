// Package phrase has the wording that messages share.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// List writes names in order as "a, b and c", and cuts a long list short.
func List(names []string) string {
	const most = 12
	names = slices.Sorted(slices.Values(names))
	if len(names) > most {
		names = append(names[:most], "more")
	}
	return Join(names, "and")
}

// SomeOf lists names as they come, and counts those that would make a message long.
func SomeOf(names []string) string {
	const most = 8
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Join writes words as "a, b or c".
func Join(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// A puts the indefinite article before a noun.
func A(noun string) string {
	if strings.ContainsAny(noun[:1], "aeio") { // but "a user"
		return "an " + noun
	}
	return "a " + noun
}

// Count returns a number with its noun, as in "2 errors".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
