package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Read is the use of a variable.
type Read struct {
	Name       string
	Offset     int
	InDocument bool
}

// Unset returns the first read of each variable that a script does not set, and has no default for.
// It returns none if the script runs code from elsewhere, which may set any.
func (s Script) Unset() (reads []Read) {
	if s.err != nil || !strings.Contains(s.text, "$") {
		return nil
	}
	set := map[string]bool{}
	var document syntax.Node // the latest
	for node := range syntax.Preorder(s.file) {
		if maySetAny(node) {
			return nil
		}
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil {
				set[node.Name.Value] = true
			}
		case *syntax.WordIter:
			set[node.Name.Value] = true
		case *syntax.BinaryArithm:
			set[nameIn(node.X)] = true
		case *syntax.UnaryArithm:
			set[nameIn(node.X)] = true
		case *syntax.Redirect:
			if node.Hdoc != nil {
				document = node.Hdoc
			}
		case *syntax.CallExpr:
			for _, name := range filledBy(node) {
				set[name] = true
			}
		case *syntax.ParamExp:
			if node.Param == nil || !syntax.ValidName(node.Param.Value) || isGiven(node.Param.Value) {
				continue
			}
			set[node.Param.Value] = set[node.Param.Value] || node.Exp != nil || node.Excl
			within := document != nil && !document.Pos().After(node.Pos()) && document.End().After(node.Pos())
			reads = append(reads, Read{node.Param.Value, int(node.Pos().Offset()), within})
		}
	}
	return slices.DeleteFunc(reads, func(r Read) bool {
		was := set[r.Name]
		set[r.Name] = true
		return was
	})
}

func maySetAny(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign: // as in export $(cat FILE)
		return node.Name == nil && node.Value != nil && !strings.HasPrefix(node.Value.Lit(), "-")
	case *syntax.CallExpr:
		return len(node.Args) > 0 && slices.Contains([]string{".", "source", "eval"}, node.Args[0].Lit())
	}
	return false
}

// filledBy returns the words of a command that may name variables which it sets.
func filledBy(call *syntax.CallExpr) (names []string) {
	if len(call.Args) > 0 && slices.Contains([]string{"read", "readarray", "mapfile", "getopts", "printf"}, call.Args[0].Lit()) {
		for _, word := range call.Args[1:] {
			names = append(names, word.Lit())
		}
	}
	return names
}

func nameIn(x syntax.ArithmExpr) string {
	if word, isWord := x.(*syntax.Word); isWord {
		return word.Lit()
	}
	return ""
}

// isGiven reports whether a shell, or what starts it, may set a variable.
func isGiven(name string) bool {
	const usual = " _ COLUMNS COPROC DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HOME HOSTNAME HOSTTYPE IFS INSTANCE_ID LANG LD_LIBRARY_PATH LINENO LOGNAME" +
		" MACHTYPE MAPFILE OLDPWD OPTARG OPTIND OSTYPE PATH PIPESTATUS PPID PS1 PS4 PWD PYTHONPATH RANDOM REPLY SECONDS SHELL SHELLOPTS SHLVL SRANDOM TERM TMPDIR UID USER "
	return strings.Contains(usual, " "+name+" ") || strings.HasPrefix(name, "BASH") || strings.HasSuffix(strings.ToLower(name), "_proxy")
}
