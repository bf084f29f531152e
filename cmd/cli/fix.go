package cli

import (
	"slices"
	"sync"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/cli/internal/fix"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/certain"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// applyFixes makes the edits of the findings that the build would show.
func (o *buildOptions) applyFixes(paths []string) error {
	if slices.ContainsFunc(paths, input.IsPlan) {
		return usage.Errorf("--fix edits templates and environments, not a plan")
	}
	var w workspace
	draft, err := fix.Prepare(func(source compiler.Source) ([]ir.Diagnostic, error) {
		trial := *o
		trial.inputs.source = source
		b, err := trial.examine(paths)
		if err == nil {
			w, err = b.workspace, trial.applyBaseline(b, paths)
		}
		if err != nil {
			return nil, err
		}
		shown := slices.DeleteFunc(b.findings.List, func(d ir.Diagnostic) bool { return d.Severity == ir.Info && !o.info })
		whole, err := newWorkspace(&inputFlags{source: source}) // --target is for this check. The project's stacks have their own.
		if err != nil {
			return nil, err
		}
		return whole.withCertainEdits(b, shown), nil
	})
	if err != nil {
		return err
	}
	return draft.Write(func(name string, edits int) { notef("made %s in %s", phrase.Count(edits, "edit"), w.shown(name)) })
}

// withCertainEdits takes from the findings the edits that some part of the project
// speaks against, however little of it was asked for.
func (w workspace) withCertainEdits(b *build, found []ir.Diagnostic) []ir.Diagnostic {
	judge := sync.OnceValue(func() *certain.Judge {
		var all []*check.Unit
		seen := map[*project.Project]bool{}
		for _, u := range b.Units {
			if p := w.Project(u.Path); !seen[p] {
				seen[p], all = true, append(all, p.Select().Units...)
			}
		}
		return certain.NewJudge(b.results, all, func(units []*check.Unit) []analyzer.Result { return w.Check(units...) })
	})
	for i, d := range found {
		if len(d.Edits) > 0 && !judge().Allows(d) {
			found[i].Edits = nil
		}
	}
	return found
}
