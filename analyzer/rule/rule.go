// Package rule is what the author of a check needs, in the manner of
// golang.org/x/tools/go/analysis. A [Rule] is a value with a name, a page and a
// function. The function reads the graph from its [Pass] and reports to it.
//
// Package analyzer runs the built-in rules, and any others that it is given in
// its Options.Extra.
package rule

import (
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
)

// A Rule is one kind of finding.
type Rule struct {
	// Name is kebab-case and permanent: settings and comments refer to it.
	Name string
	// Summary is one line in lower case that says what the rule finds.
	Summary string
	// Severity is the worst that it reports. A single finding may be milder. The
	// zero value is [ir.Error], which is for what is certain to fail.
	Severity ir.Severity
	// Page is the rule's manual in Markdown, with a bad and a good example.
	Page string
	// Run looks at one graph, and may be called for several at once. It is nil
	// for a rule that the compiler or the evaluator raises.
	Run func(*Pass)
}

// A Subject is what rules look at. They must not change it.
type Subject struct {
	Graph   *ir.Graph
	Target  *catalog.Target  // nil when no cloud is described
	Backend *catalog.Backend // nil when none is chosen
	// Region is where the stack runs, or "" if hotc.yaml does not say.
	Region string
	// BeforeRun is set for the check that a preview or an apply starts with.
	BeforeRun bool
	// Stop is closed once the findings are no longer wanted. No rule starts after that.
	Stop <-chan struct{}
}

// Apply runs rules on a subject, and returns their findings as they were reported.
func Apply(subject Subject, rules ...*Rule) []ir.Diagnostic {
	room := spareRoom.Get().(*[]ir.Diagnostic)
	shared := &session{facts: map[any]any{}, findings: *room}
	shared.run(subject, rules)
	found := append([]ir.Diagnostic(nil), shared.findings...)
	clear(shared.findings)
	*room, shared.findings = shared.findings[:0], nil
	spareRoom.Put(room)
	return found
}

// spareRoom has empty lists to gather findings in. Growing a new one leaves twice its size in garbage.
var spareRoom = sync.Pool{New: func() any { return new([]ir.Diagnostic) }}

func (s *session) run(subject Subject, rules []*Rule) {
	for _, r := range rules {
		select {
		case <-subject.Stop:
			return
		default:
		}
		if r.Run != nil {
			r.Run(&Pass{Subject: subject, rule: r, session: s})
		}
	}
}

// A session is what the passes over one subject have in common.
type session struct {
	facts    map[any]any // from each *Fact[T] to its T
	findings []ir.Diagnostic
}
