package runtime

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A Difference is the deepest place at which a resource's values differ.
type Difference struct {
	// Path holds keys and indexes. An index is that in the new list, or in the old one for
	// an item that goes. A part that is no property is in brackets, as in "(metadata)".
	Path []ir.Value `json:"path"`
	// Before and After are nil where that side is absent. A secret is masked.
	Before *ir.Value `json:"before,omitempty"`
	After  *ir.Value `json:"after,omitempty"`
	// Unknown is set, in place of After, for a value that is not wholly known yet.
	Unknown bool `json:"unknown,omitempty"`
	// Sketch is what is known of such a value. Each gap names what it waits for, as in
	// «id of port» or «web.first_address».
	Sketch *ir.Value `json:"sketch,omitempty"`
	// OldIndex is set for an item that changes its place among the others of its list.
	OldIndex *int `json:"old_index,omitempty"`
	// Drift is set when the change undoes drift. Before is then the cloud's value.
	Drift bool `json:"drift,omitempty"`
}

var plainKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\pL\pN_-]+|\(\w+\))$`) })

// Place returns the path for a message, as in rules[0].protocol.
func (d Difference) Place() string {
	var b strings.Builder
	for _, part := range d.Path {
		if plainKey().MatchString(part.Text()) {
			b.WriteString("." + part.Text())
		} else {
			fmt.Fprintf(&b, "[%s]", part)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// New returns After, or else Sketch. It is nil for a value that goes.
func (d Difference) New() *ir.Value {
	if d.Unknown {
		return d.Sketch
	}
	return d.After
}

// AsDrift words a difference whose Before is the cloud's value, as in `size is 20, not 10`.
func (d Difference) AsDrift() string {
	text := func(v *ir.Value) string {
		if v.Text() == ir.Mask {
			return ir.Mask
		}
		encoded, _ := v.MarshalJSON() // a difference holds only what is known
		return string(encoded)
	}
	switch wanted := d.New(); {
	case d.OldIndex != nil:
		return fmt.Sprintf("%s is at [%d]: %s", d.Place(), *d.OldIndex, text(wanted))
	case d.Before == nil && wanted == nil:
		return d.Place() + " differs"
	case d.Before == nil:
		return fmt.Sprintf("%s is missing: %s", d.Place(), text(wanted))
	case wanted == nil:
		return fmt.Sprintf("%s was added: %s", d.Place(), text(d.Before))
	default:
		return fmt.Sprintf("%s is %s, not %s", d.Place(), text(d.Before), text(wanted))
	}
}

// A Cause is where a replacement starts.
type Cause struct {
	// Through lists the resources whose changes lead to this one, the nearest first. Of a
	// long chain it has the ends. It is empty if the cause is the resource's own.
	Through []ir.Address
	// Because is the cause that the last of them has, in the form of [Change.Because].
	Because string
	// Span is where the new value is written. It is nowhere if that is a flag, which
	// Parameter then names, or if the cause is no value.
	Span      ir.Span
	Parameter string
}
