package workspace

import (
	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/internal/certain"
	"github.com/hotc-project/hotc/ir/check"
)

// Judge returns what tells the certain edits among a view's results.
func (w *Workspace) Judge(v View, results []analyzer.Result) *certain.Judge {
	var s *state
	w.projects.use(func(*generation) { s = w.projects.of(v.Self.Name) })
	return certain.NewJudge(results, s.Select().Units, func(units []*check.Unit) []analyzer.Result {
		return analyzer.CheckAll(units, w.options.Check)
	})
}
