package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// gaps are what a plan that is being read has left in its stack's files. The plan has no
// digest of those, from which a secret could be guessed. It knows them by the rest of their templates.
type gaps struct {
	exprs map[*ir.Expr]gap
	data  []text
	spare map[*ir.Parameter]bool // as in omissions
}

// A gap says what may fill it.
type gap struct {
	kind ir.ExprKind
	rest string // as in a cut
}

func (g gaps) isEmpty() bool { return len(g.exprs)+len(g.data) == 0 }

func (g gaps) has(e *ir.Expr) bool {
	_, has := g.exprs[e]
	return has
}

// close makes a program whole, from the files in a folder of the projects, or else by doing without its spare defaults.
func (g gaps) close(program *ir.Program, folder string, projects []Project) error {
	if g.isEmpty() {
		return nil
	}
	var found *filling
	var why error
	for _, read := range projects {
		switch f, err := g.filling(&checkout{program: program, folder: folder, read: read}); {
		case err != nil:
			why = cmp.Or(why, err)
		case found != nil && !found.equals(f):
			return errors.New("the working directory and the plan lie in two projects that have its templates, with different secrets: run it in the one that you mean, and keep it there")
		default:
			found = f
		}
	}
	if found != nil {
		for gap, secret := range found.exprs {
			*gap = *copyAt(secret, gap.Span)
		}
		maps.Copy(program.Data, found.data)
		return nil
	}
	names := collect.Map(g.data, func(name text) string { return path.Join(folder, string(name)) })
	for name, m := range program.Modules {
		if needsSecret(m, g.has, g.spare) {
			names = collect.Add(names, path.Join(folder, name))
		}
	}
	if len(names) > 0 {
		slices.Sort(names)
		return fmt.Errorf("the plan leaves out the secrets in %s, and %w: run it in the project that has those files, or move the secrets to an environment",
			phrase.List(names), cmp.Or(why, errNoProject))
	}
	// The value that is given must not become the default, since Heat shows a stack's templates.
	for p := range g.spare {
		p.Body.Pairs = slices.DeleteFunc(slices.Clone(p.Body.Pairs), func(pair ir.Pair) bool { return pair.Value == p.Default })
		p.Default = nil
	}
	return nil
}

var errNoProject = errors.New("there is no project to read them from")

// A filling is what one project has for the gaps.
type filling struct {
	exprs map[*ir.Expr]*ir.Expr
	data  map[string]string
}

func (f *filling) equals(other *filling) bool {
	return maps.Equal(f.data, other.data) && maps.EqualFunc(f.exprs, other.exprs, func(a, b *ir.Expr) bool { return gaps{}.match(a, b, nil) })
}

// filling always compares the root template with the plan's, since the files may be another stack's.
func (g gaps) filling(c *checkout) (*filling, error) {
	f := &filling{map[*ir.Expr]*ir.Expr{}, map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(c.program.Modules)) {
		if m := c.program.Modules[name]; m == c.program.Root || within(m.Document, g.has) || slices.Contains(g.data, text(name)) {
			written := c.open(name)
			if written.err != nil {
				return nil, written.err
			}
			if !g.match(m.Document, written.template.Document, f.exprs) {
				return nil, c.changed(name)
			}
		}
	}
	for _, name := range g.data {
		written := c.open(string(name))
		if written.err != nil {
			return nil, written.err
		}
		f.data[string(name)] = written.data
	}
	return f, nil
}

// match reports whether a template is the same as the plan's but for the gaps, and notes what it has in those.
func (g gaps) match(planned, written *ir.Expr, secrets map[*ir.Expr]*ir.Expr) bool {
	if planned == nil || written == nil {
		return planned == written
	}
	if gap, is := g.exprs[planned]; is {
		// An alias shares its anchor's gap.
		first := collect.Cached(&secrets, planned, func() *ir.Expr { return written })
		return written.Kind == gap.kind && !written.IsNull() && (gap.rest == "" || gap.rest == restOf(written)) && gaps{}.match(first, written, nil)
	}
	return planned.Kind == written.Kind && planned.Scalar.PythonJSON() == written.Scalar.PythonJSON() &&
		slices.EqualFunc(planned.Items, written.Items, func(a, b *ir.Expr) bool { return g.match(a, b, secrets) }) &&
		slices.EqualFunc(planned.Pairs, written.Pairs, func(a, b ir.Pair) bool { return a.Key == b.Key && g.match(a.Value, b.Value, secrets) })
}

// copyAt returns an expression with no terms, and with all its parts in one place.
func copyAt(e *ir.Expr, at ir.Span) *ir.Expr {
	return &ir.Expr{
		Kind: e.Kind, Span: at, Scalar: e.Scalar,
		Items: collect.Map(e.Items, func(item *ir.Expr) *ir.Expr { return copyAt(item, at) }),
		Pairs: collect.Map(e.Pairs, func(p ir.Pair) ir.Pair { return ir.Pair{Key: p.Key, KeySpan: at, Value: copyAt(p.Value, at)} }),
	}
}
