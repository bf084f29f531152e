// Package bind says what the names in a template mean.
//
// [Module] finds the calls of one template, gives each its [ir.Term], and fills the
// table of uses. A [Scope] resolves a type's name through the resource_registry. A
// [Definition] is a resource or a group's member as it is written. [Secrets] finds what
// can reach a hidden parameter. No other code decides any of these. Package xref
// builds on them to follow names across a project's files.
package bind
