package spelling

import "strings"

// IsSlip reports whether name is other with a single slip, or in another case.
func IsSlip(name, other string) bool {
	_, certain := Nearest(name, []string{other})
	return certain
}

// Halves returns the start and the end of a name, in lower case. A slip spoils
// one of them at most, since the letter between them belongs to neither.
func Halves(name string) (head, tail string) {
	letters := []rune(strings.ToLower(name))
	middle := len(letters) / 2
	return string(letters[:middle]), string(letters[min(middle+1, len(letters)):])
}
