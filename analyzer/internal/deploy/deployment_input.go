package deploy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     rulename.DeploymentInput,
	Summary:  "input values that do not match the inputs of the config",
	Severity: ir.Error,
	Run:      findInputMismatches,
})

// inputs are the two sides that must match.
type inputs struct {
	guest.Deployment
	declared map[string]ir.Value
	values   ir.Value
}

func findInputMismatches(pass *rule.Pass) {
	for _, d := range guest.Deployments.Of(pass) {
		if d.Config == nil || d.IsIdle() {
			continue
		}
		in := inputs{Deployment: d, values: d.Properties.Get("input_values")}
		var known bool
		if in.declared, known = declarations(d.Config, "inputs"); !known || in.values.IsHole() || in.values.IsWhollySecret() {
			continue
		}
		in.checkDeclared(pass)
		if d.Type == heat.StructuredDeployment {
			in.checkUses(pass, d.Config.Properties.Get("config"), d.Properties.Get("input_key").Text())
		}
	}
}

// declarations returns a config's inputs or outputs by name, and whether all the
// names are known.
func declarations(config *ir.Node, property string) (map[string]ir.Value, bool) {
	list := config.Properties.Get(property)
	byName := make(map[string]ir.Value, list.Len())
	for _, item := range list.Items() {
		name := item.Get("name")
		if name.Kind() != ir.StringKind || name.IsSecret() {
			return nil, false
		}
		byName[name.Text()] = item
	}
	return byName, !list.IsHole()
}

// isAddedByHeat reports whether a name is one of those that every deployment gets.
func isAddedByHeat(name string) bool {
	rest, prefixed := strings.CutPrefix(name, "deploy_")
	return prefixed && slices.Contains([]string{
		"server_id", "action", "stack_id", "resource_name", "signal_transport", "signal_id", "signal_verb",
		"auth_url", "username", "user_id", "password", "project_id", "region_name", "queue_id",
	}, rest)
}

// undeclared returns the names that are given but not declared. Heat passes them
// on, so by themselves they are no mistake.
func (in inputs) undeclared() []string {
	return slices.DeleteFunc(in.values.Keys(), func(name string) bool {
		_, declared := in.declared[name]
		return declared
	})
}

func (in inputs) isGiven(name string) bool {
	_, given := in.values.Lookup(name)
	return given || isAddedByHeat(name)
}

// checkDeclared finds the declared inputs that get no value.
func (in inputs) checkDeclared(pass *rule.Pass) {
	spare := spelling.NewIndex(in.undeclared())
	for i, input := range in.Config.Properties.Get("inputs").Items() {
		name := input.Get("name").Text()
		if in.isGiven(name) {
			continue
		}
		declaredAt := in.Config.Place("inputs", strconv.Itoa(i), "name")
		near, certain := spelling.Nearest(name, spare.Candidates(name))
		switch {
		case near != "" && !mentionsWord(in.Config, near):
			pass.Report(in.Node, in.misspelt(near, name, certain).Also(declaredAt, "the config declares %q", name))
		case input.Get("default").IsNull() && mentionsWord(in.Config, name):
			f := ir.Warningf("", in.Place("input_values"), "deployment %q gives no value for input %q", guest.Name(in.Node), name)
			f.Effect = "the input is null, which a script sees as the text None"
			f = guest.Mappings(f.Also(declaredAt, "it is declared here, with no default"), in.Config)
			pass.Report(in.Node, f.Helpf("add it to input_values, or give it a default"))
		}
	}
}

func (in inputs) misspelt(given, wanted string, certain bool) ir.Diagnostic {
	at := in.Place("input_values")
	if pair := in.Resource.Properties.Get("input_values").Pair(given); pair != nil {
		at = pair.KeySpan
	}
	f := ir.Warningf("", at, "config %q has no input %q", guest.Name(in.Config), given)
	f.Effect = "the config runs without the value"
	if certain && at.Text() == given {
		f.Edits = []ir.Edit{{Span: at, Text: wanted}}
	}
	if in.values.Trail() != nil && !in.values.Origin().Contains(at) {
		f = guest.Trail(f, in.values, "the map")
	}
	return guest.Mappings(f, in.Config).Helpf("did you mean %q?", wanted)
}

// checkUses finds each get_input in a structured config that names no input.
func (in inputs) checkUses(pass *rule.Pass, v ir.Value, key string) {
	for _, item := range v.Items() {
		in.checkUses(pass, item, key)
	}
	for _, e := range v.Entries() {
		if v.Len() > 1 || e.Key != key || e.Value.Kind() != ir.StringKind {
			in.checkUses(pass, e.Value, key)
		} else if _, declared := in.declared[e.Value.Text()]; !declared && !in.isGiven(e.Value.Text()) {
			in.reportUse(pass, e.Value, key)
		}
	}
}

func (in inputs) reportUse(pass *rule.Pass, name ir.Value, key string) {
	f := pass.Findingf(name.Origin().Or(in.Config.Place("config")), "%s %s names no input of deployment %q", key, name, guest.Name(in.Node))
	f = guest.Also(f, in.Place("input_values"), "the deployment does not give it, and the config does not declare it")
	f.Effect = "with input_values_validate: STRICT, the deployment fails"
	if in.Properties.Get("input_values_validate").Text() != "STRICT" || !in.RunsOnCreate() {
		f.Severity, f.Effect = ir.Warning, "the server gets null in its place"
	}
	f = guest.Mappings(f, in.Config).Helpf("add it to input_values, or declare it with a default")
	if near, _ := spelling.Nearest(name.Text(), spelling.Among(in.values.Entries(), name.Text(), func(e ir.Entry) string { return e.Key })); near != "" && !name.IsSecret() {
		f = f.Helpf("did you mean %q?", near)
	}
	pass.Report(in.Node, f)
}

// mentionsWord reports whether the known text of a config has the name in it,
// other than as a piece of a longer one.
func mentionsWord(config *ir.Node, name string) (found bool) {
	for _, property := range []string{"config", "configs"} {
		guest.Texts(config.Properties.Get(property), func(text string) { found = found || hasWord(text, name) })
	}
	return found
}

func hasWord(text, word string) bool {
	inWord := func(i int) bool {
		return 0 <= i && i < len(text) &&
			(text[i] == '_' || '0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
	}
	for from := 0; word != ""; from++ {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		if from += i; !inWord(from-1) && !inWord(from+len(word)) {
			return true
		}
	}
	return false
}
