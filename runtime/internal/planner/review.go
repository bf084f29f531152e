package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// checkReviewed refuses all that the run would do and that the reviewed preview does not show.
func (f *forecast) checkReviewed() {
	review := f.Reviewed
	if review == nil {
		return
	}
	refuse := func(span ir.Span, message string) {
		f.refuse(ir.Errorf(rulename.NotReviewed, span, "%s", message).Helpf("preview again, and have that reviewed"))
	}
	elsewhere := false
	for _, part := range [][3]string{
		{"stack", review.Stack, f.Stack}, {"backend", review.Backend, f.Site.Backend},
		{"project", review.Project, f.Site.Project}, {"region", review.Region, f.Site.Region},
	} {
		if part[1] != part[2] {
			refuse(ir.Span{}, fmt.Sprintf("the reviewed preview is of the %s %q, and this run is of %q", part[0], part[1], part[2]))
			elsewhere = true
		}
	}
	if elsewhere {
		return
	}
	shown := map[ir.Address][]runtime.Change{}
	for _, c := range review.Changes {
		shown[c.Address] = append(shown[c.Address], c)
	}
	for _, e := range f.entries {
		if e.unlisted || !e.HasWork() || isForeseenMember(e.Change, shown) {
			continue
		}
		for _, message := range f.beyondAll(e.Change, shown[e.Address]) {
			refuse(e.place(), message)
		}
	}
	for _, message := range f.beyondOutputs(review.OutputDiff) {
		refuse(ir.Span{}, "the output "+message)
	}
}

// beyondOutputs judges by the new values alone. An old one is lost to nobody, and Heat computes it anew each time.
func (f *forecast) beyondOutputs(shown []runtime.Difference) (found []string) {
	byPath := map[string]runtime.Difference{}
	for _, d := range shown {
		if _, taken := byPath[pathKey(d.Path)]; !taken || d.New() != nil {
			byPath[pathKey(d.Path)] = d
		}
	}
	for _, d := range f.outputs {
		covered := false
		for n := 1; n <= len(d.Path) && !covered; n++ {
			if outer, has := byPath[pathKey(d.Path[:n])]; has {
				covered = d.New() == nil && (outer.New() == nil || n < len(d.Path) || d.Path[n-1].IsNumber()) || f.showsNew(outer, d, d.Path[n:])
			}
		}
		if !covered {
			found = append(found, fmt.Sprintf("%s would %s, which the reviewed preview does not show", d.Place(), going(d)))
		}
	}
	return found
}

// isForeseenMember reports whether a change adds to a group whose members the review could not know.
func isForeseenMember(c runtime.Change, shown map[ir.Address][]runtime.Change) bool {
	for group := c.Address.Parent(); group != "" && c.Action == runtime.Create && len(shown[c.Address]) == 0; group = group.Parent() {
		if slices.ContainsFunc(shown[group], func(g runtime.Change) bool { return g.Action == runtime.Create && g.Possible }) {
			return true
		}
	}
	return false
}

// beyondAll says what a change does that none of those at its address shows.
func (f *forecast) beyondAll(c runtime.Change, shown []runtime.Change) (least []string) {
	least = []string{describeChange(c) + ", which the reviewed preview does not show"}
	if c.Action == runtime.Keep {
		least = f.beyond(c, runtime.Change{Type: c.Type})
	}
	for _, other := range shown {
		// A run that began a replacement and stopped leaves the next one its second half.
		ends := c.Action == runtime.Delete && slices.Contains(c.Because, becauseLeftOver)
		if other.Action == c.Action || c.Action == runtime.Keep || other.Action == runtime.Replace && (c.Action == runtime.Update || ends) {
			if least = f.beyond(c, other); len(least) == 0 {
				break
			}
		}
	}
	return least
}

// beyond is beyondAll for one change whose action covers that of c.
func (f *forecast) beyond(c, shown runtime.Change) (found []string) {
	removes := c.Action == runtime.Delete || c.Action == runtime.Replace
	for _, fact := range []struct {
		unseen bool
		text   string
	}{
		{c.Type != shown.Type && c.Action != runtime.Delete, "be of the type " + c.Type},
		{c.Erases && !shown.Erases, "lose its data"},
		{removes && !c.Retained && shown.Retained, "not stay in the cloud"},
		{c.DeleteAction && !shown.DeleteAction, "run its DELETE action"},
		{c.Temporary && !shown.Temporary, "be deleted when the apply ends"},
		{c.Action == runtime.Create && !c.External && shown.External, "be made, and not only read"},
		{c.From != "" && c.From != shown.From, fmt.Sprintf("move from %q", c.From)},
		{c.Imported != "" && c.Imported != shown.Imported, fmt.Sprintf("take in the object %q", c.Imported)},
	} {
		if fact.unseen {
			found = append(found, fmt.Sprintf("%q would %s, which the reviewed preview does not show", c.Address, fact.text))
		}
	}
	beyond, unmet := f.beyondValues(c.Diff, shown.Diff)
	for _, message := range append(beyond, f.halfDone(c, unmet)...) {
		found = append(found, fmt.Sprintf("in %q, %s", c.Address, message))
	}
	return found
}

// beyondValues says which differences are not among those shown, and returns the shown ones that do not come up.
func (f *forecast) beyondValues(diff, shown []runtime.Difference) (found []string, unmet []runtime.Difference) {
	byPath, met := map[string][]int{}, map[int]bool{}
	for i, d := range shown {
		byPath[pathKey(d.Path)] = append(byPath[pathKey(d.Path)], i)
	}
	for _, d := range diff {
		here := byPath[pathKey(d.Path)]
		if at := slices.IndexFunc(here, func(i int) bool { return f.shows(shown[i], d) }); at >= 0 {
			met[here[at]] = true
			continue
		}
		isOpen := func(i int) bool {
			sketch := shown[i].Sketch
			return shown[i].Unknown && (sketch == nil || isGap(*sketch) && !f.staysOpen(sketch.Text()))
		}
		inOpen := false // it lies within a value of which nothing was known
		for n := range d.Path {
			inOpen = inOpen || slices.ContainsFunc(byPath[pathKey(d.Path[:n])], isOpen)
		}
		switch {
		case inOpen:
		case len(here) == 0:
			found = append(found, fmt.Sprintf("%s would %s, which the reviewed preview does not show", d.Place(), going(d)))
		default:
			met[here[0]] = true
			found = append(found, fmt.Sprintf("%s would %s, but the reviewed preview has it %s", d.Place(), going(d), going(shown[here[0]])))
		}
	}
	for i, d := range shown {
		if !met[i] {
			unmet = append(unmet, d)
		}
	}
	return found, unmet
}

// halfDone says which of the differences that a change leaves out it may not. To leave one out is to do less,
// but not within a new resource or an item of a list: a rule that gets only its new range is another rule.
func (f *forecast) halfDone(c runtime.Change, unmet []runtime.Difference) (found []string) {
	touched := map[string]bool{}
	for _, d := range c.Diff {
		touched[itemOf(d.Path)] = true
	}
	for _, d := range unmet {
		item := itemOf(d.Path)
		if (c.Action == runtime.Create || c.Action == runtime.Replace || item != "" && touched[item]) && !f.mayComeToNothing(d) {
			found = append(found, fmt.Sprintf("%s would not %s, as the reviewed preview has it", d.Place(), going(d)))
		}
	}
	return found
}

// mayComeToNothing reports whether a difference can have gone with no edit. An id is never null, nor a new one the old.
func (f *forecast) mayComeToNothing(d runtime.Difference) bool {
	for v := range orNull(d.Sketch).Scalars() {
		if slices.ContainsFunc(gaps().FindAllString(v.Text(), -1), f.staysOpen) {
			return false
		}
	}
	for name := range awaited(orNull(d.Sketch)) {
		address, isID := strings.CutPrefix(name, idOf)
		if s := f.Step(ir.Address(address)); isID && (d.Before == nil || s != nil && s.Makes()) {
			return false
		}
	}
	return d.Unknown || d.Drift
}

func pathKey(path []ir.Value) string { return ir.List(path...).PythonJSON() }

// itemOf returns the key of the innermost item of a list that a path leads into, or "".
func itemOf(path []ir.Value) string {
	for n := len(path) - 1; n > 0; n-- {
		if path[n-1].IsNumber() {
			return pathKey(path[:n])
		}
	}
	return ""
}

// shows reports whether a difference is one that was shown at its path. A mask stands for any secret.
func (f *forecast) shows(shown, d runtime.Difference) bool {
	before := orNull(d.Before)
	return (sameValue(orNull(shown.Before), before) || before.Text() == ir.Mask) && (shown.OldIndex == nil) == (d.OldIndex == nil) && f.showsNew(shown, d, nil)
}

// showsNew reports whether a difference's new value is what a shown one has at a path within it.
func (f *forecast) showsNew(shown, d runtime.Difference, within []ir.Value) bool {
	want, got := orNull(shown.New()), orNull(d.New())
	for _, part := range within {
		switch i := int(part.Int()); {
		case isGap(want) || want.Text() == ir.Mask:
			return true
		case part.IsNumber() && i < len(want.Items()):
			want = want.Items()[i]
		default:
			want = want.Get(part.Text())
		}
	}
	switch {
	case !shown.Unknown:
		// The run may know of more secrets than the preview did, such as one from another stack.
		return !d.Unknown && (sameValue(want, got) || sameValue(f.describer.printable(want), got))
	case shown.Sketch == nil:
		return true
	}
	known := awaited(want)
	for name := range awaited(got) {
		if d.Unknown && !known[name] {
			return false
		}
	}
	return f.fills(want, got)
}

// orNull takes a side that is absent for null, since JSON gives both back alike.
func orNull(side *ir.Value) ir.Value {
	if side == nil {
		return ir.Null()
	}
	return *side
}

// going words a difference, to follow "would".
func going(d runtime.Difference) string {
	after := "a value that is not known yet"
	if d.New() != nil {
		after = d.New().String()
	}
	switch {
	case d.OldIndex != nil:
		return fmt.Sprintf("move from place %d", *d.OldIndex)
	case d.New() == nil && !d.Unknown:
		return fmt.Sprintf("be taken out (%s)", orNull(d.Before))
	case d.Before == nil:
		return "be set to " + after
	}
	return fmt.Sprintf("go from %s to %s", d.Before, after)
}
