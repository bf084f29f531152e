package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/cmd/cli/internal/doc"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/cmd/cli/internal/revision"
	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/cmd/cli/internal/trial"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/runtime/openstack"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [RULE|TYPE|FUNCTION]",
		Short: "Explain a rule, a resource type or a function",
		Long: "Show what a rule finds and why, with a bad and a good example. The rule's name\n" +
			"is in the brackets of a finding. For a resource type, show its properties and\n" +
			"attributes, and for a function its arguments. With no name, list the rules.",
		Example: examples("hotc explain", "hotc explain cycle", "hotc explain OS::Nova::Server", "hotc explain str_replace"),
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				e := newExplainer()
				for _, t := range e.topics() {
					names = append(names, cobra.CompletionWithDesc(t.name, t.summary))
				}
				names = append(names, e.reference().Names()...)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return show(os.Stdout, listRules)
			}
			return newExplainer().explain(args[0])
		},
	}
}

func rules() []*rule.Rule { return append(analyzer.Rules(), extensions.Rules...) }

func listRules(p *report.Printer) {
	width := 0
	for _, r := range rules() {
		width = max(width, len(r.Name))
	}
	for _, r := range rules() {
		p.Linef("%-*s  %-7s  %s", width, r.Name, r.Severity, r.Summary)
	}
}

// A topic is a name that may stand in the brackets of a finding.
type topic struct{ name, summary, page string }

// ruleLogin is the one finding that the command itself raises.
const ruleLogin = "login"

// runFindings are raised by a run, not by a check, so no setting or comment applies to them.
var runFindings = [][2]string{
	{"data-loss", "a change that would lose the data of a store, until --allow-data-loss names it"},
	{"forbidden-change", "a change of a kind that --forbid names"},
	{"from-heat", "a stack that cannot be taken over from Heat, or not with this template, or that Heat has not let go of"},
	{"hook", "a hook that stops the run until --clear-hook names it"},
	{"immutable", "a change to a parameter, a property or an external_id that cannot change"},
	{"import", "an import that names nothing, another type or another stack's object, or that would replace its object"},
	{"impossible-update", "an update that the cloud cannot make, such as a volume that shrinks"},
	{"interrupted", "a run that was stopped by Ctrl-C or a signal"},
	{ruleLogin, "a cloud that hotc cannot log in to, or that has several regions while none is set"},
	{"lost-signals", "a wait condition whose signals would overwrite each other in the object store"},
	{"move", "a move that names nothing, another type or an address that is taken"},
	{"name-in-use", "a name that another backend's stack has, or an object that is not this stack's"},
	{"not-reviewed", "a change that the preview of --reviewed does not show"},
	{"not-visible", "a resource that this user cannot see, and that may well exist"},
	{"omitted-parameter", "a parameter that would fall back to its default, until it is given or --existing keeps it"},
	{"plain-state", "secrets that would be kept in the cloud with neither " + driver.StateKeyVariable + " nor --plain-state"},
	{"replace", "a --replace that can replace nothing, or that the last apply has done"},
	{"resource-failed", "work on a resource that failed"},
	{"resource-warning", "something that a backend has to say about a resource"},
	{"restricted-action", "a change that restricted_actions in the registry does not allow"},
	{"sim-answers", "a mistake in the file of --sim-answers"},
	{revision.Rule, "a stack that `hotc diff` cannot compare with the revision as it is"},
	{"state-key", "a " + driver.StateKeyVariable + " that is too short to encrypt a state with, or that is about to encrypt a plain one"},
	{trial.Rule, "a step that does not go as its test says"},
	{"timeout", "a run that reached its --timeout"},
	{"unforeseen-change", "a change that the run's own preview did not show, and that it therefore does not make"},
	{rulename.WrongStack, "a plan that was built with --stack for another stack"},
}

// An explainer knows the project, whose policies and types have pages too.
type explainer struct {
	workspace workspace
	setup     check.Setup
}

// newExplainer goes without the settings if hotc.yaml cannot be read, which build reports.
func newExplainer() explainer {
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return explainer{}
	}
	setup, _ := w.Project("").Setup()
	return explainer{w, setup}
}

func (e explainer) topics() (all []topic) {
	for _, r := range rules() {
		all = append(all, topic{r.Name, r.Summary, cmp.Or(r.Page, "# "+r.Name+"\n\nFinds "+r.Summary+".\n")})
	}
	for _, f := range runFindings {
		all = append(all, topic{f[0], f[1], fmt.Sprintf("# %s\n\nA finding of a run, which cannot be silenced: %s.\n", f[0], f[1])})
	}
	return append(all, e.policyTopics()...)
}

func (e explainer) reference() doc.Reference {
	return doc.Reference{Catalog: schemas.For(e.setup.Target), Direct: openstack.Support(extensions.Types...)}
}

func (e explainer) policyTopics() (all []topic) {
	for _, policy := range e.setup.Policies {
		name := term.Safe(policy.Name.Value)
		page := fmt.Sprintf("# %s\n\nA policy of this project, in %s.\n\n", name, term.Safe(e.workspace.shown(policy.Name.Span.String())))
		for _, row := range [][2]string{
			{"match", policy.Match.Value}, {"require", policy.Require.Value},
			{"message", policy.Message.Value}, {"severity", policy.Severity.String()},
		} {
			if row[1] != "" {
				page += row[0] + ": " + term.SafeLines(strings.TrimSpace(row[1]), "  ") + "\n"
			}
		}
		all = append(all, topic{name, "a policy of this project", page})
	}
	return all
}

func (e explainer) explain(name string) error {
	var names []string
	for _, t := range e.topics() {
		if t.name == name {
			_, err := fmt.Print(t.page)
			return err
		}
		names = append(names, t.name)
	}
	reference := e.reference()
	if page := reference.Page(name); page != "" {
		_, err := fmt.Print(page)
		return err
	}
	names = append(names, reference.Names()...)
	near := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		return len(name) <= 2 || !strings.Contains(strings.ToLower(other), strings.ToLower(name))
	})
	if best, certain := spelling.Nearest(name, names); best != "" && (certain || len(near) == 0) {
		near = []string{best}
	}
	if len(near) == 0 {
		return usage.Errorf("there is no rule, type or function %q; `hotc explain` lists the rules, and `hotc doc` describes a template", name)
	}
	return usage.Errorf("there is no rule, type or function %q; did you mean %s?", name, phrase.Join(near, "or"))
}
