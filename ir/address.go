package ir

import (
	"path"
	"strings"
)

// An Address names a node by its path from the root stack, as in web/0/server.
// Heat allows no slash in a resource's name. The root stack's address is "".
type Address string

// Child returns the address of the named node in the stack at a.
func (a Address) Child(name string) Address {
	if a == "" {
		return Address(name)
	}
	return a + "/" + Address(name)
}

// Parent returns the address of the stack that holds a.
func (a Address) Parent() Address { return a[:max(0, strings.LastIndexByte(string(a), '/'))] }

// Name returns the last part of a.
func (a Address) Name() string { return string(a[strings.LastIndexByte(string(a), '/')+1:]) }

// Contains reports whether other is a or lies below it.
func (a Address) Contains(other Address) bool {
	rest, ok := strings.CutPrefix(string(other), string(a))
	return ok && (a == "" || rest == "" || rest[0] == '/')
}

// Covers takes a as a pattern for [path.Match], and reports whether it matches other or a stack around it.
func (a Address) Covers(other Address) bool {
	for ; other != ""; other = other.Parent() {
		if matched, _ := path.Match(string(a), string(other)); matched || a == other { // a bad pattern is a plain name
			return true
		}
	}
	return false
}
