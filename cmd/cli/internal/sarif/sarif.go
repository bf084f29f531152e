// Package sarif writes findings as SARIF 2.1.0, within what GitHub's code scanning
// takes. Section numbers are those of the OASIS standard.
package sarif

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	checks "github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/cmd/cli/internal/fingerprint"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/ir"
)

// GitHub's limits.
const (
	maxResults     = 25_000 // it refuses a file with more
	maxLocations   = 100    // it shows no more of a result's, and refuses ten times as many
	maxDescription = 1000
)

const (
	base = "%SRCROOT%"
	// fingerprintName is not GitHub's primaryLocationLineHash, which its upload action
	// computes from the source, with a warning for each result that has another.
	fingerprintName = "hotcPlace/v1"
)

var levels = [...]string{ir.Error: "error", ir.Warning: "warning", ir.Info: "note"}

// Write writes the findings, those of severity info too.
func Write(w io.Writer, f report.Findings, version string) error {
	r := run{
		Bases:      map[string]artifact{base: {URI: strings.TrimSuffix(fileURI(f.Dir), "/") + "/"}},
		ColumnKind: "unicodeCodePoints", Results: []result{},
	}
	if found := len(f.List); found > maxResults {
		f.List = slices.SortedStableFunc(slices.Values(f.List), func(a, b ir.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })[:maxResults]
		r.Invocations = []invocation{{true, []notification{{plain(fmt.Sprintf("these are the %d most severe of %d findings", maxResults, found))}}}}
	}
	rules, indexes := []rule{}, map[string]int{}
	keys, occurrences := fingerprint.Keys(f.Dir, f), map[fingerprint.Key]int{}
	for i, d := range f.JSON() {
		if _, listed := indexes[d.Rule]; !listed {
			indexes[d.Rule], rules = len(rules), append(rules, describe(d.Rule))
		}
		occurrences[keys[i]]++
		one := newResult(f.Dir, d)
		one.RuleIndex, one.Level = indexes[d.Rule], levels[f.List[i].Severity]
		one.Fingerprints = map[string]string{fingerprintName: fmt.Sprintf("%s:%d", keys[i].Sum(), occurrences[keys[i]])}
		r.Results = append(r.Results, one)
	}
	r.Tool.Driver = driver{"hotc", version, rules}
	return report.WriteJSON(w, log{"2.1.0", "https://json.schemastore.org/sarif-2.1.0.json", []run{r}})
}

func newResult(dir string, d report.Diagnostic) result {
	r := result{RuleID: d.Rule, Message: plain(d.Message)}
	if d.File != "" {
		r.Locations = []location{locate(dir, d.Place, 0, d.Label)}
	}
	// GitHub shows a related place only where the message links to it.
	for i, p := range d.Related[:min(len(d.Related), maxLocations-1)] {
		r.Related = append(r.Related, locate(dir, p, i+1, p.Message))
		r.Message.Text += fmt.Sprintf("\n[%s](%d)", braces(brackets(cmp.Or(p.Message, p.File))), i+1)
	}
	r.Message.Text += plain(d.Notes()).Text
	return r
}

// describe gives each rule the three texts that GitHub requires.
func describe(name string) rule {
	builtIn := analyzer.Rules()
	i := slices.IndexFunc(builtIn, func(r *checks.Rule) bool { return r.Name == name })
	if i < 0 {
		text := message{Text: fmt.Sprintf("the policy %s in hotc.yaml", name)}
		return rule{ID: name, Summary: text, Description: text, Help: message{Text: fmt.Sprintf("`hotc explain %s` shows what it requires", name)}}
	}
	known := builtIn[i]
	_, body, _ := strings.Cut(known.Page, "\n\n")
	opening, _, _ := strings.Cut(body, "\n\n")
	r := rule{
		ID: name, Summary: message{Text: known.Summary}, Help: message{known.Page, known.Page},
		Description: message{Text: term.Head(cmp.Or(strings.Join(strings.Fields(opening), " "), known.Summary), maxDescription)},
	}
	r.Default.Level = levels[known.Severity]
	return r
}

// plain escapes what a viewer would take for a placeholder (3.11.5) or a link (3.11.6).
func plain(text string) message {
	if strings.Contains(text, "](") {
		text = brackets(text)
	}
	return message{Text: braces(text)}
}

func locate(dir string, p report.Place, id int, text string) location {
	l := location{ID: id, Message: plain(text)}
	switch name := filepath.FromSlash(p.File); {
	case filepath.IsAbs(name):
		l.Physical.Artifact.URI = fileURI(name)
	case !filepath.IsLocal(name): // a file's URI has no .. (3.10.2)
		l.Physical.Artifact.URI = fileURI(filepath.Join(dir, name))
	default:
		l.Physical.Artifact = artifact{(&url.URL{Path: p.File}).String(), base}
	}
	l.Physical.Region = region{p.Range.Start.Line, p.Range.Start.Column, p.Range.End.Line, p.Range.End.Column}
	return l
}

func fileURI(name string) string {
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(name))}).String()
}

var (
	braces   = strings.NewReplacer("{", "{{", "}", "}}").Replace
	brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace
)
