package xref

import (
	"path"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// A stack is an entry of hotc.yaml. A file that is not there is nil.
type stack struct {
	root         *File
	environments []*File
}

// NewSettings returns the file of a hotc.yaml, which is read as any YAML map.
func NewSettings(read input.Document) *File {
	f := &File{read}
	f.Registry, f.Links = ir.Registry{}, map[ir.Span]string{}
	named := f.Root.Get("target").OneOrMany()
	for _, s := range f.Root.Get("stacks").Entries() {
		named = slices.Concat(named, s.Value.Get("template").OneOrMany(), s.Value.Get("environments").OneOrMany())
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
		s := stack{root: x.template(f.Links[pair.Value.Get("template").Place()])}
		s.environments = collect.Map(pair.Value.Get("environments").OneOrMany(), func(e *ir.Expr) *File { return x.byName[f.Links[e.Span]] })
		x.stacks = append(x.stacks, s)
	}
}

func (w *walker) settings() {
	for _, stack := range w.file.Root.Get("stacks").Entries() {
		if template := w.Index.template(w.file.Links[stack.Value.Get("template").Place()]); template != nil {
			for _, pair := range stack.Value.Get("parameters").Entries() {
				w.add(Parameter, keyWord(pair, Key), []*File{template})
			}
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
