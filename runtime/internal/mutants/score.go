package mutants

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hotc-project/hotc/ir"
)

// An Outcome is how a trial's verdict and build's findings compare.
type Outcome string

// The outcomes. A finding counts only if the base has none of its rule.
const (
	Quiet       Outcome = "deployed"
	Warned      Outcome = "deployed, warned"
	FalseError  Outcome = "FALSE ERROR"
	ByError     Outcome = "failed, error"
	ByWarning   Outcome = "failed, warning"
	Missed      Outcome = "MISSED"
	Undecidable Outcome = "undecidable"
	// Heat's own validation is measured elsewhere, so these two are left out of the share.
	RefusedToo    Outcome = "refused, found"
	RefusedMissed Outcome = "refused, missed"
	BrokenBase    Outcome = "BROKEN BASE"
)

// A Result is a trial that has been judged.
type Result struct {
	Trial
	Outcome Outcome
	Note    string // the finding, or why a failure cannot be decided
}

func (r Result) String() string {
	text := fmt.Sprintf("%s: %s", r.Outcome, r.Path)
	for _, line := range [][2]string{{"change", r.Change}, {"cloud", r.Reason}, {"hotc", r.Note}} {
		if line[1] != "" {
			text += fmt.Sprintf("\n    %-7s %s", line[0]+":", shorten(line[1]))
		}
	}
	return text
}

// Results are those of a run.
type Results []Result

// Score judges each trial by what build finds in its template.
func Score(trials []Trial, build func(template string) []ir.Diagnostic) (results Results) {
	usual := map[[3]string]bool{}
	for _, t := range trials {
		if t.Change == "" {
			for _, d := range build(t.Template) {
				usual[[3]string{t.Service, t.Base, d.Rule}] = true
			}
		}
	}
	for _, t := range trials {
		findings := slices.DeleteFunc(build(t.Template), func(d ir.Diagnostic) bool {
			return usual[[3]string{t.Service, t.Base, d.Rule}] && (d.Severity != ir.Error || t.Verdict != Deployed)
		})
		outcome, note := judge(t, first(findings, ir.Error), first(findings, ir.Warning))
		results = append(results, Result{t, outcome, note})
	}
	return results
}

func first(findings []ir.Diagnostic, severity ir.Severity) string {
	for _, d := range findings {
		if d.Severity == severity {
			return fmt.Sprintf("[%s] %s", d.Rule, d.Message)
		}
	}
	return ""
}

func judge(t Trial, anError, aWarning string) (_ Outcome, note string) {
	switch deployed := t.Verdict == Deployed; {
	case deployed && anError != "":
		return FalseError, anError
	case deployed && aWarning != "":
		return Warned, aWarning
	case deployed:
		return Quiet, ""
	case t.Change == "":
		return BrokenBase, ""
	case undecidable(t) != "":
		return Undecidable, "depends on " + undecidable(t)
	case t.Verdict == Refused && anError+aWarning == "":
		return RefusedMissed, ""
	case t.Verdict == Refused:
		return RefusedToo, ""
	case anError != "":
		return ByError, anError
	case aWarning != "":
		return ByWarning, aWarning
	}
	return Missed, ""
}

// With returns the results that have one of the outcomes.
func (r Results) With(outcomes ...Outcome) Results {
	return slices.DeleteFunc(slices.Clone(r), func(one Result) bool { return !slices.Contains(outcomes, one.Outcome) })
}

// Foretold returns the share of the decidable failures for which build gave an error or a warning.
func (r Results) Foretold() float64 {
	if len(r.With(Missed)) == 0 {
		return 1
	}
	return float64(len(r.With(ByError, ByWarning))) / float64(len(r.With(ByError, ByWarning, Missed)))
}

// String returns a table with a row for each service.
func (r Results) String() string {
	services, causes := map[string]Results{}, map[string]int{}
	for _, one := range r {
		services[one.Service] = append(services[one.Service], one)
		if one.Outcome == Undecidable {
			causes[one.Note]++
		}
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	columns := []Outcome{Quiet, Warned, FalseError, RefusedToo, RefusedMissed, Undecidable, ByError, ByWarning, Missed}
	fmt.Fprint(table, "\tstacks\t")
	for _, outcome := range columns {
		fmt.Fprintf(table, "%s\t", outcome)
	}
	fmt.Fprint(table, "foretold\t\n")
	row := func(name string, r Results) {
		fmt.Fprintf(table, "%s\t%d\t", name, len(r))
		for _, outcome := range columns {
			fmt.Fprintf(table, "%d\t", len(r.With(outcome)))
		}
		fmt.Fprintf(table, "%.1f%%\t\n", 100*r.Foretold())
	}
	for _, name := range slices.Sorted(maps.Keys(services)) {
		row(name, services[name])
	}
	row("all", r)
	_ = table.Flush() // into memory
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		fmt.Fprintf(&text, "undecidable: %d × %s\n", causes[cause], cause)
	}
	return text.String()
}
