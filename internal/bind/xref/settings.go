package xref

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// A stack is an entry of hotc.yaml. A file that is not there is nil.
type stack struct {
	name         string
	root         *File
	environments []*File
}

// NewSettings returns the file of a hotc.yaml, which is read as any YAML map.
func NewSettings(read input.Document) *File {
	f := &File{read}
	f.Registry, f.Links = ir.Registry{}, map[ir.Span]string{}
	named := f.Root.Get("target").OneOrMany()
	for _, s := range f.Root.Get("stacks").Entries() {
		named = slices.Concat(named, s.Value.Get("template").OneOrMany(), s.Value.Get("environments").OneOrMany(), s.Value.Get("target").OneOrMany())
	}
	for _, e := range named {
		if written, isText := e.Text(); isText {
			f.Links[e.Span] = f.Resolve(written)
		}
	}
	return f
}

func (x *Index) addStacks(f *File) {
	for _, pair := range f.Root.Get("stacks").Entries() {
		s := stack{name: pair.Key, root: x.template(f.Links[pair.Value.Get("template").Place()])}
		s.environments = collect.Map(pair.Value.Get("environments").OneOrMany(), func(e *ir.Expr) *File { return x.byName[f.Links[e.Span]] })
		x.stacks = append(x.stacks, s)
	}
}

func (w *walker) settings() {
	stacks := w.file.Root.Get("stacks")
	for _, stack := range stacks.Entries() {
		links := stack.Value.Get("from_outputs").Entries()
		if template := w.templateOf(stack.Value); template != nil {
			for _, pair := range slices.Concat(stack.Value.Get("parameters").Entries(), links) {
				w.add(Parameter, keyWord(pair, Key), []*File{template})
			}
		}
		for _, pair := range links {
			w.link(stacks, valueWord(pair.Value))
		}
	}
}

func (w *walker) templateOf(stack *ir.Expr) *File {
	return w.Index.template(w.file.Links[stack.Get("template").Place()])
}

// link adds the output in STACK.OUTPUT. Both names may have dots, so the longest stack's name that fits wins.
func (w *walker) link(stacks *ir.Expr, source word) {
	for dots := strings.Count(source.name, "."); dots > 0; dots-- {
		output := source.split(dots + 1)[dots]
		if stack := stacks.Get(strings.TrimSuffix(source.name, "."+output.name)); stack != nil {
			if template := w.templateOf(stack); template != nil {
				w.add(Output, output, []*File{template})
			}
			return
		}
	}
}

// Resolve returns the name of the file at a path that is written in f.
func (f *File) Resolve(written string) string {
	if path.IsAbs(written) {
		return path.Clean(written)
	}
	return path.Join(path.Dir(f.Name), written)
}

// PathTo returns the path from f to the file of that name.
func (f *File) PathTo(name string) string { return paths.Relative(path.Dir(f.Name), name) }
