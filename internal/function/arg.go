package function

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

const (
	// maxSize bounds a function's arguments and its result, by ir.Value.Size.
	maxSize = 64 << 20
	// maxItems bounds the items, or the pieces of text, that one call makes.
	maxItems = 1_000_000
	// maxScanned bounds the bytes that one call searches for placeholders.
	maxScanned = 1 << 30
)

// An arg is a call's arguments, or a part of them that knows its place.
type arg struct {
	ir.Value
	fn, variant string
	above       []string // the path to it, but for the last step
	step        string
	hasStep     bool
	stage       Stage // before Evaluated it is an outline, in which an unknown stands for a call
}

func (a arg) child(step string, v ir.Value) arg {
	if !a.IsWhollySecret() { // a secret's keys stay out of paths
		a.above, a.step, a.hasStep = a.path(), step, true
	}
	a.Value = v
	return a
}

func (a arg) path() []string {
	if !a.hasStep {
		return nil
	}
	return append(slices.Clip(a.above), a.step)
}

// item returns a list's item, which is null past its end.
func (a arg) item(i int) arg {
	if i >= len(a.Items()) {
		a.Value = ir.Null()
		return a
	}
	return a.child(strconv.Itoa(i), a.Items()[i])
}

// field returns a map's value as Value.Get does.
func (a arg) field(key string) arg { return a.child(key, a.Get(key)) }

func (a arg) has(key string) bool {
	_, ok := a.Lookup(key)
	return ok
}

// key returns one of a's keys as a value, which is secret if a is.
func (a arg) key(key string) ir.Value { return ir.String(key).SecretIf(a.IsWhollySecret()) }

// iterated returns as a list what Python finds when it loops over a: a map's
// keys or a string's characters. Any other value is returned as it is.
func (a arg) iterated() arg {
	var items []ir.Value
	switch a.Kind() {
	case ir.MapKind:
		items = collect.Map(a.Keys(), ir.String)
	case ir.StringKind:
		items = collect.Map(strings.Split(a.Text(), ""), ir.String)
	default:
		return a
	}
	a.Value = ir.List(items...).Like(a.Value)
	return a
}

func fail(fault *Fault) (ir.Value, *Fault) { return ir.Poison(), fault }

func (a arg) faultf(format string, args ...any) *Fault {
	return &Fault{Path: a.path(), Message: fmt.Sprintf(format, args...), Stage: a.stage}
}

func (f *Fault) helpf(format string, args ...any) *Fault {
	if f != nil {
		f.Help = fmt.Sprintf(format, args...)
	}
	return f
}

func (a arg) tooLarge() *Fault {
	fault := a.faultf("this %s is too large: hotc allows %d MiB and %d items in one call", a.fn, maxSize>>20, maxItems)
	fault.Limit = true
	return fault.helpf("look for a value that is multiplied at each step, or split the data")
}

// mismatch says that a, which plays that role, is not what is wanted.
func (a arg) mismatch(role, wanted string) *Fault {
	fault := a.faultf("%s of %s must be %s, not %s", role, a.fn, wanted, describe(a.Value))
	fault.Uncertain = isGuess(a.Value)
	return fault
}

// want refuses a if it cannot have one of the shapes.
func (a arg) want(role string, wanted shapes) *Fault {
	if mayBe(a.Value, wanted) {
		return nil
	}
	return a.mismatch(role, wanted.String())
}

// wantOrEmpty also accepts whatever Python may take for false.
func (a arg) wantOrEmpty(role string, wanted shapes) *Fault {
	if python.Truth(a.Value) != ir.Yes {
		return nil
	}
	return a.want(role, wanted)
}

// wantWritten refuses an outline that is of another shape, or is a call.
func (a arg) wantWritten(role string, wanted shapes) *Fault {
	if a.IsHole() {
		return a.mismatch(role, wanted.String()+" written in place")
	}
	return a.want(role, wanted)
}

// wantCount refuses anything but a list of n arguments.
func (a arg) wantCount(n int) *Fault {
	if a.Kind() != ir.ListKind {
		return a.wantWritten("the arguments", aList)
	}
	if a.Len() != n {
		return a.faultf("%s takes %d arguments, not %d", a.fn, n, a.Len())
	}
	return nil
}

// wantUnpacked is wantCount for where Heat unpacks whatever it is given, so that
// a string of n characters or a map of n keys passes too.
func (a arg) wantUnpacked(n int) *Fault {
	if a.Len() == n || utf8.RuneCountInString(a.Text()) == n {
		return nil
	}
	return a.wantCount(n)
}

// wantFields refuses anything but a map that has the keys. Heat ignores others.
func (a arg) wantFields(keys ...string) *Fault {
	if fault := a.wantWritten("the arguments", aMap); fault != nil {
		return fault
	}
	for _, key := range keys {
		if a.has(key) {
			continue
		}
		fault := a.faultf("%s needs the key %q", a.fn, key)
		if typed, _ := spelling.Nearest(key, a.Keys()); typed != "" {
			fault.Path = a.field(typed).path()
			return fault.helpf("did you mean %q in place of %q?", key, typed)
		}
		return fault
	}
	return nil
}

// wantOnly refuses a map that has any other key.
func (a arg) wantOnly(keys ...string) *Fault {
	for _, e := range a.Entries() {
		if slices.Contains(keys, e.Key) {
			continue
		}
		fault := a.field(e.Key).faultf("%s does not take the key %s", a.fn, a.key(e.Key))
		if meant, _ := spelling.Nearest(e.Key, keys); meant != "" && !a.IsWhollySecret() {
			return fault.helpf("did you mean %q?", meant)
		}
		return fault
	}
	return nil
}

func checkPair(a arg) *Fault { return a.wantCount(2) }
