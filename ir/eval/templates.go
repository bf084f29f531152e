package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/lower"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

type writtenText struct {
	text string
	at   ir.Span
}

// templateOf returns the module that a text stands for, or nil if it is not known. That of a file has been
// compiled. Any other is compiled here, with its findings placed where the text comes from, or else at the fallback.
func (r *run) templateOf(v ir.Value, fallback ir.Span) *ir.Module {
	if v.Kind() != ir.StringKind {
		return nil
	}
	text, at := v.Text(), v.Origin().Or(fallback)
	r.learn(lookedAt{})
	key := r.files.get(at)
	isFile := key != "" && r.program.Data[key] == text
	if m := r.program.Modules[key]; isFile && m != nil {
		return m
	}
	return collect.Cached(&r.compiled, writtenText{text, at}, func() *ir.Module {
		p := parse(ir.NewFile(key, text), syntax.Options{Strip: true})
		// A file that is no sound template comes as it is written, unless the client has made JSON of it.
		if !isFile || strings.HasPrefix(text, "{") {
			p = p.movedTo(at, v.IsSecret())
		}
		m := p.module()
		for i, d := range m.Faults {
			if m.Broken && !isFile && d.Span == m.File.Line(1) { // the start of the file around the text
				d.Span, d.Message = at, "this text is not a template, since it has no heat_template_version"
				m.Faults[i] = d.Helpf("give the template itself, or read its file with {get_file: NAME}")
			}
		}
		m.Links = r.linksOfFiles()
		return m
	})
}

// linksOfFiles returns the links of the templates that get_file has read, which hold in a text that is made of
// them. The client does not look into any other text, and so sends none of the files that it names.
func (r *run) linksOfFiles() map[string]string {
	links := map[string]string{}
	keys := slices.AppendSeq(slices.Collect(maps.Values(r.files.own)), maps.Values(r.files.under))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if m := r.program.Modules[key]; m != nil {
			maps.Copy(links, m.Links)
		}
	}
	return links
}

type parsed struct {
	syntax.Document
	file   *ir.File
	faults []ir.Diagnostic
}

func parse(file *ir.File, options syntax.Options) parsed {
	document, faults := syntax.Parse(file, options)
	return parsed{document, file, faults}
}

func (p parsed) module() *ir.Module {
	result := lower.Template(p.file, p.Root)
	m := result.Module
	m.Lost = p.Lost()
	if m.Faults = slices.Concat(result.Findings, result.RootFaults); len(p.faults) > 0 {
		m.Broken, m.Faults = true, p.faults
	}
	return m
}

// movedTo gives each part of a text a place in the file that it comes from: its own line if the text
// is a literal block there, and else that of the whole. In a secret text, every scalar is secret.
func (p parsed) movedTo(at ir.Span, secret bool) parsed {
	move := func(ir.Span) ir.Span { return at }
	if block, isBlock := parseBlock(at); isBlock && block.Recovered == p.Recovered && (p.Recovered || ir.Equal(block.Root.Data(), p.Root.Data())) {
		p, move = block, func(s ir.Span) ir.Span { return ir.Span{File: at.File, Start: s.Start, End: s.End} }
	}
	p.Root.Walk(func(e *ir.Expr) bool {
		e.Span, e.Scalar = move(e.Span), e.Scalar.SecretIf(secret && !e.Scalar.IsNull())
		for i := range e.Pairs {
			e.Pairs[i].KeySpan = move(e.Pairs[i].KeySpan)
		}
		return true
	})
	p.file, p.faults = at.File, collect.Map(p.faults, func(d ir.Diagnostic) ir.Diagnostic {
		d.Span, d.Related, d.Edits = move(d.Span), nil, nil
		return d
	})
	return p
}

// parseBlock reads the lines of a literal block scalar at the offsets that they have in their file.
func parseBlock(at ir.Span) (_ parsed, isBlock bool) {
	header, body, _ := strings.Cut(at.Text(), "\n")
	if !strings.HasPrefix(header, "|") {
		return parsed{}, false
	}
	return parse(ir.NewFile("", strings.Repeat(" ", at.Start+len(header))+"\n"+body), syntax.Options{}), true
}
