package rename

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

// A name can also stand in a script or in CEL. What such a text means by a word is not certain enough for an edit.

// inText finds a text that seems to use the name, and says what kind of text it is.
func (r *Renaming) inText() (ir.Span, string) {
	inCEL := r.usedInCEL()
	for _, f := range r.index.Files {
		for _, e := range r.expressionsIn(f) {
			if text, _ := e.Text(); inCEL(text) {
				return e.Span, "an expression"
			}
		}
		if r.kind == xref.Resource && r.owners[f] {
			if place := r.inScripts(f); place.IsValid() {
				return place, "a script"
			}
		}
	}
	return ir.Span{}, ""
}

// expressionsIn returns the CEL of a file that can see the name.
func (r *Renaming) expressionsIn(f *xref.File) (all []*ir.Expr) {
	switch {
	case f.Role == input.Settings && r.kind != xref.Output:
		for _, policy := range f.Root.Get("policies").OneOrMany() {
			if match, _ := policy.Get("match").Text(); r.kind != xref.Parameter || r.maySelectOwner(match) {
				all = append(all, policy.Get("require"))
			}
		}
	case f.Role == input.Test && (r.kind == xref.Resource || r.kind == xref.Output):
		for _, step := range r.index.Steps(f) {
			if r.kind == xref.Resource || r.owners[step.Template] {
				all = append(all, step.Get("assert").OneOrMany()...)
			}
		}
	case r.kind == xref.Resource && r.owners[f]:
		for _, s := range f.Symbols(xref.Resource) {
			all = append(all, s.Value.Get("properties", "hosted_on", "where"))
		}
	}
	return all
}

// maySelectOwner reports whether a policy may be asked about a template that has the parameter as a property.
func (r *Renaming) maySelectOwner(match string) bool {
	isBuiltIn := match != "*" && slices.ContainsFunc(r.index.Catalog.Names(), func(name string) bool {
		matched, _ := path.Match(match, name)
		return matched
	})
	return !isBuiltIn && slices.ContainsFunc(slices.Collect(maps.Keys(r.owners)), r.index.IsNested)
}

// usedInCEL returns the test for an expression that seems to use the name.
func (r *Renaming) usedInCEL() func(expression string) bool {
	name := regexp.QuoteMeta(r.name)
	key := `(\.` + name + `\b|\[['"]` + name + `['"]\])`
	switch r.kind {
	case xref.Parameter:
		return regexp.MustCompile(`\bproperties` + key).MatchString
	case xref.Output:
		return regexp.MustCompile(`\boutputs` + key).MatchString
	case xref.Resource:
		// The name of a resource, unlike that of its object, is read straight from a variable.
		reads, quotes := regexp.MustCompile(`(^|[^.\w])\w+\.(name|address|from)\b`), regexp.MustCompile(`['"/]`+name+`['"/]`)
		return func(text string) bool {
			return quotes.MatchString(text) && reads.MatchString(strings.ReplaceAll(text, "properties.", "."))
		}
	default:
		return func(string) bool { return false }
	}
}

// inScripts finds where a template, or a file that it reads, names the resource to the cfn- commands.
func (r *Renaming) inScripts(f *xref.File) ir.Span {
	texts := []*ir.File{f.File}
	for _, name := range slices.Sorted(maps.Values(f.Links)) {
		if r.index.File(name) == nil && r.index.Read != nil {
			texts = append(texts, r.index.Read(name))
		}
	}
	name := regexp.QuoteMeta(r.name)
	// A command may be spread over several lines, or over the items of a list.
	use := regexp.MustCompile(`cfn-(?:init|signal|get-metadata)\b(?s:.{0,400}?)[\s"'](?:-r|--resource)[ =]+['"]?(` + name + `)(?:[^\w.-]|$)|\bResources\.(` + name + `)\.Metadata`)
	for _, text := range texts {
		if at := use.FindStringSubmatchIndex(text.Text()); at != nil {
			return ir.Span{File: text, Start: max(at[2], at[4]), End: max(at[3], at[5])}
		}
	}
	return ir.Span{}
}
