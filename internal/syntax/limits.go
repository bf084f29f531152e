package syntax

import (
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// The limits of one file. Heat itself takes templates of 512 KiB by default.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 32 << 20
	// MaxTokens counts keys, values, punctuation and comments. It bounds memory, and
	// leaves room for 100,000 resources.
	MaxTokens = 4_000_000
	// MaxDepth is how deep lists and maps may nest, with aliases expanded.
	MaxDepth = 500
	// MaxExpansion is how many bytes aliases may add to a document. A node
	// counts as its text and nodeSize more.
	MaxExpansion = 64 << 20

	nodeSize = 32
	// maxDigits is Python's limit on the length of an integer.
	maxDigits = 4300
	// maxErrors is how many errors one file reports.
	maxErrors = 100
)

func tooLarge(file *ir.File) ir.Diagnostic {
	return ir.Errorf(rulename.Limit, ir.Span{File: file}, "the file is larger than the limit of %d MiB", MaxFileSize>>20).
		Helpf("split it into several files")
}

func tooLong(span ir.Span) ir.Diagnostic {
	return ir.Errorf(rulename.Limit, span, "the file passes the limit of %d keys, values and separators here", MaxTokens).
		Helpf("split it into several files")
}

func tooDeep(span ir.Span) ir.Diagnostic {
	return ir.Errorf(rulename.Limit, span, "lists and maps nest deeper than the limit of %d levels", MaxDepth).
		Helpf("flatten the data, or pass it as a string")
}

func tooExpanded(span ir.Span) ir.Diagnostic {
	return ir.Errorf(rulename.Limit, span, "aliases expand to more than the limit of %d MiB", MaxExpansion>>20).
		Helpf("every alias is sent to Heat as a full copy: use a parameter or a nested template for what repeats")
}
