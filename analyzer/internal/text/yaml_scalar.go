package text

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Text.Define(rule.Rule{
	Name:     "yaml-scalar",
	Summary:  "an unquoted word or number that YAML 1.1 turns into something else",
	Severity: ir.Warning,
	Run:      findMisreadings,
})

// A misreading is a way in which a plain scalar does not come out as written.
type misreading uint8

const (
	none        misreading = iota
	boolean                // yes, no, on, off
	capitalised            // true becomes True
	octal                  // 0640
	base60                 // 22:22
	respelt                // 1.10, 1_000, 0x1f, +1
)

var number = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\d[\d_:]*(\.[\d_]*)?([eE][-+]\d+)?|0x[\da-fA-F_]+|0b[01_]+)$`)
})

// classify looks at a scalar as it is written, given the text that it became.
func classify(written, became string) misreading {
	const longest = 40
	if written == became || written == "" || len(written) > longest || written[0] == '"' || written[0] == '\'' {
		return none
	}
	switch word := strings.ToLower(written); {
	case word == "yes" || word == "no" || word == "on" || word == "off":
		return boolean
	case word == "true" || word == "false":
		return capitalised
	case !strings.ContainsAny(written[:1], "+-0123456789") || !number().MatchString(written):
		return none
	case strings.Contains(written, ":"):
		return base60
	case written[0] == '0' && !strings.ContainsAny(written, ".xb"):
		return octal
	}
	return respelt
}

func findMisreadings(pass *rule.Pass) {
	s := misreadings{pass, map[ir.Span]bool{}}
	for _, t := range calls.Templates.Of(pass) {
		s.inDocument(t)
		for _, stack := range t.Stacks {
			for i, e := range stack.Parameters.Entries() {
				s.inValue(e.Value, t.Parameters[i].Type)
			}
		}
	}
	for n := range pass.Graph.Nodes() {
		if n.Provider == nil && n.Schema != nil {
			s.inValue(n.Properties, n.Schema)
		}
	}
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config != nil && d.Config.Properties.Get("group").Text() == "script" { // it gets its inputs as text
			for _, e := range d.Properties.Get("input_values").Entries() {
				s.report(e.Value, e.Value.Origin(), boolean, octal, respelt)
			}
		}
	}
	env := pass.Graph.Program.Environment
	for _, b := range slices.Concat(env.Parameters, env.Defaults) {
		for v := range b.Value.Scalars() {
			if v.IsNumber() { // in free-form data, only base 60 is never meant
				s.report(v, v.Origin(), base60)
			}
		}
	}
}

type misreadings struct {
	pass *rule.Pass
	seen map[ir.Span]bool
}

// inValue looks at the places where a type wants text or a number.
func (s misreadings) inValue(v ir.Value, t *ir.Type) {
	switch {
	case v.Kind() == ir.StringKind:
		s.report(v, v.Origin(), boolean, capitalised, octal, base60, respelt)
	case v.IsNumber() && t != nil && t.Kind != ir.AnyType:
		s.report(v, v.Origin(), octal, base60)
	case t == nil:
	case t.Kind == ir.ListType:
		for _, item := range v.Items() {
			s.inValue(item, t.Elem)
		}
	case t.Fields != nil:
		for _, e := range v.Entries() {
			if field := t.Field(e.Key); field != nil {
				s.inValue(e.Value, field.Type)
			}
		}
	}
}

func (s misreadings) inDocument(t *calls.Template) {
	written := unusual.Of(t.Module)
	for _, scalar := range written.misread {
		s.report(scalar.value, scalar.at, scalar.wanted...)
	}
	for _, e := range written.parameters {
		for _, v := range t.ValuesAt(e, ir.Value.IsNumber) {
			s.report(v, v.Origin(), octal)
		}
	}
}

func (s misreadings) isSecret(at ir.Span) bool {
	// Of the spans that start before it, the one that reaches furthest decides.
	spans := secretSpans.Of(s.pass)[at.File]
	i := sort.Search(len(spans), func(i int) bool { return spans[i].Start > at.Start })
	return i > 0 && spans[i-1].End >= at.End
}

// secretSpans has each file's secrets by start, each stretched to the furthest end so far.
var secretSpans = rule.Fact[map[*ir.File][]ir.Span]{Compute: func(pass *rule.Pass) map[*ir.File][]ir.Span {
	byFile := map[*ir.File][]ir.Span{}
	for _, span := range pass.Graph.Secrets {
		byFile[span.File] = append(byFile[span.File], span)
	}
	for _, spans := range byFile {
		slices.SortFunc(spans, func(a, b ir.Span) int { return a.Start - b.Start })
		for i := 1; i < len(spans); i++ {
			spans[i].End = max(spans[i].End, spans[i-1].End)
		}
	}
	return byFile
}}

func (s misreadings) report(v ir.Value, at ir.Span, wanted ...misreading) {
	if v.IsHole() || v.Len() > 0 {
		return
	}
	written := at.Text()
	kind := classify(written, v.PythonText())
	if !slices.Contains(wanted, kind) || !collect.IsNew(s.seen, at) {
		return
	}
	how := [...]string{
		boolean: "a boolean", capitalised: "a boolean", octal: "an octal number",
		base60: "a number in base 60", respelt: "a number",
	}[kind]
	secret := v.IsSecret() || s.isSecret(at)
	d := s.pass.Findingf(at, "this value is read as %s, and does not come out as it is written", how)
	if !secret {
		d = s.pass.Findingf(at, "%s is read as %s, and comes out as %s", written, how, v.PythonText())
	}
	switch {
	case kind == capitalised: // many scripts expect Python's spelling
		d.Severity = ir.Info
	case !secret && v.Kind() == ir.StringKind:
		d.Edits = []ir.Edit{{Span: at, Text: "'" + written + "'"}}
	}
	s.pass.Report(nil, d.Helpf("put it in quotes"))
}
