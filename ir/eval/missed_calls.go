package eval

import (
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/versions"
	"github.com/hotc-project/hotc/ir"
)

type missedCallKey struct {
	version *versions.Version
	key     string
}

// checkMissedCall finds a map that was meant as a function call. Heat takes a function that is
// misspelt, newer than the template, or beside another key for plain data, without a word.
func (f frame) checkMissedCall(e *ir.Expr) {
	if len(e.Pairs) == 0 || !f.checksUnused() {
		return
	}
	if d, is := f.missedCall(e); is {
		d.Effect = "Heat takes it for plain data"
		f.stack.run.do(&suspected{d, e.Span})
		f.warn(d)
	}
}

func (f frame) missedCall(e *ir.Expr) (ir.Diagnostic, bool) {
	version := f.stack.module.version
	if len(e.Pairs) > 1 {
		for _, pair := range e.Pairs {
			if _, is := version.Functions[pair.Key]; is && isDistinctive(pair.Key) {
				d := ir.Errorf(ruleNotAFunction, pair.KeySpan, "%s is not called, since its map has other keys", pair.Key)
				return d.Helpf("a function is a map with one key: check the brackets and the indentation"), true
			}
		}
		return ir.Diagnostic{}, false
	}
	pair := &e.Pairs[0]
	if since := introduced(pair.Key, version); since != nil && hasShapeOf(pair, since) {
		d := ir.Errorf(ruleNotAFunction, pair.KeySpan, "%s is not a function in template version %s", pair.Key, version.Date)
		d = d.Also(f.stack.module.Document.Get(version.Key).Place(), "the version is set here")
		return d.Helpf("use heat_template_version %s or later", since.Date), true
	}
	meant := collect.Cached(&f.stack.run.meant, missedCallKey{version, pair.Key}, func() string { return misspelt(version, pair.Key) })
	if meant == "" {
		return ir.Diagnostic{}, false
	}
	d := ir.Errorf(ruleNotAFunction, pair.KeySpan, "there is no function %q", pair.Key)
	return d.Suggest(pair.Key, []string{meant}), isDistinctive(meant) || pair.Value.Get("for_each") != nil || pair.Value.Get("expression") != nil
}

// isDistinctive reports whether a function's name is unlikely to be a key of ordinary data.
func isDistinctive(name string) bool {
	return strings.Contains(name, "_") || strings.HasPrefix(name, "Fn::")
}

// introduced returns the first later HOT version that has the function.
func introduced(name string, current *versions.Version) *versions.Version {
	if !function.IsDescribed(name) {
		return nil
	}
	return collect.First(versions.After(current), func(v *versions.Version) bool {
		_, has := v.Functions[name]
		return has && current.IsHOT()
	})
}

// hasShapeOf tells a call of a function with an everyday name from data.
func hasShapeOf(pair *ir.Pair, version *versions.Version) bool {
	switch fn := function.Named(pair.Key); {
	case isDistinctive(pair.Key):
		return true
	case fn.IsPure():
		return pair.Value.Kind != ir.ScalarExpr && fn.Check(&ir.Call{Function: pair.Key, Variant: version.Functions[pair.Key], Args: pair.Value}) == nil
	}
	return len(pair.Value.Items) == 3 || pair.Value.Get("expression") != nil
}

// misspelt returns the function that a key is a misspelling of, or "".
func misspelt(version *versions.Version, key string) string {
	const closeEnough = 2
	near := make([]string, 0, 32)
	for name := range version.Functions {
		if max(len(name)-len(key), len(key)-len(name)) <= closeEnough {
			near = append(near, name)
		}
	}
	meant, certain := spelling.Nearest(key, near)
	if !certain && !strings.HasPrefix(meant, strings.TrimSuffix(key, "s")) && !strings.HasPrefix(key, meant) {
		meant = ""
	}
	return meant
}

// missedCallAt returns the real cause, where a property is refused because of a
// map that was meant as a call.
func (r *run) missedCallAt(fault conform.Fault) (ir.Diagnostic, bool) {
	if fault.Value.Kind() != ir.MapKind || fault.AtKey {
		return ir.Diagnostic{}, false
	}
	suspect := r.suspects.get(fault.Value.Origin())
	if suspect == nil {
		r.learn(cleared{})
		return ir.Diagnostic{}, false
	}
	r.learn(lookedAt{})
	d := suspect.Diagnostic
	d.Severity, d.Effect = fault.Severity, fault.Message
	return d, true
}
