package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Pitfall is a command that a shell can read, and that does not do what it seems to.
type Pitfall struct {
	Offset                int
	Message, Effect, Help string
}

// Pitfalls returns those of a script that runs with no terminal. A word that has the text unknown in it may be anything.
func (s Script) Pitfalls(unknown string) (found []Pitfall) {
	if s.err != nil {
		return nil
	}
	add := func(at syntax.Node, p Pitfall) {
		if p.Offset = int(at.Pos().Offset()); p.Message != "" {
			found = append(found, p)
		}
	}
	lower := strings.ToLower(s.text)
	mayAsk := !strings.Contains(lower, "assume") && !strings.Contains(lower, "apt.conf")
	fed := map[*syntax.Stmt]bool{} // by a pipe
	for node := range syntax.Preorder(s.file) {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			fed[node.Y] = node.Op == syntax.Pipe
		case *syntax.Stmt:
			call, isCall := node.Cmd.(*syntax.CallExpr)
			if !isCall || len(call.Args) == 0 {
				continue
			}
			add(call, misspaced(call.Args, unknown))
			if mayAsk && !fed[node] && !slices.ContainsFunc(node.Redirs, isInput) {
				add(call, question(commandOf(node), unknown))
			}
		}
	}
	for i, next := range s.file.Stmts[min(1, len(s.file.Stmts)):] {
		if reboots(commandOf(s.file.Stmts[i])) && !slices.Contains(commandOf(next), "exit") && !slices.Contains(commandOf(next), "sleep") {
			add(s.file.Stmts[i], Pitfall{
				Message: "the script goes on after this reboot", Effect: "the rest is cut off, and is not run again at the next boot",
				Help: "reboot last, or use power_state in a cloud-config",
			})
		}
	}
	return found
}

func isInput(r *syntax.Redirect) bool { return strings.HasPrefix(r.Op.String(), "<") }

// commandOf returns the words of a simple command, after any sudo. One with quotes or expansions is "".
func commandOf(s *syntax.Stmt) (words []string) {
	if call, isCall := s.Cmd.(*syntax.CallExpr); isCall {
		for _, word := range call.Args {
			if words != nil || word.Lit() != "sudo" {
				words = append(words, word.Lit())
			}
		}
	}
	return words
}

func reboots(words []string) bool {
	return slices.Contains([]string{"reboot", "/sbin/reboot", "systemctl reboot", "shutdown -r now"}, strings.Join(words, " "))
}

// question finds a package manager that waits for a yes.
func question(words []string, unknown string) Pitfall {
	if len(words) < 2 || !slices.Contains([]string{"apt", "apt-get", "dnf", "yum"}, words[0]) {
		return Pitfall{}
	}
	mayAnswer := func(word string) bool { return word == "" || word[0] == '-' || strings.Contains(word, unknown) }
	upgrades := strings.HasSuffix(words[1], "upgrade") || words[1] == "update" && !strings.HasPrefix(words[0], "apt")
	if words[1] != "install" && !upgrades || slices.ContainsFunc(words, mayAnswer) {
		return Pitfall{}
	}
	return Pitfall{
		Message: "this command may ask whether to go on, and nobody is there to answer",
		Effect:  "it then gives up, and installs nothing", Help: "add -y",
	}
}

// misspaced finds an assignment or a test that the shell takes for some other command.
func misspaced(words []*syntax.Word, unknown string) Pitfall {
	const notFound = "the shell looks for a command of that name"
	first, last := words[0], words[len(words)-1]
	_, expands := first.Parts[0].(*syntax.ParamExp)
	switch name, start := first.Lit(), literal(first.Parts[0]); {
	case strings.Contains(start, unknown):
	case len(words) > 1 && words[1].Lit() == "=" && syntax.ValidName(name) && !slices.Contains([]string{"echo", "printf", "test", "cut", "tr", "grep"}, name):
		return Pitfall{Message: "this is no assignment, since it has a space before its =", Effect: notFound, Help: "write NAME=VALUE"}
	case expands && len(first.Parts) > 1 && strings.HasPrefix(literal(first.Parts[1]), "="):
		return Pitfall{Message: "this is no assignment, since it starts with a $", Effect: notFound, Help: "write NAME=VALUE"}
	case strings.HasPrefix(start, "[") && name != "[" && strings.HasSuffix(literal(last.Parts[len(last.Parts)-1]), "]"):
		return Pitfall{Message: "this is no test, since it has no space after its [", Effect: notFound, Help: "add the space"}
	case name == "[" && last.Lit() != "]" && strings.HasSuffix(literal(last.Parts[len(last.Parts)-1]), "]"):
		return Pitfall{Message: "this test has no space before its ]", Effect: "it fails, whatever it compares", Help: "add the space"}
	}
	return Pitfall{}
}

// literal returns the text of a part that has no quotes and no expansion, or "".
func literal(part syntax.WordPart) string {
	if lit, isLiteral := part.(*syntax.Lit); isLiteral {
		return lit.Value
	}
	return ""
}
