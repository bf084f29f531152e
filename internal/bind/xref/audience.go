package xref

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
)

// An Audience is the templates that an environment or a stack's values are for.
type Audience struct {
	Roots []*File // those that its parameters are for
	All   []*File // those that its parameter_defaults and its registry are for
	has   map[*File]bool
}

type audienceKey struct {
	environment *File
	folder      string
}

// Audience returns the templates that an environment is for. If stacks list it,
// they tell. Otherwise it is taken to be for the root templates in the nearest
// folder, from its own upwards, whose audience is wanted.
func (x *Index) Audience(environment *File, wanted func(Audience) bool) Audience {
	if a := x.audience(audienceKey{environment: environment}); len(a.Roots) > 0 {
		return a
	}
	for folder := path.Dir(environment.Name); ; folder = path.Dir(folder) {
		a := x.audience(audienceKey{folder: folder})
		if len(a.Roots) > 0 && wanted(a) || folder == path.Dir(folder) {
			return a
		}
	}
}

// audience returns that of the stacks which list an environment, or that of a folder.
func (x *Index) audience(key audienceKey) Audience {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	a, known := x.audiences[key]
	if known {
		return a
	}
	var environments []*File
	prefix := strings.TrimSuffix(key.folder, "/") + "/"
	if key.environment != nil {
		a.Roots, environments = x.stacksWith(key.environment)
	} else {
		for _, f := range x.Files {
			switch {
			case !strings.HasPrefix(f.Name, prefix):
			case f.Role == input.Environment:
				environments = append(environments, f)
			case f.Role == input.Template && !x.IsUsed(f):
				a.Roots = append(a.Roots, f)
			}
		}
	}
	a.All, a.has = x.reach(slices.Concat(a.Roots, environments))
	x.audiences[key] = a
	return a
}

func (x *Index) stacksWith(environment *File) (roots, environments []*File) {
	for _, s := range x.stacks {
		if s.root != nil && slices.Contains(s.environments, environment) {
			roots, environments = append(roots, s.root), append(environments, s.environments...)
		}
	}
	return roots, environments
}

// reach returns the templates among some files and among all that they link to.
func (x *Index) reach(queue []*File) (templates []*File, seen map[*File]bool) {
	seen = map[*File]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f == nil || seen[f] {
			continue
		}
		if seen[f] = true; f.Role == input.Template {
			templates = append(templates, f)
		}
		for _, name := range f.Links {
			queue = append(queue, x.byName[name])
		}
	}
	slices.SortFunc(templates, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	return templates, seen
}

// Anyone wants the first audience that there is.
func Anyone(Audience) bool { return true }

// roots returns the templates that a key under an environment's parameters is
// for. Of several, those that take all of the section's keys are preferred,
// unless stacks name them.
func (x *Index) roots(environment *File, name string) []*File {
	a := x.Audience(environment, func(a Audience) bool { return declared(a.Roots, Parameter, name) })
	if listed, _ := x.stacksWith(environment); len(listed) > 0 {
		return a.Roots
	}
	given := environment.Root.Get("parameters").Pairs
	fitting := slices.DeleteFunc(slices.Clone(a.Roots), func(f *File) bool {
		return slices.ContainsFunc(given, func(p ir.Pair) bool { return f.Module.Parameter(p.Key) == nil })
	})
	if len(fitting) > 0 {
		return fitting
	}
	return a.Roots
}
