package mutants

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

//go:embed values.yaml bases
var data embed.FS

// A base is an entry of a file in bases/, whose keys are the names of these fields.
type base struct {
	service, name string
	share         float64 // about how many of a thousand stacks it gives; less for those that cost the lab more
	admin, global bool    // see Stack
	resources     ir.Value
	subjects      []string // the resources that may gain properties; all, unless it is given
	spares        ir.Value // resources that join the stack when a link is changed to them
	values        ir.Value // pools that take the place of those in values.yaml
}

// pools holds the two sections of values.yaml.
type pools struct{ once, always ir.Value }

func load() (bases []*base, _ pools, err error) {
	files, err := fs.Glob(data, "bases/*.yaml")
	if err != nil {
		return nil, pools{}, err
	}
	for _, file := range files {
		document, err := read(file)
		if err != nil {
			return nil, pools{}, err
		}
		for _, e := range document.Entries() {
			bases = append(bases, newBase(strings.TrimSuffix(path.Base(file), ".yaml"), e.Key, e.Value))
		}
	}
	values, err := read("values.yaml")
	return bases, pools{values.Get("once"), values.Get("always")}, err
}

func read(name string) (ir.Value, error) {
	text, err := data.ReadFile(name)
	if err != nil {
		return ir.Null(), err
	}
	document, findings := syntax.ParseData(name, text)
	if len(findings) > 0 {
		return ir.Null(), fmt.Errorf("%s: %s", findings[0].Span, findings[0].Message)
	}
	return document.Data(), nil
}

func newBase(service, name string, v ir.Value) *base {
	b := &base{
		service: service, name: name, share: float64(v.Get("share").Int()), admin: v.Get("admin").Bool(), global: v.Get("global").Bool(),
		resources: v.Get("resources"), subjects: v.Get("resources").Keys(), spares: v.Get("spares"), values: v.Get("values"),
	}
	if subjects, given := v.Lookup("subjects"); given {
		b.subjects = fields.Texts(subjects)
	}
	return b
}

// all returns the resources and the spares.
func (b *base) all() ir.Value {
	return ir.Map(slices.Concat(b.resources.Entries(), b.spares.Entries())...)
}

// withSpares adds the spares that the resources need.
func (b *base) withSpares(resources ir.Value) ir.Value {
	for _, name := range needs(resources) {
		if resources.Get(name).IsNull() {
			return b.withSpares(resources.With(name, b.spares.Get(name)))
		}
	}
	return resources
}

// waitsFor reports whether one resource is another, or is made after it.
func (b *base) waitsFor(name, other string) bool {
	return name == other || slices.ContainsFunc(needs(b.all().Get(name)), func(next string) bool { return b.waitsFor(next, other) })
}

func needs(v ir.Value) []string { return targets(v, "get_resource", "get_attr", "depends_on") }

// targets returns the names that stand under any of the keys, at any depth, once each.
func targets(v ir.Value, keys ...string) (names []string) {
	for _, item := range v.Items() {
		names = append(names, targets(item, keys...)...)
	}
	for _, e := range v.Entries() {
		switch {
		case !slices.Contains(keys, e.Key):
			names = append(names, targets(e.Value, keys...)...)
		case e.Value.Kind() == ir.ListKind:
			names = append(names, e.Value.Items()[0].Text())
		default:
			names = append(names, e.Value.Text())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
