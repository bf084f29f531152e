// Package bind says what the names in a template mean: which type a name resolves
// to, and which members a group defines.
package bind
