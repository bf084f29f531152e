package text

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/calls"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/function"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// findUnmatchedInRepeats reports a key of for_each that the template misspells.
// One that is merely unused still sets the number of rounds.
func findUnmatchedInRepeats(pass *rule.Pass) {
	for _, t := range calls.Templates.Of(pass) {
		for _, args := range calls.ArgsOf(t.Module, function.Repeat) {
			loops, template := args.Get("for_each"), args.Get("template")
			if loops == nil || template == nil || loops.IsComputed() {
				continue
			}
			r := replacement{template: ir.String(template.Span.Text()).At(template.Span), at: template.Span, keys: loops.Pairs}
			reportAll(pass, r.misspelt(false))
		}
	}
}

var indexLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)%(index|idx|indx|idnex)%`) })

// findUnmatchedIndexes reports what looks like an index in a member, after the
// group has replaced its own. A nested stack may have a group that replaces it.
func findUnmatchedIndexes(pass *rule.Pass) {
	for group := range pass.Nodes(heat.ResourceGroup) {
		variable := group.Properties.Get("index_var")
		if group.Child == nil || len(group.Child.Nodes) == 0 || variable.IsHole() {
			continue
		}
		member := group.Child.Nodes[0]
		if member.Child != nil || member.Type == "" || member.Given.IsSecret() {
			continue
		}
		guest.Texts(member.Given, func(text string) {
			if !strings.Contains(text, "%") { // spares compiling the pattern
				return
			}
			if left := indexLike().FindString(text); left != "" {
				d := pass.Findingf(group.Place(bind.MemberKey(group.Type), "properties"), "%s is not replaced, since the group's index is %s", left, variable)
				pass.Report(group, d.Helpf("write %s, or set index_var", variable))
			}
		})
	}
}
