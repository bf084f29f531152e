// Package revision pairs the stacks of the working tree with those of a git revision,
// and has the driver compare them.
package revision

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/order"
	"github.com/hotc-project/hotc/cmd/cli/internal/starter"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/runtime"
)

// anyName is the OS::stack_name of a stack that has no name.
const anyName = "stack"

// Options say what is compared.
type Options struct {
	Revision string // "" for HEAD
	Staged   bool   // the index takes the place of the working tree
	Stack    string // "" for all
	// Inputs go to both sides. With a template, that is the one stack.
	Inputs compiler.Inputs
	// Settings have the guards.
	Settings runtime.ApplyRequest
}

// A Stack is what would happen to one.
type Stack struct {
	Name     string
	Folder   string // of its project, from the working directory; "" for that one's own
	Revision string // the one that it is compared with
	// Unit is the new version, or nil if the stack is removed.
	Unit *check.Unit
	// LeftOut is set if it does not build, and that is no error. Result then has only the warning.
	LeftOut bool
	Result  runtime.Result
	Err     error
}

// A Diff is the stacks, each after those whose outputs it takes.
type Diff struct {
	Stacks []Stack
	// Guessed is set if no hotc.yaml names a stack. They are then the root templates that have changed.
	Guessed bool
}

type differ struct {
	*history
	Options

	dir  string          // the working directory
	used map[string]bool // the parameters of the inputs that some stack has
}

// Compare finds the stacks of the working directory's project, and of those below that.
func Compare(d *driver.Driver, o Options) (diff Diff, err error) {
	x := &differ{Options: o, dir: paths.Absolute(""), used: map[string]bool{}}
	if x.history, err = open(x.dir, o, d.ProjectOptions()); err != nil {
		return diff, err
	}
	home := d.Project(o.Inputs.Template)
	if o.Inputs.Template != "" {
		inputs := compiler.Inputs{Template: paths.Absolute(o.Inputs.Template)}
		diff.Stacks = []Stack{x.compare(driver.NewComparison(), x.alone(home.Dir(), inputs))}
	} else if diff, err = x.projects(home); err != nil {
		return diff, cmp.Or(x.failure(), err)
	}
	if unused := collect.First(o.Inputs.Parameters, func(b *ir.Binding) bool { return !x.used[b.Name] }); unused != nil {
		err = usage.Errorf("no stack has a parameter %q", unused.Name)
	}
	return diff, cmp.Or(x.failure(), err)
}

func (x *differ) projects(home *project.Project) (diff Diff, _ error) {
	var names []string
	for _, settings := range x.settings {
		dir := path.Dir(settings)
		if _, inside := paths.Below(home.Dir(), dir); !inside || dir != home.Dir() && home.Excludes(settings) {
			continue
		}
		stacks, err := x.project(dir, &names)
		if err != nil {
			return diff, err
		}
		for _, s := range stacks {
			if dir != home.Dir() {
				s.Folder = paths.Relative(x.dir, dir)
			}
			diff.Stacks = append(diff.Stacks, s)
		}
	}
	switch near, _ := spelling.Nearest(x.Stack, names); {
	case x.Stack != "" && diff.Stacks == nil && near != "":
		return diff, usage.Errorf("%s has no stack %q; did you mean %q?", input.ConfigName, x.Stack, near)
	case x.Stack != "" && diff.Stacks == nil:
		return diff, usage.Errorf("%s has no stack %q, here or in %s", input.ConfigName, x.Stack, x.old.name)
	case names == nil:
		return Diff{Stacks: x.guess(home), Guessed: true}, nil
	}
	return diff, nil
}

// project compares the stacks of one hotc.yaml, and adds their names to a list.
func (x *differ) project(dir string, names *[]string) (stacks []Stack, _ error) {
	now, old := x.now.project(dir), x.old.project(dir)
	if err := driver.CheckSetup(now); err != nil {
		return nil, err
	}
	// Neither order can fail but for a hotc.yaml that has no stack, or an old one that has errors.
	inOrder, _ := order.Of(now)
	oldOrder, _ := order.Of(old)
	all := collect.Distinct(slices.Concat(inOrder.Stacks, oldOrder.Stacks), func(name string) string { return name })
	*names = append(*names, all...)

	needed := map[string]bool{x.Stack: true}
	var need func(name string)
	need = func(name string) {
		for _, other := range slices.Concat(inOrder.Waits[name], oldOrder.Waits[name]) {
			if collect.IsNew(needed, other) {
				need(other)
			}
		}
	}
	need(x.Stack)
	isLeftOut := func(name string) bool { return x.Stack != "" && !needed[name] }

	// The old versions come first, in their own order, since each takes the old outputs of others.
	c, pairs := driver.NewComparison(), map[string]*pair{}
	for _, name := range slices.Concat(oldOrder.Stacks, inOrder.Stacks) {
		if pairs[name] == nil && !isLeftOut(name) {
			pairs[name] = x.named(dir, name)
			x.assume(c, pairs[name])
		}
	}
	for _, name := range slices.DeleteFunc(all, isLeftOut) {
		if s := x.preview(c, pairs[name]); x.Stack == "" || name == x.Stack {
			stacks = append(stacks, s)
		}
	}
	return stacks, nil
}

// guess compares the stacks that `hotc init` would find, and keeps those that have changed or are gone.
func (x *differ) guess(home *project.Project) (stacks []Stack) {
	pairOf := func(s starter.Stack) *pair {
		p := x.alone(home.Dir(), compiler.Inputs{Template: s.Template, Environments: s.Environments})
		p.guessed = true
		return p
	}
	gone := x.deleted(home.Dir())
	for _, guessed := range starter.Guess(home) {
		p := pairOf(guessed)
		if p.now == nil || sameSources(p.in(x.old), p.now) {
			continue
		}
		// A stack does not hang on its file's name, so one that is renamed is compared with what it was.
		if i := slices.IndexFunc(gone, func(old starter.Stack) bool { return x.isRenamed(home.Dir(), old, p) }); i >= 0 {
			p.in, gone = pairOf(gone[i]).in, slices.Delete(gone, i, i+1)
		}
		stacks = append(stacks, x.compare(driver.NewComparison(), p))
	}
	for _, old := range gone {
		p := pairOf(old)
		p.now = nil
		stacks = append(stacks, x.compare(driver.NewComparison(), p))
	}
	return stacks
}

// deleted returns the revision's stacks whose root templates are no more.
func (x *differ) deleted(dir string) []starter.Stack {
	old := x.old.project(dir)
	for name := range x.old.tree.Files() {
		if _, inside := paths.Below(dir, name); inside && !x.now.has(name) && old.KindOf(name) == input.Template {
			return collect.Where(starter.Guess(old), func(s starter.Stack) bool { return s.Fault == "" && !x.now.has(s.Template) })
		}
	}
	return nil
}

// isRenamed reports whether a new root template has most of the resources of one that is gone.
func (x *differ) isRenamed(dir string, old starter.Stack, p *pair) bool {
	resources := x.old.project(dir).Compiler().Document(old.Template, input.Template).Module.Resources
	kept := collect.Where(resources, func(r *ir.Resource) bool { return p.now.Program.Root.Resource(r.Name) != nil })
	return x.old.lacks(p.now.Path) && 2*len(kept) > len(resources)
}

func (x *differ) named(dir, name string) *pair {
	return x.pair(dir, name, name, func(p *project.Project, inputs compiler.Inputs) *check.Unit { return p.Stack(name, inputs) })
}

func (x *differ) alone(dir string, own compiler.Inputs) *pair {
	shown := collect.Map(append([]string{own.Template}, own.Environments...), func(name string) string { return paths.Relative(x.dir, name) })
	return x.pair(dir, cmp.Or(x.Stack, strings.Join(shown, " with ")), cmp.Or(x.Stack, anyName), func(p *project.Project, inputs compiler.Inputs) *check.Unit {
		inputs.Template, inputs.Environments = own.Template, slices.Concat(own.Environments, inputs.Environments)
		return p.Compile(inputs)
	})
}

// pair makes the two versions of a stack. Each gets those of the inputs' parameters that it declares.
func (x *differ) pair(dir, shown, name string, compile func(*project.Project, compiler.Inputs) *check.Unit) *pair {
	p := &pair{shown: shown, name: name, dir: dir}
	p.in = func(v *version) *check.Unit {
		inputs := compiler.Inputs{Environments: x.Inputs.Environments}
		u := compile(v.project(dir), inputs)
		if u == nil || v.lacks(u.Path) && (v != x.now || x.Inputs.Template == "" && u.Name == "") {
			return nil
		}
		root := u.Program.Root
		inputs.Parameters = collect.Where(x.Inputs.Parameters, func(b *ir.Binding) bool { return root.Parameter(b.Name) != nil || root.Broken })
		for _, b := range inputs.Parameters {
			x.used[b.Name] = true
		}
		if inputs.Parameters != nil {
			return compile(v.project(dir), inputs)
		}
		return u
	}
	p.now = p.in(x.now)
	return p
}
