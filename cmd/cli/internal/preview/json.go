package preview

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// A Change is a change as --format json gives it.
type Change struct {
	runtime.Change

	Causes []Cause `json:"causes,omitempty"`
}

// A Cause is a [runtime.Cause] with its place spelled out.
type Cause struct {
	Through   []ir.Address `json:"through,omitempty"`
	Because   string       `json:"because"`
	File      string       `json:"file,omitempty"`
	Line      int          `json:"line,omitempty"`
	Parameter string       `json:"parameter,omitempty"`
}

// JSON returns the changes. It is never nil.
func (p Preview) JSON() []Change {
	list := make([]Change, len(p.Changes))
	for i, c := range p.Changes {
		list[i] = Change{c, p.causes(c)}
	}
	return list
}

func (p Preview) causes(c runtime.Change) (causes []Cause) {
	for _, cause := range c.Causes {
		placed := Cause{Through: cause.Through, Because: cause.Because, Parameter: cause.Parameter}
		if span := cause.Span; span.IsValid() {
			placed.File, placed.Line = p.Findings.Path(span.File), span.File.Position(span.Start).Line
		}
		causes = append(causes, placed)
	}
	return causes
}

// Read takes the JSON of a preview back in from a file. Of a preview of all stacks, it takes that of this one.
func Read(name, stack string) (*runtime.Review, error) {
	data, err := paths.Written.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the reviewed preview: %w", err)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell's > writes UTF-16; no decoder fails
	refuse := func(offset int64, format string, args ...any) error {
		place := name
		if offset > 0 {
			place = ir.Span{File: ir.NewFile(name, string(data)), Start: int(offset) - 1}.String()
		}
		return fmt.Errorf("%s is not the JSON of a preview: %s\nmake one with `hotc preview --save FILE`", place, fmt.Sprintf(format, args...))
	}
	var file struct {
		runtime.Review

		Stacks []runtime.Review `json:"stacks"`
	}
	err = json.Unmarshal(data, &file)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, refuse(0, "it is empty")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, refuse(syntax.Offset, "%v", syntax)
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && kind.Field != "" {
		return nil, refuse(kind.Offset, "%q cannot be a JSON %s", strings.TrimPrefix(kind.Field, "Review."), kind.Value)
	} else if ok {
		return nil, refuse(kind.Offset, "it is a JSON %s, not an object", kind.Value)
	}
	review := file.Review
	if i := slices.IndexFunc(file.Stacks, func(r runtime.Review) bool { return r.Stack == stack }); i >= 0 {
		review = file.Stacks[i]
	} else if file.Stacks != nil {
		return nil, fmt.Errorf("%s has no preview of stack %q", name, stack)
	}
	if err == nil {
		err = check(&review)
	}
	if err != nil {
		return nil, refuse(0, "%v", err)
	}
	return &review, nil
}

func check(review *runtime.Review) error {
	switch {
	case review.Changes == nil:
		return errors.New(`it has no list "changes"`)
	case review.Stack == "":
		return errors.New(`it names no "stack"`)
	case review.Backend == "":
		return errors.New(`it names no "backend"`)
	}
	for i, c := range review.Changes {
		if c.Address == "" {
			return fmt.Errorf(`changes[%d] has no "address"`, i)
		}
		if !slices.Contains([]runtime.Action{runtime.Create, runtime.Update, runtime.Replace, runtime.Delete, runtime.Keep}, c.Action) {
			return fmt.Errorf(`the "action" of %q is %q, and not create, update, replace, delete or keep`, c.Address, c.Action)
		}
		for j, d := range c.Diff {
			if d.Path == nil || slices.ContainsFunc(d.Path, func(part ir.Value) bool { return part.Kind() != ir.StringKind && part.Kind() != ir.IntKind }) {
				return fmt.Errorf(`diff[%d] of %q has no "path" of keys and indexes`, j, c.Address)
			}
		}
	}
	return nil
}
