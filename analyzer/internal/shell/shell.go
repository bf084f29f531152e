// Package shell reads scripts, with mvdan.cc/sh, and tells only what a real shell would also find.
package shell

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the parser's recursion. A script beyond them is not read.
const (
	maxScript   = 128 << 10 // more than twice what fits in user data
	maxBrackets = 1000
)

// A Line is the #! line of a script.
type Line struct {
	Program  string // without its folder
	Argument string // all that follows, which Linux passes as one
}

// FirstLine reads the #! line, which is zero if the text starts with none.
func FirstLine(text string) Line {
	line, _, _ := strings.Cut(text, "\n")
	line, has := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !has || len(words) == 0 {
		return Line{}
	}
	return Line{path.Base(words[0]), strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), words[0]))}
}

// Shell returns the shell that the line runs, if it is sh, bash or dash, and else "".
func (l Line) Shell() string {
	name := l.Program
	if name == "env" {
		name, _, _ = strings.Cut(l.Argument, " ")
	}
	if name == "sh" || name == "bash" || name == "dash" {
		return name
	}
	return ""
}

// A Fault is a place at which a shell gives up.
type Fault struct {
	Offset  int
	Message string // it may quote the script's line
	// Open is set if the script ends too early, so that more text could mend it.
	Open bool
}

func parse(text string, language syntax.LangVariant) (*syntax.File, error) {
	if Excess(text) != "" {
		return &syntax.File{}, nil
	}
	return syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), "")
}

// Excess says what a script has too much of to be read, or gives "".
func Excess(text string) string {
	switch {
	case len(text) > maxScript:
		return fmt.Sprintf("more than %d KiB", maxScript>>10)
	case isTooDeep(text):
		return fmt.Sprintf("more than %d brackets inside each other", maxBrackets)
	}
	return ""
}

func isTooDeep(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth <= maxBrackets; i++ {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return depth > maxBrackets
}

// A Script is a text as bash reads it.
type Script struct {
	text string
	file *syntax.File
	err  error
}

// Parse reads a script once, for all that is asked of it.
func Parse(text string) Script {
	file, err := parse(text, syntax.LangBash)
	return Script{text, file, err}
}

// Fault returns the first that bash would meet, or nil.
func (s Script) Fault() *Fault {
	var found syntax.ParseError
	if !errors.As(s.err, &found) {
		return nil
	}
	f := &Fault{Offset: min(int(found.Pos.Offset()), len(s.text)), Message: found.Text, Open: found.Incomplete}
	if isDoubtful(s.text, f) {
		return nil
	}
	return f
}

// isDoubtful knows where the parser is stricter than bash.
func isDoubtful(text string, f *Fault) bool {
	before := text[:f.Offset]
	line, _, _ := strings.Cut(text[strings.LastIndexByte(before, '\n')+1:], "\n")
	for _, words := range []string{"arithmetic", "an expression", "must follow a name", "UTF-8", "inline variables", "ternary"} {
		if strings.Contains(f.Message, words) { // bash keeps these as text until it needs them
			return true
		}
	}
	// Two brackets may also open two subshells, and data may follow the end of a script.
	return strings.Contains(line, "((") || strings.Contains(before, "\nexit\n") || strings.Contains(before, "\nexit ")
}

// Bashism returns the first thing that dash lacks in a script that bash takes, or nil.
func (s Script) Bashism() *Fault {
	if strings.Contains(s.text, "BASH") || strings.Contains(s.text, "exec bash") || strings.Contains(s.text, "exec /bin/bash") {
		return nil // it looks at which shell it has, or changes it
	}
	file, err := parse(s.text, syntax.LangPOSIX)
	if lacked := (syntax.LangError{}); errors.As(err, &lacked) {
		return &Fault{Offset: int(lacked.Pos.Offset()), Message: lacked.Feature}
	}
	if found := (syntax.ParseError{}); errors.As(err, &found) {
		if s.err == nil {
			return &Fault{Offset: int(found.Pos.Offset()), Message: "this syntax"}
		}
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			switch name := call.Args[0].Lit(); name {
			case "[[", "source", "declare", "pushd", "shopt":
				return &Fault{Offset: int(call.Args[0].Pos().Offset()), Message: "`" + name + "`"}
			}
		}
	}
	return nil
}
