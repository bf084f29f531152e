package report

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

// A censor says which parts of a line are not to be shown. The graph knows where
// secrets are written, but only as far as the files could be understood. So in an
// environment a value is also masked when there is a doubt about it.
type censor struct {
	secrets   map[*ir.File][]ir.Span
	templates map[*ir.File]*ir.Module
	doubtful  map[*ir.File]bool // environments in which any value may be a secret
	hidden    map[string]bool   // by parameter name: whether any of that name is hidden
}

func newCensor(f Findings) *censor {
	c := &censor{map[*ir.File][]ir.Span{}, map[*ir.File]*ir.Module{}, map[*ir.File]bool{}, map[string]bool{}}
	for _, g := range f.Graphs {
		c.add(g)
	}
	for _, d := range slices.Concat(f.List, f.Omitted) {
		if d.Rule == "syntax" || d.Rule == "limit" || d.Rule == "config" && isConfig(d.Span.File) {
			c.doubtful[d.Span.File] = true
		}
		if d.Rule == "duplicate-key" && len(d.Related) > 0 && c.leadsToSecret(d.Span) {
			c.maskAfter(d.Related[0].Span) // the value that was lost is in no graph
		}
	}
	return c
}

// Secrecy returns a test of whether a secret is written within a span.
func (f Findings) Secrecy() func(ir.Span) bool {
	secrets := newCensor(f).secrets
	return func(span ir.Span) bool {
		return slices.ContainsFunc(secrets[span.File], func(s ir.Span) bool { return s.Start < span.End && span.Start < s.End })
	}
}

// leadsToSecret reports whether the value of a key may hold a secret. Of a file
// that is no template, any may if one does.
func (c *censor) leadsToSecret(key ir.Span) bool {
	secrets, m := c.secrets[key.File], c.templates[key.File]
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

// maskAfter masks what follows a key on its line.
func (c *censor) maskAfter(key ir.Span) {
	rest := key.File.Line(key.File.Position(key.End).Line)
	rest.Start = key.End
	rest.Start = rest.End - len(strings.TrimLeft(rest.Text(), ": \t"))
	c.secrets[key.File] = append(c.secrets[key.File], rest)
}

func (c *censor) add(g *ir.Graph) {
	env := g.Program.Environment
	declared := map[string]bool{}
	incomplete := env.Partial || g.Program.Root.Broken
	for _, m := range g.Program.Modules {
		c.templates[m.File] = m
		incomplete = incomplete || m.Broken || m.Partial
		for _, p := range m.Parameters {
			declared[p.Name] = true
			c.hidden[p.Name] = c.hidden[p.Name] || p.Hidden
		}
	}
	for _, file := range env.Files {
		c.doubtful[file] = c.doubtful[file] || incomplete
	}
	spans := slices.Clone(g.Secrets)
	for _, b := range slices.Concat(env.Parameters, env.Defaults) {
		if !declared[b.Name] { // it may be a hidden one, misspelt
			spans = append(spans, b.Value.Origin())
			for _, earlier := range b.Overridden {
				spans = append(spans, earlier.Value.Origin())
			}
		}
	}
	for _, span := range spans {
		c.secrets[span.File] = append(c.secrets[span.File], span)
	}
}

// within returns what to mask on a line, in order and with no overlap.
func (c *censor) within(line ir.Span) []ir.Span {
	text := line.Text()
	indent := line.End - len(strings.TrimLeft(text, " \t"))
	var spans []ir.Span
	for _, s := range c.secrets[line.File] {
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

	slices.SortFunc(spans, func(a, b ir.Span) int { return a.Start - b.Start })
	var joined []ir.Span
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, s.End)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func isConfig(file *ir.File) bool { return file != nil && path.Base(file.Name()) == project.ConfigName }

// isPlain reports whether a line is by its form no parameter's value, but a
// registry's mapping or one of hotc.yaml's own settings.
func isPlain(file *ir.File, key, value string) bool {
	own := []string{"version", "target", "backend", "template", "environments", "exclude", "rules", "match", "require", "severity"}
	levels := []string{"off", "info", "warning", "error"}
	return strings.Contains(key, "::") || isConfig(file) && (slices.Contains(own, key) || slices.Contains(levels, value))
}

// splitKey returns the key that a line of YAML starts with, if it is a single
// word, and the rest of the line. With no such key, all of it is the rest.
func splitKey(line string) (key, rest string) {
	line = strings.TrimLeft(line, " \t")
	word, rest := line, ""
	if i := strings.IndexAny(line, " \t"); i >= 0 {
		word, rest = line[:i], strings.TrimLeft(line[i:], " \t")
	}
	key, isKey := strings.CutSuffix(word, ":")
	if key = strings.Trim(key, `"'`); !isKey || strings.ContainsAny(key, `"'{[=,`) {
		return "", line
	}
	return key, rest
}
