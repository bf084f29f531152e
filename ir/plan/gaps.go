package plan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// A Project reads the file at a path from a project's folder, both as a template and as get_file does.
type Project func(name string) (template *ir.Expr, data string, err error)

// gaps are what a plan that is being read has left in its stack's files. The plan has no
// digest of those, from which a secret could be guessed. It knows them by the rest of their templates.
type gaps struct {
	exprs map[*ir.Expr]bool
	data  []text
}

func (g gaps) isEmpty() bool { return len(g.exprs)+len(g.data) == 0 }

func (g gaps) in(e *ir.Expr) bool { return within(e, func(e *ir.Expr) bool { return g.exprs[e] }) }

// close makes a program whole, from the files in a folder of one of the projects, or else by doing without its defaults.
func (g gaps) close(program *ir.Program, folder string, projects []Project) error {
	if g.isEmpty() {
		return nil
	}
	var why error
	for _, read := range projects {
		err := g.fill(program, folder, read)
		if err == nil {
			return nil
		}
		why = cmp.Or(why, err)
	}
	g.dropDefaults(program)
	names := collect.Map(g.data, func(name text) string { return path.Join(folder, string(name)) })
	for name, m := range program.Modules {
		if g.in(m.Document) || slices.ContainsFunc(m.Parameters, func(p *ir.Parameter) bool { return g.in(p.Default) }) {
			names = collect.Add(names, path.Join(folder, name))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return fmt.Errorf("the plan leaves out the secrets in %s, and %w: run it where it was built or in a checkout of those files, or move the secrets to an environment",
		phrase.List(names), cmp.Or(why, errNoProject))
}

var errNoProject = errors.New("there is no project to read them from")

// fill changes nothing if it fails. The root template must always be the plan's, or the files may be another stack's.
func (g gaps) fill(program *ir.Program, folder string, read Project) error {
	secrets, data := map[*ir.Expr]*ir.Expr{}, map[string]string{}
	for _, name := range g.data {
		data[string(name)] = ""
	}
	names := slices.Collect(maps.Keys(data))
	for name, m := range program.Modules {
		if m == program.Root || g.in(m.Document) {
			names = collect.Add(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		file := path.Join(folder, name)
		document, content, err := read(file)
		if err != nil {
			return fmt.Errorf("%s cannot be read (%w)", file, paths.Cause(err))
		}
		if m := program.Modules[name]; m != nil && !g.match(m.Document, document, secrets) {
			return fmt.Errorf("%s has changed since the plan was built", file)
		}
		if _, lacks := data[name]; lacks {
			data[name] = content
		}
	}
	for gap, secret := range secrets {
		*gap = *copyAt(secret, gap.Span)
	}
	maps.Copy(program.Data, data)
	return nil
}

// match reports whether a template is the same as the plan's but for the gaps, and notes what it has in those.
func (g gaps) match(planned, written *ir.Expr, secrets map[*ir.Expr]*ir.Expr) bool {
	switch {
	case planned == nil || written == nil:
		return planned == written
	case g.exprs[planned]:
		secrets[planned] = written
		return !written.IsNull()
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

// dropDefaults takes out the missing defaults that no stack can fall back to unnoticed: a root's parameter
// that has no value is demanded, and parameter_defaults takes the place of any template's default.
// The value that is given must not become the default, since Heat shows a stack's templates.
func (g gaps) dropDefaults(program *ir.Program) {
	replaced := ir.ByName(program.Environment.Defaults)
	for _, m := range program.Modules {
		for _, p := range m.Parameters {
			if b := replaced[p.Name]; p.Body != nil && g.in(p.Default) && (m == program.Root || b != nil && !b.Value.IsNull()) {
				p.Body.Pairs = slices.DeleteFunc(slices.Clone(p.Body.Pairs), func(pair ir.Pair) bool { return pair.Value == p.Default })
				p.Default = nil
			}
		}
	}
}
