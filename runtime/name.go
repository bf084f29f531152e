package runtime

import (
	"fmt"
	"strings"
)

// CheckName holds a stack's name to Heat's rule, which also keeps it one part of a path.
func CheckName(stack string) error {
	const (
		letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		longest = 255
	)
	if stack == "" || len(stack) > longest || !strings.Contains(letters, stack[:1]) || strings.Trim(stack, letters+"0123456789_.-") != "" {
		return fmt.Errorf(`%q cannot name a stack: start with a letter, and use at most %d letters, digits, "_", "." and "-"`, stack, longest)
	}
	return nil
}
