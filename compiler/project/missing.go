package project

import (
	"cmp"
	"path"
	"strings"

	"github.com/hotc-project/hotc/compiler/internal/link"
	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// missingFile returns the path that a finding misses, as written and in full.
func missingFile(d ir.Diagnostic) (written, name string, ok bool) {
	if d.Rule != rulename.MissingFile || d.Span.End == 0 {
		return "", "", false
	}
	// The finding is at the scalar, which may have quotes, escapes or an anchor.
	scalar, _ := syntax.Parse(ir.NewFile("", d.Span.Text()), syntax.Options{})
	written, ok = scalar.Root.Text()
	return written, link.Folder(d.Span.File.Name()).Resolve(written).Name, ok
}

// explainMissingFiles adds what the rest of the project tells of them. Many
// repositories have a wrapper that puts such files in place.
func (p *Project) explainMissingFiles(findings []ir.Diagnostic) []ir.Diagnostic {
	for i, d := range findings {
		written, name, ok := missingFile(d)
		if !ok {
			continue
		}
		if d.Severity == ir.Error && p.listed().Ignores(name) {
			findings[i] = d.AtMost(ir.Warning).Helpf("git ignores it, so a tool may make it")
			findings[i].Effect = "its content is not checked, and no plan can be made until it is there"
		} else if found := p.listed().Namesake(name); found != "" && d.Help == "" {
			d = d.Helpf("there is %q: name that", paths.Relative(path.Dir(d.Span.File.Name()), found))
			if folder, fits := strings.CutSuffix(found, "/"+path.Clean(written)); fits {
				d.Help += ", or if a tool puts it in place, add " + paths.Relative(p.dir, folder) + " to search_path in " + input.ConfigName
			}
			findings[i] = d
		}
	}
	return findings
}

// softenMissingFiles lowers the errors about files that may be there when the stack is
// deployed: those that Jinja renders, and those outside the repository.
func (p *Project) softenMissingFiles(findings []ir.Diagnostic) []ir.Diagnostic {
	x := p.indexed()
	for i, d := range findings {
		switch written, name, ok := missingFile(d); {
		case !ok:
		case x.rendered[name]:
			findings[i] = d.AtMost(ir.Info).Helpf("it is rendered from Jinja, so its content is not checked")
		case survey.HasJinja(written), x.rendered[path.Dir(name)] && bind.IsTemplate(name):
			findings[i] = d.AtMost(ir.Warning).Helpf("it may be rendered from Jinja; if so, silence this")
		case path.IsAbs(name) && p.isOutside(name):
			findings[i] = d.AtMost(ir.Warning).Helpf("it lies outside the project, and must be there when the stack is deployed")
		}
	}
	return findings
}

func (p *Project) isOutside(name string) bool {
	_, inside := paths.Below(cmp.Or(survey.Repository(p.source, p.dir), p.dir), name)
	return !inside
}
