package plan

import (
	"bytes"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"testing"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
)

// A filler sets every field that it can reach to a value that is not zero, so a
// field that is added to package ir and not stored fails the round trip.
type filler struct {
	t     *testing.T
	file  *ir.File
	count int
	depth map[reflect.Type]int
}

// notStored gives the reason for each field that a plan does without.
var notStored = map[string]string{
	"Binding.Overridden":   "it has no effect, and may be a secret",
	"Binding.Pending":      "the setup has the link that makes it",
	"Diagnostic.Cause":     "no fault of a module has one",
	"Environment.Comments": "the setup has the suppressions that they make",
	"Module.Comments":      "the setup has the suppressions that they make",
	"Module.Calls":         "they follow from the document",
	"Module.Lost":          "they have no effect, and may be secrets",
	"Module.Memo":          "it only saves work",
	"Module.Uses":          "they follow from the document",
	"Program.Secrets":      "they follow from the modules",
	"Resource.Position":    "it follows from the order",
	"Type.Fields":          "a parameter has none",
}

func (f *filler) fill(v reflect.Value) {
	f.count++
	if special := f.special(v.Type()); special != nil {
		v.Set(reflect.ValueOf(special))
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("text" + strconv.Itoa(f.count))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		if f.depth[v.Type()]++; f.depth[v.Type()] <= 2 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			f.fill(v.Index(0))
		}
		f.depth[v.Type()]--
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		f.fillStruct(v)
	default:
		f.t.Fatalf("teach the filler about %s", v.Type())
	}
}

func (f *filler) fillStruct(v reflect.Value) {
	for field, value := range v.Fields() {
		switch name := v.Type().Name() + "." + field.Name; {
		case name == "Type.Elem":
			value.Set(reflect.ValueOf(ir.StringType.Plain()))
		case notStored[name] == "":
			f.fill(value)
		}
	}
}

// special gives the values that cannot be made field by field.
func (f *filler) special(t reflect.Type) any {
	span := ir.Span{File: f.file, Start: f.count, End: f.count + 1}
	switch t {
	case reflect.TypeFor[*ir.File]():
		return f.file
	case reflect.TypeFor[ir.Span]():
		return span
	case reflect.TypeFor[ir.Severity]():
		return ir.Info
	case reflect.TypeFor[ir.TypeKind]():
		return ir.JSONType
	case reflect.TypeFor[ir.Value]():
		return ir.Int(int64(f.count)).At(span)
	case reflect.TypeFor[*ir.Expr]():
		scalar := &ir.Expr{Span: span, Scalar: ir.Int(int64(f.count))}
		list := &ir.Expr{Kind: ir.ListExpr, Span: span, Items: []*ir.Expr{scalar, {Kind: ir.BadExpr}}}
		return &ir.Expr{Kind: ir.MapExpr, Span: span, Pairs: []ir.Pair{{Key: "key", KeySpan: span, Value: list}}}
	}
	return nil
}

func roundTrip(t *testing.T, program *ir.Program) *ir.Program {
	t.Helper()
	var b bytes.Buffer
	if err := (&Plan{Program: program}).Write(&b); err != nil {
		t.Fatal(err)
	}
	p, err := Read(b.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return p.Program
}

func TestEveryFieldIsStored(t *testing.T) {
	if n, m := reflect.TypeFor[ir.Expr]().NumField(), reflect.TypeFor[ir.Pair]().NumField(); n != 6 || m != 3 {
		t.Fatal("ir.Expr or ir.Pair has changed: store the new field, and set it in filler.special")
	}
	f := &filler{t: t, file: ir.NewFile("main.yaml", string(make([]byte, 5000))), depth: map[reflect.Type]int{}}
	var program ir.Program
	f.fill(reflect.ValueOf(&program).Elem())
	for _, m := range program.Modules {
		program.Root = m
	}
	program.Secrets = bind.Secrets(&program)
	if got := roundTrip(t, &program); !reflect.DeepEqual(got, &program) {
		t.Error("a field of the program was lost: add it to format.go, encode.go and decode.go")
	}
}

func bare(value ir.Value, document *ir.Expr) *ir.Program {
	root := &ir.Module{File: ir.NewFile("main.yaml", ""), Version: "2021-04-16", Document: document}
	return &ir.Program{
		Root: root, Modules: map[string]*ir.Module{"main.yaml": root},
		Environment: ir.Environment{Parameters: []*ir.Binding{{Name: "p", Value: value}}},
	}
}

func TestValuesKeepTheirKind(t *testing.T) {
	want := ir.List(
		ir.Null(), ir.Bool(false), ir.Int(0), ir.Int(1), ir.Float(1), ir.Float(math.Copysign(0, -1)), ir.Float(0.1),
		ir.Float(math.NaN()), ir.Float(math.Inf(-1)), ir.BigInt(new(big.Int).Lsh(big.NewInt(-3), 200)),
		ir.String(""), ir.String("1"), ir.String("<\u2028\x00>"), ir.List(), ir.Map(),
		ir.Map(ir.Entry{Key: "z", Value: ir.Null()}, ir.Entry{Key: "a", Value: ir.List(ir.List())}),
	)
	got := roundTrip(t, bare(want, nil)).Environment.Parameters[0].Value
	if got.PythonText() != want.PythonText() {
		t.Errorf("got  %s\nwant %s", got.PythonText(), want.PythonText())
	}
	const notUTF8 = "\xff\xed\xa0\x80"
	if got := roundTrip(t, bare(ir.String(notUTF8), nil)).Environment.Parameters[0].Value; got.Text() != notUTF8 {
		t.Errorf("got %q, want %q", got.Text(), notUTF8)
	}
}

func doubled(times int) *ir.Expr {
	e := &ir.Expr{}
	for range times {
		e = &ir.Expr{Kind: ir.ListExpr, Items: []*ir.Expr{e, e}}
	}
	return e
}

func TestSharedNodesStayShared(t *testing.T) {
	items := roundTrip(t, bare(ir.Null(), doubled(20))).Root.Document.Items
	if items[0] != items[1] {
		t.Error("an alias was copied")
	}
}
