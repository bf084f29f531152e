package compiler

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hotc-project/hotc/compiler/internal/environment"
	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/lower"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A file is what is cached for one name. Each way to read it is worked out on
// first use, and depends on no other file's content.
type file struct {
	content     func() (string, error) // its ir.File shares the bytes
	template    func() *template
	environment func() (*environment.File, []ir.Diagnostic)
	data        func() data
}

// A template is a file read as one, whether or not it is.
type template struct {
	lower.Result
	links []link.Link
	// library holds the types of the provider library that it names.
	library []string
	// sent is set if the client takes the file for a template, and so follows
	// its links and has Heat read its parameters.
	sent bool
}

// data is what get_file gives.
type data struct {
	text       string
	isTemplate bool
}

func (c *Compiler) file(name string) *file {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	f := c.files[name]
	if f == nil {
		source := c.source
		if strings.HasPrefix(name, library.Folder) {
			source = librarySource{}
		}
		f = newFile(source, name, c.places)
		c.files[name] = f
	}
	return f
}

func newFile(source Source, name string, places link.Places) *file {
	f := &file{}
	f.content = sync.OnceValues(func() (string, error) {
		content, err := paths.ReadText(source, name)
		if len(content) > int(paths.Given) {
			return "", paths.Given
		}
		if err := places.Verify(name, content, err); err != nil {
			return "", err
		}
		return content, nil
	})
	content := func() string {
		content, _ := f.content() // callers have reported the error
		return content
	}
	f.template = sync.OnceValue(func() *template { return readTemplate(name, content(), places) })
	f.environment = sync.OnceValues(func() (*environment.File, []ir.Diagnostic) { return readEnvironment(name, content(), places) })
	f.data = sync.OnceValue(func() data { return readData(content(), f.template) })
	return f
}

// A parsed file is clean if Heat's client could read all of it.
type parsed struct {
	syntax.Document
	file     *ir.File
	findings []ir.Diagnostic
	clean    bool
}

func parse(name, content string, options syntax.Options) parsed {
	source, findings := syntax.Decode(name, content)
	if ir.HasErrors(findings) {
		return parsed{file: source, findings: findings}
	}
	document, more := syntax.Parse(source, options)
	p := parsed{document, source, slices.Concat(findings, more), !document.Recovered && !ir.HasErrors(more)}
	if p.clean {
		p.findings = append(p.findings, duplicates(document)...)
	}
	return p
}

func readTemplate(name, content string, places link.Places) *template {
	p := parse(name, content, syntax.Options{Strip: true})
	t := &template{Result: lower.Template(p.file, p.Root)}
	m := t.Module
	m.Comments, m.Lost = p.Comments, p.Lost()
	if p.clean {
		t.sent = lower.IsTemplate(p.Root)
		t.Findings = append(t.Findings, p.findings...)
	} else {
		// The client sends what it cannot parse as data, so that only its use
		// is an error. Whatever else looks wrong may follow from that mistake.
		m.Partial, m.Faults, t.RootFaults, t.Findings = true, p.findings, p.findings, nil
		for _, r := range m.Resources {
			r.Faults = nil
		}
	}
	if !m.Broken {
		t.links = link.Find(p.Root, places.Base(name), places)
		t.library = libraryTypesIn(m)
	}
	m.Links = make(map[string]string, len(t.links))
	for _, l := range t.links {
		m.Links[l.Text] = l.Name
	}
	return t
}

func readEnvironment(name, content string, places link.Places) (*environment.File, []ir.Diagnostic) {
	p := parse(name, content, syntax.Options{})
	if !p.clean {
		f := environment.Recover(p.file, p.Root, places)
		f.Comments = p.Comments
		return f, p.findings
	}
	f, findings := environment.Read(p.file, p.Root, lostValues(p.Document), places)
	f.Comments = p.Comments
	return f, append(findings, p.findings...)
}

// readData follows the client, which sends a template as JSON and anything
// that is not UTF-8 as base64.
func readData(text string, asTemplate func() *template) data {
	if !utf8.ValidString(text) {
		return data{text: base64Lines([]byte(text))}
	}
	if lower.MayBeTemplate(text) && asTemplate().sent {
		m := asTemplate().Module
		return data{m.Document.Data().PythonJSON(), !m.Broken}
	}
	return data{text: text}
}

// base64Lines gives what Python's base64.encodebytes does.
func base64Lines(content []byte) string {
	const bytesPerLine = 57
	var b strings.Builder
	for chunk := range slices.Chunk(content, bytesPerLine) {
		b.WriteString(base64.StdEncoding.EncodeToString(chunk))
		b.WriteByte('\n')
	}
	return b.String()
}
