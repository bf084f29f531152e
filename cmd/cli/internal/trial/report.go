package trial

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// Text prints why tests failed, then a line for each test, and their count. The steps of one that failed are listed too.
func Text(p *report.Printer, results []Result) {
	for _, r := range results {
		p.Diagnostics(r.Findings, ir.Error)
		for _, s := range r.Steps {
			p.Diagnostics(s.Findings, ir.Error)
		}
	}
	styles := map[Status]term.Style{Passed: term.Green, Failed: term.Red, Skipped: term.Faint}
	failed := 0
	for _, r := range results {
		if r.Status() == Passed {
			p.Styled(term.Plain, fmt.Sprintf("passed  %s (%s)", r.File, phrase.Count(len(r.Steps), "step")))
			continue
		}
		failed++
		p.Styled(term.Red, "failed  "+r.File)
		for _, s := range r.Steps {
			p.Row(styles[s.Status], []string{term.Pad(string(s.Status), len(Skipped)), term.Safe(s.Name)})
		}
	}
	p.Styled(term.Bold, fmt.Sprintf("%s passed, %d failed", phrase.Count(len(results)-failed, "test"), failed))
}

// JSON is what --format json prints.
type JSON struct {
	Tests []testJSON `json:"tests"`
}

type testJSON struct {
	File        string              `json:"file"`
	Status      Status              `json:"status"`
	Diagnostics []report.Diagnostic `json:"diagnostics"`
	Steps       []stepJSON          `json:"steps"`
}

type stepJSON struct {
	Name        string              `json:"name"`
	Status      Status              `json:"status"`
	Diagnostics []report.Diagnostic `json:"diagnostics"`
}

// JSONOf returns the results in that form.
func JSONOf(results []Result) JSON {
	all := JSON{Tests: make([]testJSON, len(results))}
	for i, r := range results {
		all.Tests[i] = testJSON{r.File, r.Status(), r.Findings.JSON(), make([]stepJSON, len(r.Steps))}
		for j, s := range r.Steps {
			found := s.Findings.JSON()
			for _, d := range found {
				for k := range d.Related {
					if related := &d.Related[k]; d.Rule == Rule && related.Range.Start == related.Range.End {
						related.File, related.Range = d.File, d.Range // a value that an assertion read has no place of its own
					}
				}
			}
			all.Tests[i].Steps[j] = stepJSON{s.Name, s.Status, found}
		}
	}
	return all
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type suites struct {
	XMLName xml.Name `xml:"testsuites"`
	counts

	Suites []suite `xml:"testsuite"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts

	Cases []testCase `xml:"testcase"`
}

type testCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	File    string    `xml:"file,attr"`
	Time    string    `xml:"time,attr,omitempty"`
	Failure *problem  `xml:"failure"`
	Error   *problem  `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a suite for each test, with a case for each step. A file with errors is one case.
func WriteJUnit(w io.Writer, results []Result) error {
	all := suites{Suites: collect.Map(results, suiteOf)}
	for _, s := range all.Suites {
		all.counts = counts{all.Tests + s.Tests, all.Failures + s.Failures, all.Errors + s.Errors, all.Skipped + s.Skipped}
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func suiteOf(r Result) suite {
	s := suite{Name: r.File, counts: counts{Failures: r.count(Failed), Skipped: r.count(Skipped)}}
	if len(r.Findings.List) > 0 {
		s.Cases, s.Errors = []testCase{{Name: r.File, Class: r.File, File: r.File, Error: problemOf(r.Findings)}}, 1
	}
	for _, step := range r.Steps {
		c := testCase{Name: step.Name, Class: r.File, File: r.File, Time: fmt.Sprintf("%.3f", step.Elapsed.Seconds()), Failure: problemOf(step.Findings)}
		if step.Status == Skipped {
			c.Skipped = &struct{}{}
		}
		s.Cases = append(s.Cases, c)
	}
	s.Tests = len(s.Cases)
	return s
}

func problemOf(f report.Findings) *problem {
	if len(f.List) == 0 {
		return nil
	}
	var text strings.Builder
	p := report.NewPrinter(&text, false)
	p.Diagnostics(f, ir.Error)
	_ = p.Flush() // a builder does not fail
	first := f.JSON()[0]
	return &problem{first.Message, first.Rule, text.String()}
}
