package shell

import (
	"sort"

	"mvdan.cc/sh/v3/syntax"
)

// A Context is what a shell takes a place in a script for.
type Context uint8

// The contexts. Other includes a command's name, a comment and a here-document that expands nothing.
const (
	Other      Context = iota
	Argument           // unquoted
	Assignment         // an unquoted value
	SingleQuoted
	DoubleQuoted
	Document // a here-document that expands $
)

// Contexts returns that of each offset, or nil if the script cannot be read. The offsets are in order.
func Contexts(text string, offsets []int) []Context {
	file, err := parse(text, syntax.LangBash)
	if err != nil {
		return nil
	}
	contexts := make([]Context, len(offsets))
	paint := func(node syntax.Node, c Context) {
		for i := sort.SearchInts(offsets, int(node.Pos().Offset())); i < len(offsets) && offsets[i] < int(node.End().Offset()); i++ {
			contexts[i] = c
		}
	}
	arguments := func(words []*syntax.Word) {
		for _, word := range words {
			paint(word, Argument)
		}
	}
	for node := range syntax.Preorder(file) { // what is inside comes later, and has the last word
		switch node := node.(type) {
		case *syntax.CallExpr:
			arguments(node.Args[min(1, len(node.Args)):])
		case *syntax.WordIter:
			arguments(node.Items)
		case *syntax.ArrayElem:
			paint(node, Argument)
		case *syntax.Assign:
			if node.Value != nil && !node.Naked {
				paint(node.Value, Assignment)
			}
		case *syntax.SglQuoted:
			paint(node, SingleQuoted)
		case *syntax.DblQuoted:
			paint(node, DoubleQuoted)
		case *syntax.Redirect:
			if node.Hdoc != nil && expands(node.Word) {
				paint(node.Hdoc, Document)
			} else if node.Hdoc != nil {
				paint(node.Hdoc, Other)
			}
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ParamExp, *syntax.ArithmExp:
			paint(node, Other)
		}
	}
	return contexts
}

// expands reports whether a here-document's delimiter has no quotes.
func expands(delimiter *syntax.Word) bool {
	word := delimiter.Lit()
	return word != "" && word[0] != '\\'
}
