// Package backend holds the rules on what the chosen backend can run.
package backend
