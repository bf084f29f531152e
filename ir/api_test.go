package ir_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	module    = "github.com/hotc-project/hotc/"
	apiRecord = "../testdata/api/v1.txt"
)

// TestAPI holds the exported names of the whole module to their record. With
// UPDATE=1 it adds new ones, and removes none.
func TestAPI(t *testing.T) {
	var now []string
	for _, p := range publicPackages(t) {
		now = append(now, features(p)...)
	}
	slices.Sort(now)
	for _, line := range now {
		if strings.Contains(line, "/internal/") {
			t.Errorf("no other module can name this type:\n\t%s", line)
		}
	}
	text, err := os.ReadFile(apiRecord)
	if err != nil {
		t.Fatal(err)
	}
	broken, added := compareAPI(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), now)
	if broken != nil {
		t.Fatalf("this breaks the promise of docs/embedding.md, since code that uses hotc may no longer build; "+
			"keep what was there, and add a new name beside it:\n\t%s", strings.Join(broken, "\n\t"))
	}
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(apiRecord, []byte(strings.Join(now, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if added != nil {
		t.Errorf("these are new; if they are to be kept for good, record them with `make api`, "+
			"and else unexport them:\n\t%s", strings.Join(added, "\n\t"))
	}
}

// compareAPI counts a new method of an old interface as a break, since others'
// types no longer implement it.
func compareAPI(recorded, now []string) (broken, added []string) {
	for _, line := range recorded {
		if !slices.Contains(now, line) {
			broken = append(broken, "removed or changed: "+line)
		}
	}
	for _, line := range now {
		switch owner, _, isMethod := strings.Cut(line, " interface, "); {
		case slices.Contains(recorded, line):
		case isMethod && slices.Contains(recorded, owner+" interface"):
			broken = append(broken, "added to an interface: "+line)
		default:
			added = append(added, line)
		}
	}
	return broken, added
}

func TestChangesToTheAPIAreToldApart(t *testing.T) {
	recorded := []string{"pkg p, const A int = 1", "pkg p, func F()", "pkg p, type I interface", "pkg p, type S struct"}
	fresh := []string{"pkg p, const A int = 2", "pkg p, type J interface", "pkg p, type J interface, M()", "pkg p, type S struct, N int"}
	broken, added := compareAPI(recorded, slices.Concat(recorded[1:], fresh, []string{"pkg p, type I interface, M()"}))
	if want := []string{"removed or changed: pkg p, const A int = 1", "added to an interface: pkg p, type I interface, M()"}; !slices.Equal(broken, want) {
		t.Errorf("broken: got %q, want %q", broken, want)
	}
	if !slices.Equal(added, fresh) {
		t.Errorf("added: got %q, want %q", added, fresh)
	}
}

// publicPackages reads the types that the compiler exports. The folders are listed
// here and not by the go command, so that the cache of test results sees an edit.
func publicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	var paths []string
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains([]string{"cmd", "internal", "testdata", "node_modules"}, entry.Name())):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			paths = append(paths, module+filepath.ToSlash(filepath.Dir(name)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)

	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	list.Stderr = t.Output()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(output)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, path := range paths {
		p, err := reader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// A lister writes what one package promises, in the manner of Go's api/go1.txt.
type lister struct {
	pkg   *types.Package
	lines []string
}

func features(p *types.Package) []string {
	l := &lister{pkg: p}
	for _, name := range p.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch o := p.Scope().Lookup(name).(type) {
		case *types.Const:
			l.addf("const %s %s = %s", name, l.text(o.Type()), o.Val().ExactString())
		case *types.Var:
			l.addf("var %s %s", name, l.text(o.Type()))
		case *types.Func:
			l.addf("func %s%s%s", name, l.typeParameters(o.Signature().TypeParams()), l.signature(o.Signature()))
		case *types.TypeName:
			if named, ok := o.Type().(*types.Named); ok && !o.IsAlias() {
				l.named(named)
			} else {
				l.addf("type %s = %s", name, l.text(types.Unalias(o.Type())))
			}
		}
	}
	return l.lines
}

func (l *lister) addf(format string, args ...any) {
	l.lines = append(l.lines, "pkg "+strings.TrimPrefix(l.pkg.Path(), module)+", "+fmt.Sprintf(format, args...))
}

func (l *lister) named(t *types.Named) {
	name := t.Obj().Name()
	head := "type " + name + l.typeParameters(t.TypeParams())
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		l.addf("%s interface", head)
		for m := range underlying.Methods() { // an unexported one, too, decides who implements it
			l.addf("%s interface, %s%s", head, m.Name(), l.signature(m.Signature()))
		}
		return
	case *types.Struct:
		l.addf("%s struct", head)
		l.fields(head, underlying)
	default:
		l.addf("%s %s", head, l.text(underlying))
	}
	ofValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m, receiver := selection.Obj().(*types.Func), name
		if ofValue.Lookup(m.Pkg(), m.Name()) == nil {
			receiver = "*" + name
		}
		if m.Exported() {
			l.addf("method (%s) %s%s", receiver, m.Name(), l.signature(m.Signature()))
		}
	}
}

func (l *lister) fields(head string, s *types.Struct) {
	for i := range s.NumFields() {
		field := s.Field(i)
		line := field.Name() + " " + l.text(field.Type())
		if field.Embedded() {
			line = "embedded " + l.text(field.Type())
		}
		if key, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ","); key != "" {
			line += fmt.Sprintf(" json:%q", key)
		}
		if field.Exported() {
			l.addf("%s struct, %s", head, line)
		} else if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			l.fields(head, inner)
		}
	}
}

func (l *lister) typeParameters(list *types.TypeParamList) string {
	if list == nil {
		return ""
	}
	var all []string
	for p := range list.TypeParams() {
		all = append(all, p.Obj().Name()+" "+l.text(p.Constraint()))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

func (l *lister) signature(s *types.Signature) string { return strings.TrimPrefix(l.text(s), "func") }

func (l *lister) text(t types.Type) string {
	return types.TypeString(unnamed(t), func(p *types.Package) string {
		switch {
		case p == l.pkg:
			return ""
		case strings.Contains(p.Path(), "/internal/"):
			return p.Path()
		}
		return p.Name()
	})
}

// unnamed drops the names of a function's parameters, which are no promise.
func unnamed(t types.Type) types.Type {
	s, isFunction := t.(*types.Signature)
	if !isFunction {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range tuple.Variables() {
			all = append(all, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(all...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(s.Params()), strip(s.Results()), s.Variadic())
}
