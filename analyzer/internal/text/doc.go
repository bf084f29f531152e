// Package text holds the rules on text that does not mean what it seems to:
// YAML 1.1's scalars, escapes, and the placeholders of str_replace.
package text
