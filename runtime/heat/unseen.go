package heat

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
)

// The resources of a stack in another region or project are out of sight, so only its texts tell what an update may
// do. Heat hands it all the files and the environment each time, which changes nothing unless it reads what differs.

// reviewUnseen warns of an update to such a stack, and refuses one that may cost a store.
func (c *heatPlan) reviewUnseen(s *planner.Step, r *row) {
	key := types.Of(r.Type).Heat.Template
	template := r.given.Get(key).Text() // empty if Heat has purged its events
	if s.Action == runtime.Keep && template == "" {
		template = s.Node.Properties.Get(key).Text()
	}
	texts, edited := c.readBy(template)
	if s.Action == runtime.Keep && !edited && (template != "" || c.sameSurroundings()) {
		return
	}
	d := ir.Warningf(ruleWarning, s.Node.Resource.NameSpan, "hotc cannot see into %q, so this update may replace or delete anything in it", r.address)
	if slices.Contains(c.Forbid, runtime.Replace) || slices.Contains(c.Forbid, runtime.Delete) {
		d.Severity, d.Rule = ir.Error, rulename.ForbiddenChange
	}
	c.faults = append(c.faults, d.Helpf("run its template as a stack of its own, in its region and project"))
	if template == "" || slices.ContainsFunc(texts, namesStore) {
		c.Lose(r.address, d.Span, "run its template as a stack of its own", "%q has a store that hotc cannot see, and this update may replace it", r.address)
	}
}

// readBy returns a template with all that it leads to among Heat's files and in its
// registry, and whether the run changes any of that, or a default that it names.
func (c *heatPlan) readBy(template string) (texts []string, edited bool) {
	const defaults = "parameter_defaults"
	held, sent := c.environment.Get("resource_registry"), c.sentRegistry()
	files, mapped := c.files.Keys(), slices.Concat(held.Keys(), sent.Keys())
	changed := slices.DeleteFunc(slices.Concat(c.environment.Get(defaults).Keys(), c.bundle.Environment.Get(defaults).Keys()),
		func(name string) bool { return !c.differsIn(defaults, name) })
	texts = []string{template}
	for i := 0; i < len(texts); i++ {
		named := func(name string) bool { return strings.Contains(texts[i], strings.TrimSuffix(name, "*")) }
		edited = edited || slices.ContainsFunc(changed, named)
		for _, name := range takeOut(&files, named) {
			text := c.files.Get(name).Text()
			texts, edited = append(texts, text), edited || text != c.bundle.Files[name] && (c.otherFiles[name] || !c.sameLibrary)
		}
		for _, name := range takeOut(&mapped, named) {
			texts, edited = append(texts, held.Get(name).PythonText()), edited || !ir.Equal(held.Get(name), sent.Get(name))
		}
	}
	return texts, edited
}

// takeOut removes some names from a list, and returns them.
func takeOut(names *[]string, wanted func(string) bool) (taken []string) {
	var rest []string
	for _, name := range *names {
		if wanted(name) {
			taken = append(taken, name)
		} else {
			rest = append(rest, name)
		}
	}
	*names = rest
	return taken
}

func namesStore(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return types.Of(word).Holds == trait.Data })
}
