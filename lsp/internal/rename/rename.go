// Package rename gives a name another wherever it is written, or says why it cannot.
package rename

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// A Renaming is all that must change together.
type Renaming struct {
	index  *xref.Index
	kind   xref.Kind
	name   string
	owners xref.Owners
	places []xref.Occurrence
	all    []xref.Occurrence
}

// Prepare finds all that must change with some occurrences of one name,
// or says why that is not possible. Where a place stands for several symbols,
// all of them are renamed, or that place would stop working for the others.
func Prepare(ctx context.Context, x *xref.Index, at []xref.Occurrence) (*Renaming, error) {
	r := &Renaming{index: x, kind: at[0].Kind, name: at[0].Name, owners: xref.OwnersOf(at)}
	if r.kind == xref.Output && r.name == bind.StackID {
		return nil, errors.New("OS::stack_id cannot be renamed, since Heat looks for this name")
	}
	var err error
	if r.all, err = x.Everywhere(ctx, r.kind, r.name); err != nil {
		return nil, err
	}
	r.gather()
	for f := range r.owners {
		if ir.InLibrary(f.File) {
			return nil, errors.New(r.name + " cannot be renamed, since it belongs to " + library.TypeOf(f.Name))
		}
	}
	if place, why := r.obstacle(); why != "" {
		return nil, r.incomplete(place, why)
	}
	if place, in := r.inText(); in != "" {
		return nil, r.incomplete(place, "has the name in "+in+", so change it there first")
	}
	return r, nil
}

func (r *Renaming) incomplete(place ir.Span, why string) error {
	return fmt.Errorf("%s %q cannot be renamed completely: %s %s", r.kind, r.name, short(place), why)
}

func (r *Renaming) gather() {
	spans := map[ir.Span]bool{}
	rest := slices.DeleteFunc(slices.Clone(r.all), func(o xref.Occurrence) bool { return !o.IsPlain() })
	for count := -1; count != len(r.places); {
		count = len(r.places)
		rest = slices.DeleteFunc(rest, func(o xref.Occurrence) bool {
			if !spans[o.Span] && !r.owners.Meet(o) {
				return false
			}
			r.places, spans[o.Span] = append(r.places, o), true
			for _, s := range o.Symbols() {
				r.owners[s.File] = true
			}
			return true
		})
	}
}

func (r *Renaming) obstacle() (ir.Span, string) {
	spans := map[ir.Span]bool{}
	for _, o := range r.places {
		if spans[o.Span] = true; o.Obstacle != "" {
			return o.Span, o.Obstacle
		}
	}
	for _, o := range r.all {
		switch {
		case !r.owners.Meet(o):
		case o.Form == xref.Computed:
			return o.Span, "uses names that are not written out, and this may be one"
		case o.Unsure && o.Obstacle != "":
			return o.Span, o.Obstacle
		case o.Unsure:
			return o.Span, "has the name on a resource whose type is computed"
		}
	}
	mention := regexp.MustCompile(`(^|[^\pL\pN_])(` + regexp.QuoteMeta(r.name) + `)([^\pL\pN_]|$)`)
	for _, f := range r.index.Files {
		for _, d := range f.Findings {
			switch {
			case (d.Rule == rulename.Syntax || d.Rule == rulename.Limit) && r.canSee(f) && mention.MatchString(f.File.Text()):
				return d.Span, "has a mistake that may hide a use"
			case d.Rule == rulename.DuplicateKey && r.repeats(d):
				return d.Span, "repeats the key, and the lost one would come to life"
			}
		}
	}
	return r.generated(mention)
}

// canSee reports whether a file could use the name at all.
func (r *Renaming) canSee(f *xref.File) bool {
	for owner := range r.owners {
		if f == owner || r.kind != xref.Condition && (f.Role != input.Template || r.index.IsUsed(owner) || strings.Contains(f.File.Text(), path.Base(owner.Name))) {
			return true
		}
	}
	return false
}

func (r *Renaming) repeats(d ir.Diagnostic) bool {
	return slices.ContainsFunc(r.places, func(o xref.Occurrence) bool {
		return d.Span.Contains(o.Span) || slices.ContainsFunc(d.Related, func(also ir.Related) bool { return also.Span.Contains(o.Span) })
	})
}

// generated finds the name in a Jinja source. Only parameters and outputs are
// looked for, since other templates hardly ever name the rest.
func (r *Renaming) generated(mention *regexp.Regexp) (ir.Span, string) {
	if r.index.Generators == nil || r.kind != xref.Parameter && r.kind != xref.Output {
		return ir.Span{}, ""
	}
	for _, source := range r.index.Generators() {
		if !strings.Contains(source.Text(), r.name) {
			continue
		}
		if at := mention.FindStringSubmatchIndex(source.Text()); at != nil {
			return ir.Span{File: source, Start: at[4], End: at[5]}, "has the name in a Jinja source, which cannot be read as YAML"
		}
	}
	return ir.Span{}, ""
}

// To returns the edits that give the symbols a new name, or says why it cannot be that.
func (r *Renaming) To(ctx context.Context, name string) ([]ir.Edit, error) {
	if name == r.name {
		return nil, nil
	}
	if err := r.checkSpelling(name); err != nil {
		return nil, err
	}
	if err := r.checkClashes(ctx, name); err != nil {
		return nil, err
	}
	var edits []ir.Edit
	for _, o := range xref.Distinct(slices.Clone(r.places)) {
		edits = append(edits, ir.Edit{Span: o.Span, Text: name})
	}
	return edits, nil
}

func (r *Renaming) checkSpelling(name string) error {
	isOdd := func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("_-.", c)
	}
	switch {
	case name == "" || strings.ContainsFunc(name, isOdd):
		return fmt.Errorf("%q cannot be the name: use letters, digits, \"_\", \"-\" and \".\"", name)
	case !syntax.IsPlain(name):
		return fmt.Errorf("%q cannot be the name, since YAML does not read it as text", name)
	case r.kind == xref.Output && strings.HasPrefix(name, "resource."),
		r.kind == xref.Resource && strings.Contains(name, ".") && slices.ContainsFunc(r.places, func(o xref.Occurrence) bool { return o.Form == xref.Part }):
		return fmt.Errorf("%q cannot be the name, since get_attr would cut it at the dot", name)
	case r.kind == xref.Resource && (name == "hooks" || name == "restricted_actions" || name == "base_url") &&
		slices.ContainsFunc(r.places, func(o xref.Occurrence) bool { return o.Form == xref.Key }):
		return fmt.Errorf("%q cannot be the name, since it is a setting in the resource_registry", name)
	}
	return nil
}

func (r *Renaming) checkClashes(ctx context.Context, name string) error {
	kinds := []xref.Kind{r.kind}
	if r.kind == xref.Parameter || r.kind == xref.Resource { // Heat keeps these two apart
		kinds = []xref.Kind{xref.Parameter, xref.Resource}
	}
	for _, o := range r.places {
		for _, f := range o.Scope {
			for _, kind := range kinds {
				if s, found := f.Lookup(kind, name); found && (kind == r.kind || r.owners[f]) {
					return fmt.Errorf("%q is taken by the %s at %s", name, kind, short(s.KeySpan))
				}
			}
		}
	}
	others, err := r.index.Everywhere(ctx, r.kind, name)
	for _, o := range others {
		switch {
		case !r.owners.Meet(o):
		case o.Form == xref.Key:
			return fmt.Errorf("%q is already a key at %s, which would then be for this %s", name, short(o.Span), r.kind)
		case o.Form == xref.Pattern && bind.Matches(o.Name, r.name) != bind.Matches(o.Name, name):
			return fmt.Errorf("the pattern at %s matches only one of %q and %q", short(o.Span), r.name, name)
		}
	}
	return err
}

func short(s ir.Span) string { return path.Base(s.String()) }
