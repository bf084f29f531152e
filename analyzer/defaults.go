package analyzer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// mostTrials bounds the checks that look for the defaults behind a template's errors.
const mostTrials = 32

// blameDefaults is for a template that is checked alone. Its defaults may be placeholders that every
// user replaces, so an error that goes away when one is unknown becomes a warning that names it.
// No rule need know of this: the template is checked again, and the defaults are bisected.
func blameDefaults(u *check.Unit, program *ir.Program, options Options, found []ir.Diagnostic) []ir.Diagnostic {
	if !ir.HasErrors(found) {
		return found
	}
	given, replaced := ir.ByName(program.Environment.Parameters), ir.ByName(program.Environment.Defaults)
	inForce := collect.Where(program.Root.Parameters, func(p *ir.Parameter) bool {
		return p.Default != nil && given[p.Name] == nil && replaced[p.Name] == nil
	})
	s := search{unit: u, program: program, options: options, causes: map[site][]*ir.Parameter{}}
	cured := s.curedBy(inForce, errorsIn(found))
	s.narrow(inForce, cured)
	for i, d := range found {
		if at := siteOf(d); d.Severity == ir.Error && cured[at] {
			found[i] = restingOn(d, s.causes[at])
		}
	}
	return found
}

// A site tells an error from run to run, whatever values its message shows.
type site struct {
	rule string
	span ir.Span
}

func siteOf(d ir.Diagnostic) site { return site{d.Rule, d.Span} }

func errorsIn(found []ir.Diagnostic) map[site]bool {
	return collect.Set(collect.Map(inspect.Errors(found), siteOf))
}

type search struct {
	unit    *check.Unit
	program *ir.Program
	options Options
	trials  int
	causes  map[site][]*ir.Parameter
}

// curedBy returns those of the errors that go away when the parameters are unknown.
func (s *search) curedBy(parameters []*ir.Parameter, errors map[site]bool) map[site]bool {
	if len(parameters) == 0 || len(errors) == 0 || s.trials >= mostTrials {
		return nil
	}
	s.trials++
	trial := *s.program
	trial.Environment.Parameters = slices.Concat(trial.Environment.Parameters, collect.Map(parameters, func(p *ir.Parameter) *ir.Binding {
		return &ir.Binding{Name: p.Name, Value: ir.Unknown(ir.AnyType.Plain())}
	}))
	_, found := examineAll(s.unit, &trial, s.options)
	left, cured := errorsIn(ir.Merge(found...)), map[site]bool{}
	for at := range errors {
		if !left[at] {
			cured[at] = true
		}
	}
	return cured
}

// narrow finds the single parameters that cure errors which all of these together do.
func (s *search) narrow(parameters []*ir.Parameter, cured map[site]bool) {
	if len(parameters) == 1 {
		for at := range cured {
			s.causes[at] = append(s.causes[at], parameters[0])
		}
	} else if len(cured) > 0 {
		for half := range slices.Chunk(parameters, (len(parameters)+1)/2) {
			s.narrow(half, s.curedBy(half, cured))
		}
	}
}

func restingOn(d ir.Diagnostic, causes []*ir.Parameter) ir.Diagnostic {
	d = d.AtMost(ir.Warning)
	names := collect.Map(causes, func(p *ir.Parameter) string { return strconv.Quote(p.Name) })
	switch len(causes) {
	case 0:
		d.Message += " (with the parameters' defaults)"
	case 1:
		d.Message += fmt.Sprintf(" (with the default of %s)", names[0])
	default:
		d.Message += fmt.Sprintf(" (with the defaults of %s)", phrase.Join(names, "and"))
	}
	for _, p := range causes {
		isShown := func(r ir.Related) bool { return p.Default.Span.Contains(r.Span) }
		if !p.Default.Span.Contains(d.Span) && !slices.ContainsFunc(d.Related, isShown) {
			d = d.Also(p.Default.Span, "it comes of this default")
		}
	}
	d.Help = cmp.Or(d.Help, "if the default is only a placeholder, remove it, so that a value must be given")
	return d
}
