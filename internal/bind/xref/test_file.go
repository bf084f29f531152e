package xref

import (
	"slices"

	"github.com/hotc-project/hotc/ir"
)

// A Step is one of a test's, or the test's top level, with the root template that it is for. That may be nil.
type Step struct {
	*ir.Expr
	Template *File
}

// Steps returns the top level of a test, and then its steps.
func (x *Index) Steps(f *File) (steps []Step) {
	var template *File
	name, _ := f.Root.Get("stack").Text()
	if i := slices.IndexFunc(x.stacks, func(s stack) bool { return s.name == name }); i >= 0 {
		template = x.stacks[i].root
	}
	for _, e := range slices.Concat([]*ir.Expr{f.Root}, f.Root.Get("steps").OneOrMany()) {
		if written, has := e.Get("template").Text(); has {
			template = x.template(f.Resolve(written))
		}
		steps = append(steps, Step{e, template})
	}
	return steps
}

func (w *walker) test() {
	for _, step := range w.Steps(w.file) {
		for _, pair := range step.Get("parameters").Entries() {
			if step.Template != nil {
				w.add(Parameter, keyWord(pair, Key), []*File{step.Template})
			}
		}
	}
}
