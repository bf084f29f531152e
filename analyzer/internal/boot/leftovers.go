package boot

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/shell"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
)

const staysAsWritten = "the guest gets it as it is written"

// checkLeftovers looks for what is meant to be replaced in a text, and is still there.
func (r *reader) checkLeftovers(u use, t *traced.Text) {
	for _, name := range []string{"get_param:", "get_attr:", "get_resource:"} {
		// A script may write a template of its own.
		if at := strings.Index(t.String, name); at > 0 && strings.HasSuffix(strings.TrimRight(t.String[:at], " "), "{") && !strings.Contains(t.String, "heat_template_version") {
			r.leftover(u, t, t.Word(at), "Heat calls no function inside a text", staysAsWritten, "put a placeholder here, and fill it in with str_replace")
		}
	}
	for _, start := range []string{"{{ v1.", "{{v1.", "{{ ds.meta_data", "{{ds.meta_data"} {
		if at := strings.Index(t.String, start); at >= 0 && u.atBoot && !strings.Contains(t.String, "jinja") {
			r.leftover(u, t, t.Word(at), "cloud-init fills this in only in a Jinja template", staysAsWritten, "put the line ## template: jinja before the first")
		}
	}
	for _, fence := range []string{"%", "__", "@"} {
		if slices.ContainsFunc(t.Pastes, func(m traced.Mark) bool { return fenced(m.Key.Text(), fence) != "" }) {
			r.checkPlaceholders(u, t, fence)
		}
	}
}

// fenced returns the name with which a text starts, between two fences, or "".
func fenced(text, fence string) string {
	const shortest, longest = 3, 64 // a format of date has shorter ones
	rest, opens := strings.CutPrefix(text[:min(len(text), longest)], fence)
	name, _, closes := strings.Cut(rest, fence)
	if !opens || !closes || len(name) < shortest || !isName(name) || fence == "__" && name != strings.ToUpper(name) { // those are Python's
		return ""
	}
	return name
}

func isName(text string) bool {
	return text != "" && text[0] > '9' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// checkPlaceholders reports the first word that is written like the keys of a str_replace, and is none of them.
func (r *reader) checkPlaceholders(u use, t *traced.Text, fence string) {
	if guest.Mentions(t.String, "sed ", "replace(") { // the guest fills in some of its own
		return
	}
	for at := range len(t.String) {
		if name := fenced(t.String[at:], fence); name != "" {
			if !hasKeyLike(t, name) {
				r.leftover(u, t, traced.Range{Start: at, End: at + len(name) + 2*len(fence)}, "no key of str_replace fills in this placeholder", staysAsWritten, "add it to params")
			}
			return
		}
	}
}

// checkVariables is for a script that starts with next to no environment.
func (r *reader) checkVariables(u use, t *traced.Text, script shell.Script) {
	if mayMend(t, 0, true) || u.node.Properties.Get("inputs").Len() > 0 { // inputs have a check of their own
		return
	}
	reads := collect.Where(script.Unset(), func(read shell.Read) bool { return !strings.Contains(read.Name, traced.Filler) })
	for _, read := range capped(reads) {
		help := "set it, or fill it in with str_replace"
		if read.InDocument {
			help += "; if it is meant for the file, put a backslash before it, or quote the here-document's delimiter"
		}
		at := traced.Range{Start: read.Offset, End: read.Offset + strings.Index(t.String[read.Offset:], read.Name) + len(read.Name)}
		if !hasKeyLike(t, read.Name) {
			r.leftover(u, t, at, "nothing sets the variable "+read.Name, "the shell puts nothing in its place", help)
		}
	}
}

// hasKeyLike reports whether the call that makes a text has a key that is meant for a name. That is for unmatched-placeholder.
func hasKeyLike(t *traced.Text, name string) bool {
	call := t.Origin().Text()
	_, params, _ := strings.Cut(call, "params:")
	name = strings.ToLower(name)
	for word := range strings.FieldsSeq(params) {
		key := strings.ToLower(strings.Trim(word, `:'"${}%<>@_`))
		if strings.HasSuffix(word, ":") && (key == name || spelling.IsSlip(key, name)) {
			return true
		}
	}
	return false
}

func (r *reader) leftover(u use, t *traced.Text, at traced.Range, message, effect, help string) {
	if at.End > at.Start && !t.IsSecret(at) {
		d := t.Place(at).Findingf("%s", message)
		d.Effect, d.Help = effect, help
		r.report(leftoverRule, u.node, d)
	}
}
