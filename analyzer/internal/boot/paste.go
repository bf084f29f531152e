package boot

import (
	"slices"
	"sort"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/shell"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/ir"
)

const (
	useSingleQuotes = "put the placeholder in single quotes"
	useDocument     = "put the placeholder in a here-document with a quoted delimiter, as in <<'END'"
)

func (r *reader) badPaste(u use, t *traced.Text, paste traced.Mark, problem, effect, help string) {
	subject := "this item"
	if !paste.Key.IsNull() {
		subject = "the value for " + paste.Key.String()
	}
	d := t.Placeholder(paste).Findingf("%s %s", subject, problem)
	d.Effect, d.Help = effect, help
	if paste.Value.IsSecret() || !t.IsSecret(paste.Range) { // the places of a value are masked only if it is secret itself
		d = guest.Trail(d, paste.Value, "the value")
	}
	r.report(pasteRule, u.node, d)
}

// culprit returns the first of the pastes that spoils a text which is valid with plain words in their places.
func culprit(t *traced.Text, pastes []traced.Mark, isValid func(string) bool) (traced.Mark, bool) {
	pastes = collect.Where(pastes, func(m traced.Mark) bool { return t.In(m.Range) != traced.Filler })
	if len(pastes) == 0 || !isValid(t.Covered(pastes, 'x')) {
		return traced.Mark{}, false
	}
	// With all of them back the text is not valid, so there is such a first one.
	return pastes[sort.Search(len(pastes)-1, func(i int) bool { return !isValid(t.Covered(pastes[i+1:], 'x')) })], true
}

// checkPastes looks at where each value lands in a script, and reports whether one cannot work there.
func (r *reader) checkPastes(u use, t *traced.Text) bool {
	for i, paste := range t.Pastes {
		if problem, effect, help := judgeNeighbours(t, i); problem != "" {
			r.badPaste(u, t, paste, problem, effect, help)
			return true
		}
	}
	values := collect.Where(t.Pastes, func(m traced.Mark) bool {
		return !m.Nests && (isJSON(m.Value) || strings.ContainsAny(t.In(m.Range), " \n\"'$&;|"))
	})
	if len(values) == 0 {
		return false
	}
	found, strips := 0, stripsJSON(t.String)
	for i, context := range shell.Contexts(t.Covered(values, 'x'), collect.Map(values, func(m traced.Mark) int { return m.Start })) {
		if strips && isJSON(values[i].Value) {
			continue
		}
		if problem, effect, help := judge(t, values[i], context); problem != "" && found < maxFaults {
			r.badPaste(u, t, values[i], problem, effect, help)
			found++
		}
	}
	return found > 0
}

// isJSON reports whether a value is sure to be pasted as JSON. The catalog's word on an attribute is not enough.
func isJSON(v ir.Value) bool {
	t := v.Type()
	isGuess := v.IsHole() && inspect.WaitsForAttribute(v) && t.Elem == nil
	return (t.Kind == ir.ListType || t.Kind == ir.MapType || t.Kind == ir.JSONType) && !isGuess
}

// judge says what is wrong with a value in a context, or gives "".
func judge(t *traced.Text, paste traced.Mark, context shell.Context) (problem, effect, help string) {
	text := t.In(paste.Range)
	unquoted := context == shell.Argument || context == shell.Assignment
	// A value with quotes or substitutions of its own is written for the shell.
	isCode := strings.ContainsAny(text, "\"'`(\\") || strings.Contains(text, "<<")
	switch {
	case context == shell.Other:
	case isJSON(paste.Value):
		if (unquoted || context == shell.DoubleQuoted) && (strings.Contains(text, `"`) || t.HasHole(paste.Range) || unquoted && strings.Contains(text, " ")) {
			return "is pasted as JSON, whose quotes the shell takes for its own", "the script gets brackets and commas, and neither the items nor valid JSON",
				"pick one item or join them with list_join; if JSON is meant, " + useSingleQuotes
		}
	case context == shell.DoubleQuoted && (strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, `["`)):
		return "is JSON, whose quotes the shell takes for its own", "the script gets it without them", useSingleQuotes
	case context == shell.SingleQuoted:
	case isHashOrPassword(paste.Value) && hasVariable(text):
		return "has a $, which the shell expands here", "the script gets only a part of it", useSingleQuotes + ", or quote the delimiter of its here-document"
	case !unquoted || isCode:
	case t.HasLines(paste.Range) && breaksLine(t, paste):
		return "has a line's end, and is not in quotes", "what follows that is run as a command", useSingleQuotes
	case context == shell.Assignment && strings.Contains(strings.TrimSpace(text), " ") && !strings.ContainsAny(text, "=;&|#"):
		return "has a space, and is not in quotes", "the variable does not get it, and its second word is run as a command", useSingleQuotes
	case !strings.Contains(text, " ") && strings.ContainsAny(strings.TrimRight(text, ";&"), "&;|") && (context == shell.Assignment || paste.Value.IsSecret() || strings.Contains(text, "://")):
		return "has a character that ends a command, and is not in quotes", "the rest of it is run as a command", useSingleQuotes
	}
	return "", "", ""
}

// judgeNeighbours says what is wrong with a paste by the words around it, or gives "".
func judgeNeighbours(t *traced.Text, i int) (problem, effect, help string) {
	const (
		reach  = 200
		rename = "give the placeholder a name that the script does not use, such as %name%"
	)
	paste := t.Pastes[i]
	text, key := t.In(paste.Range), paste.Key.Text()
	before := t.String[max(0, paste.Start-reach):paste.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(t.String[paste.End:min(len(t.String), paste.End+reach)], "\n")
	switch words := strings.FieldsFunc(after, func(r rune) bool { return strings.ContainsRune(` "';`, r) }); {
	case paste.Nests:
	case isName(key) && i+1 < len(t.Pastes) && t.Pastes[i+1].Key.Text() == key && strings.TrimRight(t.String[paste.End:max(paste.End, t.Pastes[i+1].Start)], `"'$`) == "=":
		return "replaces the name before the = too", "nothing of that name is set", rename
	case isName(key) && (!isName(text) || t.HasHole(paste.Range)) && (strings.HasSuffix(before, "$") || strings.HasSuffix(before, "${")):
		return "comes after a $, which is no part of its key", "the shell takes the value for a variable's name", "make the $ a part of the key, or " + rename
	case paste.Value.Type().Kind == ir.BooleanType && len(words) > 1 && slices.Contains([]string{"=", "==", "!="}, words[0]) && (words[1] == "true" || words[1] == "false"):
		return "is pasted as True or False, with a capital", "the two are never equal", "compare it with True or False"
	case strings.Contains(text, "/") && !strings.Contains(text, `\/`) && endsInSubstitution(before) && strings.Contains(after, "/"):
		return "has a /, which ends this part of sed's command", "sed fails, and changes nothing", "use another delimiter, as in s|OLD|NEW|"
	}
	return "", "", ""
}

// endsInSubstitution reports whether the start of a line ends inside an s/OLD/NEW/ of sed.
func endsInSubstitution(line string) bool {
	at := max(strings.LastIndex(line, `'s/`), strings.LastIndex(line, `"s/`), strings.LastIndex(line, " s/"))
	return at >= 0 && strings.Contains(line[:at+1], "sed ") && strings.Count(line[at:], "/")-strings.Count(line[at:], `\/`) <= 2
}

// stripsJSON reports whether a script seems to take the brackets off something.
func stripsJSON(script string) bool {
	return guest.Mentions(script, `'[]`, `"[]`, `[]'`, `[]"`, `[][`, `\[`, `#[`, `/[/`, `'['`, `"["`, ":1:-1")
}

func isHashOrPassword(v ir.Value) bool {
	text := v.Text()
	isHash := strings.Count(text, "$") >= 3 && text[0] == '$' && strings.ContainsAny(text[1:2], "12356y") || strings.HasPrefix(text, "$apr1$")
	return (isHash || v.IsSecret()) && !strings.ContainsAny(text, " \n'\\")
}

func hasVariable(text string) bool {
	_, rest, _ := strings.Cut(text, "$")
	return rest != "" && (rest[0] == '$' || rest[0] == '_' || rest[0] >= '0' && rest[0] <= '9' || rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z')
}

// breaksLine reports whether a line's end in a value cuts anything off.
func breaksLine(t *traced.Text, paste traced.Mark) bool {
	_, rest, _ := strings.Cut(t.String[paste.Start:t.Line(paste.End).End], "\n")
	return strings.TrimSpace(rest) != ""
}
