// Package ir is the vocabulary that the compiler, the analyzer and the runtime
// share.
//
// A [Module] is one template file. It holds type names and [Expr] trees, and
// says nothing of where it is used. Each reference and call in those trees has a
// [Term], and each name that is used has a row in the table of [Use]s. A [Program] is a root module with every
// file that it can reach and its merged [Environment].
//
// A [Stack] is a module with its parameters bound: the root, or what a provider
// template or a group expands to. A [Node] is one resource of a stack, named by
// an [Address]. An [Edge] says that one node waits for another of the same
// stack, and why. A nested stack is a single node in its parent. The [Graph] is
// the tree of all stacks.
//
// A [Value] is known; or unknown, with its [Type] and the [Source]s it will
// come from; or a reference, whose text is unknown but whose node is known; or
// poisoned, when the mistake that spoilt it has been reported and nothing more
// should be said. Lists, maps and strings may have such holes, and any value
// may be secret.
//
// The exported fields of the records in this package are for reading. Only the
// stage that makes a record writes to it, so records can be shared between
// goroutines.
package ir
