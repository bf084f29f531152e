package setup

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// Levels returns the settings by the rule's name.
func Levels(d Directives) map[string]Level {
	levels := make(map[string]Level, len(d.Settings))
	for _, s := range d.Settings {
		levels[s.Rule] = s.Level
	}
	return levels
}

var severities = map[Level]ir.Severity{Info: ir.Info, Warning: ir.Warning, Error: ir.Error}

// Settle applies the settings and the suppressions to findings. It returns them
// in the order of their places, each once.
func Settle(d Directives, found []ir.Diagnostic) []ir.Diagnostic {
	found, _ = Apply(d, ir.Merge(found))
	return found
}

// Apply is Settle for a list that is in order, whose memory it reuses. It also returns
// the suppressions that silenced something.
func Apply(d Directives, found []ir.Diagnostic) (kept []ir.Diagnostic, used map[Place]bool) {
	levels, kept := Levels(d), found[:0]
	for _, f := range found {
		if severity, isSet := severities[levels[f.Rule]]; isSet {
			f.Severity = severity
		}
		if levels[f.Rule] != Off {
			kept = append(kept, f)
		}
	}
	return suppress(kept, d.Suppressions)
}

// suppress drops the findings that a comment silences, at their own place or at a
// related one, and returns the suppressions that did so.
func suppress(found []ir.Diagnostic, suppressions []Suppression) ([]ir.Diagnostic, map[Place]bool) {
	if len(suppressions) == 0 || len(found) == 0 {
		return found, nil
	}
	type line struct {
		file, rule string
		number     int
	}
	lineOf := func(rule string, s ir.Span) line { return line{s.File.Name(), rule, s.File.Position(s.Start).Line} }
	index := map[line][]Place{}
	for _, s := range suppressions {
		for at, last := lineOf(s.Rule, s.Span), s.Lines.File.Position(s.Lines.End).Line; at.number <= last; at.number++ {
			index[at] = append(index[at], PlaceOf(s.Span))
		}
	}
	used := map[Place]bool{}
	return slices.DeleteFunc(found, func(d ir.Diagnostic) bool {
		silenced := false
		for _, r := range append([]ir.Related{{Span: d.Span}}, d.Related...) {
			if !r.Span.IsValid() {
				continue
			}
			for _, by := range index[lineOf(d.Rule, r.Span)] {
				used[by], silenced = true, true
			}
		}
		return silenced
	}), used
}

// A Place is a span by its file's name, which holds across programs.
type Place struct {
	File  string
	start int
}

// PlaceOf returns where a span starts.
func PlaceOf(s ir.Span) Place {
	if !s.IsValid() {
		return Place{}
	}
	return Place{s.File.Name(), s.Start}
}
