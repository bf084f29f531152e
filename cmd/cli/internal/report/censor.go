package report

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A censor says which parts of a file are not to be shown. The graph knows where
// secrets are written, but only as far as the files could be understood. So a
// value is also masked when there is a doubt about it.
type censor struct {
	secrets   map[*ir.File][]ir.Span // in order and with no overlap, once the censor is made
	templates map[*ir.File]*ir.Module
	doubtful  map[*ir.File]bool // environments in which any value may be a secret
	hidden    map[string]bool   // for each declared parameter name: whether any of that name is hidden
	anyHidden bool
}

func newCensor(f Findings) *censor {
	c := &censor{secrets: map[*ir.File][]ir.Span{}, templates: map[*ir.File]*ir.Module{}, doubtful: map[*ir.File]bool{}, hidden: map[string]bool{}}
	var values []ir.Span
	for _, g := range f.Graphs {
		values = append(values, c.add(g)...)
	}
	for _, value := range values {
		c.mask(c.asMeant(value))
	}
	var lost []ir.Span // values that are in no graph
	for _, d := range slices.Concat(f.List, f.Omitted) {
		switch file := d.Span.File; {
		case file == nil:
		case d.Rule == rulename.Syntax || d.Rule == rulename.Limit || d.Rule == rulename.Config && isConfig(file):
			if !c.doubtful[file] && c.templates[file] != nil {
				lost = append(lost, doubtfulDefaults(file)...)
			}
			c.doubtful[file] = true
		case d.Rule == rulename.DuplicateKey && len(d.Related) > 0 && c.leadsToSecret(d.Span):
			value := valueAfter(d.Related[0].Span)
			value.End = max(value.Start, min(value.End, d.Span.Start)) // in brackets, both keys may be on one line
			lost = append(lost, value)
		case d.Rule == rulename.UnknownParameter && d.Severity != ir.Error && c.templates[file] == nil:
			lost = append(lost, valueAfter(d.Span)) // Heat drops it
		}
	}
	for _, value := range lost {
		c.mask(c.asMeant(value))
	}
	for file, spans := range c.secrets {
		c.secrets[file] = inspect.Joined(spans)
	}
	return c
}

func (c *censor) mask(span ir.Span) {
	if span.Start < span.End {
		c.secrets[span.File] = append(c.secrets[span.File], span)
	}
}

// Secrecy returns a test of whether a secret is written within a span.
func (f Findings) Secrecy() func(ir.Span) bool { return newCensor(f).touches }

func (c *censor) touches(span ir.Span) bool { return len(c.overlapping(span)) > 0 }

func (c *censor) overlapping(span ir.Span) []ir.Span {
	return inspect.Overlapping(c.secrets[span.File], span)
}

// reword masks the key that a finding is about, if that is a part of a secret.
// The stage that raised it took the key for a name.
func (c *censor) reword(d ir.Diagnostic) ir.Diagnostic {
	if !c.touches(d.Span) || d.Span.End-d.Span.Start > maxKey {
		return d
	}
	asKey, _ := syntax.ParseData("key", []byte("? "+d.Span.Text()))
	if asKey == nil || len(asKey.Pairs) != 1 {
		return d
	}
	key := asKey.Pairs[0].Key
	// A password may be spelt like its parameter, whose name a message may give.
	if _, declared := c.hidden[key]; declared && d.Rule != rulename.DuplicateKey || !strings.Contains(d.Message, strconv.Quote(key)) {
		return d
	}
	d.Message, d.Edits = strings.ReplaceAll(d.Message, strconv.Quote(key), ir.Mask), nil
	if d.Rule != rulename.DuplicateKey {
		d.Help = `this may be a part of a secret: write "name: value", and quote a value that has a comma`
	}
	return d
}

// maxKey is the length in bytes beyond which YAML takes no text for a key.
const maxKey = 4096

// leadsToSecret reports whether the value of a key may hold a secret. Of a file
// that is no template, any may if one does.
func (c *censor) leadsToSecret(key ir.Span) bool {
	secrets, m := c.secrets[key.File], c.templates[key.File]
	if name := strings.Trim(key.Text(), `"'`); c.hidden[name] || c.anyHidden && (name == "parameters" || name == "parameter_defaults") {
		return true // whatever the value that is kept
	}
	if m == nil {
		return len(secrets) > 0
	}
	var value ir.Span
	m.Document.Walk(func(e *ir.Expr) bool {
		if i := slices.IndexFunc(e.Pairs, func(p ir.Pair) bool { return p.KeySpan == key }); i >= 0 {
			value = e.Pairs[i].Value.Span
		}
		return e.Span.Contains(key)
	})
	return slices.ContainsFunc(secrets, value.Contains)
}

// add takes note of a graph's files, and returns the values in them to mask.
func (c *censor) add(g *ir.Graph) []ir.Span {
	env := g.Program.Environment
	declared := map[string]*ir.Parameter{}
	incomplete := env.Partial || g.Program.Root.Broken
	for _, m := range g.Program.Modules {
		c.templates[m.File] = m
		incomplete = incomplete || m.Broken || m.Partial
		for _, p := range m.Parameters {
			if declared[p.Name] == nil || p.Hidden {
				declared[p.Name] = p
				c.hidden[p.Name], c.anyHidden = c.hidden[p.Name] || p.Hidden, c.anyHidden || p.Hidden
			}
			if p.Hidden && p.Body != nil {
				for _, pair := range p.Body.Pairs {
					c.mask(runOn(pair.KeySpan, func(word string) bool { return strings.EqualFold(word, "default") }))
				}
			}
		}
	}
	for _, file := range env.Files {
		c.doubtful[file] = c.doubtful[file] || incomplete
	}
	values := slices.Clone(g.Secrets)
	unindented := false // the names that follow may be the keys of a hidden map
	for _, b := range slices.Concat(env.Parameters, env.Defaults) {
		if p := declared[b.Name]; p != nil {
			unindented = p.Hidden && p.Type.Kind == ir.JSONType && b.Value.IsNull()
			continue
		}
		// It may be a hidden one, misspelt.
		for _, given := range append([]*ir.Binding{b}, b.Overridden...) {
			values = append(values, given.Value.Origin())
			c.mask(runOn(given.NameSpan, func(word string) bool { return c.hidden[word] }))
			if unindented {
				c.mask(given.NameSpan)
			}
		}
	}
	return slices.DeleteFunc(values, func(s ir.Span) bool { return !s.IsValid() })
}

// within returns what to mask in the part of a line that is shown, in order and with no overlap.
func (c *censor) within(line, shown ir.Span) []ir.Span {
	text := line.Text()
	indent := line.End - len(strings.TrimLeft(text, " \t"))
	var spans []ir.Span
	for _, s := range c.overlapping(shown) {
		if s.Start, s.End = max(s.Start, indent), min(s.End, line.End); s.Start < s.End {
			spans = append(spans, s)
		}
	}
	if c.templates[line.File] == nil {
		key, value := splitKey(text)
		if value != "" && (c.doubtful[line.File] && !isPlain(line.File, key, value) || c.hidden[key]) {
			spans = append(spans, ir.Span{File: line.File, Start: line.End - len(value), End: line.End})
		}
	}
	return inspect.Joined(spans)
}

func isConfig(file *ir.File) bool { return file != nil && path.Base(file.Name()) == input.ConfigName }

// isPlain reports whether a line is by its form no parameter's value, but a
// registry's mapping or one of hotc.yaml's own settings.
func isPlain(file *ir.File, key, value string) bool {
	own := []string{"version", "target", "backend", "cloud", "region", "from_outputs", "moved", "imports", "ignore_drift", "template", "environments", "exclude", "rules", "match", "require", "severity"}
	levels := []string{"off", "info", "warning", "error"}
	return strings.Contains(key, "::") || isConfig(file) && (slices.Contains(own, key) || slices.Contains(levels, value))
}

// splitKey returns the key that a line of YAML starts with, if it is a single
// word, and the rest of the line. With no such key, all of it is the rest.
func splitKey(line string) (key, rest string) {
	line = strings.TrimLeft(line, " \t")
	word, rest := line, ""
	if i := strings.IndexAny(line[:min(len(line), maxKey)], " \t"); i >= 0 {
		word, rest = line[:i], strings.TrimLeft(line[i:], " \t")
	}
	key, isKey := strings.CutSuffix(word, ":")
	if key = strings.Trim(key, `"'`); !isKey || len(word) > maxKey || strings.ContainsAny(key, `"'{[=,`) {
		return "", line
	}
	return key, rest
}
