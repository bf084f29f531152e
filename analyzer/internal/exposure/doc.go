// Package exposure has the rules about what a stack lays open to strangers. They give info, which a project can raise.
package exposure
