package ir

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
)

// Severity says how sure and how bad a finding is.
type Severity uint8

const (
	// Error means that Heat refuses the stack, or that it is certain to fail or hang.
	Error Severity = iota
	// Warning means that it runs, but almost surely not as meant, or not for every allowed value.
	Warning
	// Info is tidiness.
	Info
)

// String returns "error", "warning" or "info".
func (s Severity) String() string { return [...]string{"error", "warning", "info"}[s] }

// A Diagnostic is one finding. None of its texts holds a secret.
type Diagnostic struct {
	Rule     string
	Severity Severity
	Message  string
	Span     Span
	Label    string // shown under the span
	Related  []Related
	Effect   string // what happens if it is left
	Help     string // what to do
	Edits    []Edit // only where the fix is certain
	Cause    Cause  // set if a command is to show it as one with others
}

// A Cause is what several findings of a rule have in common.
type Cause struct {
	Text string // it ends the phrase "and 3 more"
	Span Span   // tells it from others of that text, if need be
}

// A Related is another place that contributed to a finding.
type Related struct {
	Span    Span
	Message string
}

// An Edit replaces a span with text.
type Edit struct {
	Span Span
	Text string
}

// Errorf returns a diagnostic of severity Error.
func Errorf(rule string, span Span, format string, args ...any) Diagnostic {
	return Diagnostic{Rule: rule, Span: span, Message: fmt.Sprintf(format, args...)}
}

// Warningf returns a diagnostic of severity Warning.
func Warningf(rule string, span Span, format string, args ...any) Diagnostic {
	return Errorf(rule, span, format, args...).AtMost(Warning)
}

// AtMost returns d made no more severe than limit.
func (d Diagnostic) AtMost(limit Severity) Diagnostic {
	d.Severity = max(d.Severity, limit)
	return d
}

// Also returns d with one more related place, unless that is nowhere.
func (d Diagnostic) Also(span Span, format string, args ...any) Diagnostic {
	if span.IsValid() {
		d.Related = append(slices.Clip(d.Related), Related{span, fmt.Sprintf(format, args...)})
	}
	return d
}

// Helpf returns d with advice on what to do.
func (d Diagnostic) Helpf(format string, args ...any) Diagnostic {
	d.Help = fmt.Sprintf(format, args...)
	return d
}

// Suggest returns d with "did you mean" as its help, if one of the candidates
// is close to name. When d's span is the name itself, and one candidate alone is
// a single slip away, and not in a number or a short word, it also carries the edit.
func (d Diagnostic) Suggest(name string, candidates []string) Diagnostic {
	best, certain := spelling.Nearest(name, candidates)
	if best == "" {
		return d
	}
	d = d.Helpf("did you mean %q?", best)
	if text := d.Span.Text(); certain && strings.Trim(text, `"'`) == name && spelling.IsSlipOfKeyword(name, best) {
		d.Edits = []Edit{{d.Span, strings.Replace(text, name, best, 1)}}
	}
	return d
}

// HasErrors reports whether any diagnostic is an error.
func HasErrors(list []Diagnostic) bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Severity == Error })
}

// Merge returns the diagnostics in the order of their places, each once. Of
// those with the same rule and place, only the most severe stay: a milder one is
// the same mistake, worded with other values.
func Merge(lists ...[]Diagnostic) []Diagnostic {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	all := make([]*Diagnostic, 0, count) // they are too large to move about
	for _, list := range lists {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	slices.SortStableFunc(all, func(a, b *Diagnostic) int {
		if order := comparePlaces(a, b); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Message, b.Message), cmp.Compare(a.Severity, b.Severity))
	})
	all = slices.CompactFunc(all, func(a, b *Diagnostic) bool { return comparePlaces(a, b) == 0 && a.Message == b.Message })
	return mostSevere(collect.Map(all, func(d *Diagnostic) Diagnostic { return *d }))
}

// mostSevere keeps the worst findings at each place of a sorted list. Findings about
// a whole file, or about no file, have no place to share.
func mostSevere(list []Diagnostic) []Diagnostic {
	kept := list[:0]
	for len(list) > 0 {
		count, worst := 0, Info
		for ; count < len(list) && comparePlaces(&list[0], &list[count]) == 0; count++ {
			worst = min(worst, list[count].Severity)
		}
		for _, d := range list[:count] {
			if d.Span.End == 0 || d.Severity == worst {
				kept = append(kept, d)
			}
		}
		list = list[count:]
	}
	return kept
}

func comparePlaces(a, b *Diagnostic) int {
	if a.Span.File != b.Span.File && fileName(a.Span) != fileName(b.Span) {
		return strings.Compare(fileName(a.Span), fileName(b.Span))
	}
	if a.Span.Start != b.Span.Start {
		return a.Span.Start - b.Span.Start
	}
	return strings.Compare(a.Rule, b.Rule)
}

func fileName(s Span) string {
	if s.File == nil {
		return ""
	}
	return s.File.name
}
