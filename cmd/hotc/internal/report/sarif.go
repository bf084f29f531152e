package report

import (
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
)

// The parts of SARIF 2.1.0 that hotc writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Bases      map[string]sarifArtifact `json:"originalUriBaseIds"`
		ColumnKind string                   `json:"columnKind"`
		Results    []sarifResult            `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Summary sarifText `json:"shortDescription,omitzero"`
		Help    sarifText `json:"help,omitzero"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitzero"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitzero"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitzero"`
	}
)

const sarifBase = "%SRCROOT%"

// WriteSARIF writes the findings, those of severity info too, as SARIF 2.1.0.
func WriteSARIF(w io.Writer, f Findings, version string) error {
	base := url.URL{Scheme: "file", Path: strings.TrimSuffix(path.Join("/", filepath.ToSlash(f.Dir)), "/") + "/"}
	run := sarifRun{Bases: map[string]sarifArtifact{sarifBase: {URI: base.String()}}, ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := sarifDriver{Name: "hotc", Version: version, Rules: []sarifRule{}}
	indexes := map[string]int{}
	for i, d := range f.JSON() {
		if _, listed := indexes[d.Rule]; !listed {
			indexes[d.Rule], driver.Rules = len(driver.Rules), append(driver.Rules, describeRule(d.Rule))
		}
		result := sarifResult{
			RuleID: d.Rule, RuleIndex: indexes[d.Rule], Message: plainText(d.Message + d.notes()),
			Level:     [...]string{ir.Error: "error", ir.Warning: "warning", ir.Info: "note"}[f.List[i].Severity],
			Locations: []sarifLocation{locate(d.Place, 0, d.Label)},
		}
		for j, r := range d.Related {
			result.Related = append(result.Related, locate(r, j+1, r.Message))
		}
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = driver
	return WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func describeRule(name string) sarifRule {
	described := sarifRule{ID: name}
	if r := analyzer.Lookup(name); r != nil {
		described.Summary, described.Help = sarifText{Text: r.Summary}, sarifText{r.Summary, r.Page}
	}
	return described
}

// plainText escapes what a viewer would take for a link (section 3.11.6).
func plainText(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{Text: text}
}

func locate(p Place, id int, message string) sarifLocation {
	l := sarifLocation{ID: id, Message: plainText(message)}
	l.Physical.Artifact = sarifArtifact{(&url.URL{Path: p.File}).String(), sarifBase}
	l.Physical.Region = sarifRegion{p.Range.Start.Line, p.Range.Start.Column, p.Range.End.Line, p.Range.End.Column}
	return l
}
