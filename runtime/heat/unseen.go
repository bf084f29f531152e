package heat

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/internal/collect"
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
	if c.leads == nil {
		c.leads = c.findLeads()
	}
	read := c.leads.readBy(template)
	if s.Action == runtime.Keep && !read.edited && (template != "" || c.sameSurroundings()) {
		return
	}
	d := ir.Warningf(ruleWarning, s.Node.Resource.NameSpan, "hotc cannot see into %q, so this update may replace or delete anything in it", r.address)
	if slices.Contains(c.Forbid, runtime.Replace) || slices.Contains(c.Forbid, runtime.Delete) {
		d.Severity, d.Rule = ir.Error, rulename.ForbiddenChange
	}
	c.faults = append(c.faults, d.Helpf("run its template as a stack of its own, in its region and project"))
	if template == "" || read.store {
		c.Lose(r.address, d.Span, "run its template as a stack of its own", "%q has a store that hotc cannot see, and this update may replace it", r.address)
	}
}

// leads has what a text leads to by naming one of Heat's files, an entry of its registry or a default.
type leads struct {
	names  []string            // sorted
	texts  map[string][]string // by name
	edited map[string]bool     // the names of what the run changes
	read   map[string]reach    // by template
}

// A reach says of a template, with all that it leads to, whether the run changes any of that and whether it has a store.
type reach struct{ edited, store bool }

func (c *heatPlan) findLeads() *leads {
	const defaults = "parameter_defaults"
	l := &leads{texts: map[string][]string{}, edited: map[string]bool{}}
	add := func(name, text string, edited bool) {
		name = strings.TrimSuffix(name, "*")
		l.texts[name], l.edited[name] = append(l.texts[name], text), l.edited[name] || edited
	}
	for _, name := range slices.Concat(c.environment.Get(defaults).Keys(), c.bundle.Environment.Get(defaults).Keys()) {
		add(name, "", c.differsIn(defaults, name))
	}
	for _, file := range c.files.Entries() {
		add(file.Key, file.Value.Text(), file.Value.Text() != c.bundle.Files[file.Key] && (c.otherFiles[file.Key] || !c.sameLibrary))
	}
	held, sent := c.environment.Get("resource_registry"), c.sentRegistry()
	for _, name := range slices.Concat(held.Keys(), sent.Keys()) {
		add(name, held.Get(name).PythonText(), !ir.Equal(held.Get(name), sent.Get(name)))
	}
	l.names = slices.Sorted(maps.Keys(l.texts))
	return l
}

func (l *leads) readBy(template string) reach {
	return collect.Cached(&l.read, template, func() (r reach) {
		texts, seen := []string{template}, map[string]bool{}
		for i := 0; i < len(texts); i++ {
			r.store = r.store || namesStore(texts[i])
			for _, name := range namesIn(texts[i], l.names) {
				if !seen[name] {
					seen[name], texts, r.edited = true, append(texts, l.texts[name]...), r.edited || l.edited[name]
				}
			}
		}
		return r
	})
}

// namesIn returns those of the sorted names that a text has anywhere, once for each place.
func namesIn(text string, sorted []string) (found []string) {
	for start := range len(text) + 1 {
		for end := start; end <= len(text); end++ {
			i, isName := slices.BinarySearch(sorted, text[start:end])
			if isName {
				found = append(found, sorted[i])
			} else if i == len(sorted) || !strings.HasPrefix(sorted[i], text[start:end]) {
				break
			}
		}
	}
	return found
}

func namesStore(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return r != ':' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return types.Of(word).Holds == trait.Data })
}
