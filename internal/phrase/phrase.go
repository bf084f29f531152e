// Package phrase has the wording that messages share.
package phrase

import (
	"fmt"
	"slices"
	"strings"
)

// List writes names in order as "a, b and c", and cuts a long list short.
func List(names []string) string {
	const most = 12
	names = slices.Sorted(slices.Values(names))
	if len(names) > most {
		names = append(names[:most], "more")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// SomeOf lists names as they come, and counts those that would make a message long.
func SomeOf(names []string) string {
	const most = 8
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
