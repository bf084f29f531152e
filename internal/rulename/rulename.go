// Package rulename names the rules that one package raises and another acts on.
package rulename

// The names, as users write them.
const (
	DuplicateKey     = "duplicate-key"
	Limit            = "limit"
	MissingFile      = "missing-file"
	MissingParameter = "missing-parameter"
	RemoteFile       = "remote-file"
	Syntax           = "syntax"
	UnknownParameter = "unknown-parameter"
	UnknownType      = "unknown-type"
	UnreadableFile   = "unreadable-file"
)
