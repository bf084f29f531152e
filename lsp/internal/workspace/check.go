package workspace

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/parallel"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// slowCheck is the time of a check beyond which edited files get a preview meanwhile.
const slowCheck = 10 * time.Millisecond

// A checker finds what build would for the open files: it checks the stacks that
// reach them, and alone those that none reaches and the templates that use those.
type checker struct {
	*Workspace

	// Of the last check that came to its end:
	number  uint64
	results []analyzer.Result

	memories map[stackName]*eval.Memory
}

func (c *checker) run(g *generation) {
	start := time.Now()
	var results []analyzer.Result
	var isFresh bool
	diagnostics := map[string][]ir.Diagnostic{}
	c.guard(func() { // even after a fault, those who wait for the results get an answer
		var units []*check.Unit
		for s, names := range c.selection(g) {
			units = append(units, s.Select(names...).Units...)
			for _, name := range names {
				if g.version(name) != nil {
					diagnostics[name] = nil // the editor is told that there are none
				}
			}
		}
		if results, isFresh = c.checkUnits(g, units); g.isStale() {
			return
		}
		// Only the open files are sure to have all their units here.
		maps.Copy(diagnostics, combineByFile(results, func(name string) bool { return g.version(name) != nil }))
	})
	if isFresh && !g.isStale() {
		c.isSlow.Store(time.Since(start) > slowCheck)
	}
	if !c.published.replace(g, diagnostics) {
		return
	}
	c.number, c.results = g.number, results
	g.results, g.diagnostics = results, diagnostics
	close(g.checked)
	c.options.Settled()
}

// combineByFile is [analyzer.Combine] for the diagnostics that have a place. It copies none in a file that only one result speaks of.
func combineByFile(results []analyzer.Result, complete func(file string) bool) map[string][]ir.Diagnostic {
	lists, silent := map[string][][]ir.Diagnostic{}, slices.Clone(results)
	add := func(list []ir.Diagnostic) {
		for len(list) > 0 {
			file, count := list[0].Span.File, 1
			for count < len(list) && list[count].Span.File == file {
				count++
			}
			if file != nil {
				lists[file.Name()] = append(lists[file.Name()], list[:count:count])
			}
			list = list[count:]
		}
	}
	for i, r := range results {
		add(r.Diagnostics)
		silent[i].Diagnostics = nil
	}
	add(analyzer.Combine(silent, complete)) // the unused suppressions
	byFile := make(map[string][]ir.Diagnostic, len(lists))
	for name, parts := range lists {
		if byFile[name] = parts[0]; len(parts) > 1 {
			byFile[name] = ir.Merge(parts...)
		}
	}
	return byFile
}

// selection returns the files to check in each project.
func (c *checker) selection(g *generation) map[*state][]string {
	selected := map[*state][]string{}
	c.projects.use(func(now *generation) {
		if now != g {
			return
		}
		c.projects.inUse(g)
		for name := range g.versions {
			if s := c.projects.of(name); s.KindOf(name) != input.Other || c.wasRead(name) {
				selected[s] = append(selected[s], name)
			}
		}
		for s, names := range selected {
			selected[s] = c.projects.indexOf(s, g).Users(names...)
		}
	})
	return selected
}

// wasRead reports whether the last check read a file for the sake of another. A
// template or an environment that an edit has spoilt is thus still checked.
func (c *checker) wasRead(name string) bool {
	return slices.ContainsFunc(c.results, func(r analyzer.Result) bool {
		return (r.Unit.Kind == check.Stack || r.Unit.Path != name) && slices.Contains(input.Reach(r.Unit.Program), name)
	})
}

// checkUnits keeps the results that still hold, and reports whether it had to make any.
func (c *checker) checkUnits(g *generation, units []*check.Unit) (results []analyzer.Result, isFresh bool) {
	earlier := c.results
	if _, changed := c.since(c.number); slices.ContainsFunc(changed, isConfig) {
		earlier = nil
	}
	results = make([]analyzer.Result, len(units))
	var changed []int
	for i, u := range units {
		if at := slices.IndexFunc(earlier, func(old analyzer.Result) bool { return isUnchanged(old.Unit, u) }); at >= 0 {
			results[i] = earlier[at]
		} else {
			changed = append(changed, i)
		}
	}
	memories := c.memoriesOf(g, units)
	cores := max(1, runtime.GOMAXPROCS(0)-2) // one is for previews, and one for the editor's requests
	_ = parallel.Each(cores, changed, func(_, i int) error {
		options := c.options.Check
		options.Eval.Memory = memories[i]
		c.guard(func() { results[i] = g.check(units[i], options) })
		return nil
	})
	return slices.DeleteFunc(results, func(r analyzer.Result) bool { return r.Unit == nil }), len(changed) > 0
}

type stackName struct{ name, template string }

// memoriesOf gives each stack its own, and drops those of other stacks.
func (c *checker) memoriesOf(g *generation, units []*check.Unit) []*eval.Memory {
	kept := map[stackName]*eval.Memory{}
	memories := collect.Map(units, func(u *check.Unit) *eval.Memory {
		name := stackName{u.Name, u.Path}
		if u.Kind != check.Stack || kept[name] != nil { // two tests may have one template
			return nil
		}
		kept[name] = cmp.Or(c.memories[name], &eval.Memory{})
		return kept[name]
	})
	if !g.isStale() { // or else some units may be missing
		c.memories = kept
	}
	return memories
}

// check stops early when the generation ends. Its result is then of no use.
func (g *generation) check(u *check.Unit, options analyzer.Options) analyzer.Result {
	if g.isStale() {
		return analyzer.Result{}
	}
	options.Eval.Stop = g.ctx.Done()
	return analyzer.Check(u, options)
}

// isUnchanged reports whether two units under one hotc.yaml are made of the very
// same files. The compiler parses a file anew only when it has changed.
func isUnchanged(old, u *check.Unit) bool {
	if old.Kind != u.Kind || old.Name != u.Name || old.Path != u.Path || old.Doubtful != u.Doubtful || old.Target != u.Target {
		return false
	}
	a, b := old.Program, u.Program
	return maps.EqualFunc(a.Modules, b.Modules, func(a, b *ir.Module) bool { return a.File == b.File }) &&
		maps.Equal(a.Data, b.Data) && slices.Equal(a.Environment.Files, b.Environment.Files) &&
		slices.EqualFunc(old.Findings, u.Findings, isSame) &&
		(u.Kind != check.Template || isSameGuess(&a.Environment, &b.Environment))
}

// isSameGuess compares what the rest of a project says of a template that is checked alone.
func isSameGuess(a, b *ir.Environment) bool {
	isSameName := func(a, b *ir.Binding) bool { return a.Name == b.Name }
	return slices.EqualFunc(a.Parameters, b.Parameters, isSameName) && slices.EqualFunc(a.Defaults, b.Defaults, isSameName) &&
		slices.EqualFunc(a.Registry.Mappings, b.Registry.Mappings, func(a, b *ir.Mapping) bool { return *a == *b })
}
