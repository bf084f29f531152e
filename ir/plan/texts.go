package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
)

// readers says what the templates of a graph's OS::Heat::Stack resources read from parameter_defaults.
// Such a template need not be among the program's modules, nor be wholly known.
type readers struct {
	hidden  map[string]bool     // for each name that one declares: whether any hides it
	unseen  map[string]*ir.Node // for such a name, a resource that has no stack in the graph to demand a value
	unclear *ir.Node            // one whose template may read any name
}

func readByTexts(graph *ir.Graph) readers {
	r := readers{hidden: map[string]bool{}, unseen: map[string]*ir.Node{}}
	if len(graph.Program.Environment.Defaults) == 0 {
		return r
	}
	documents := map[string]*ir.Expr{}
	for n := range graph.Nodes() {
		key := types.Of(n.Type).Heat.Template
		if key == "" || n.Exists == ir.No || n.Properties.Get(key).IsNull() && !n.Properties.IsHole() {
			continue
		}
		text := sketch(n.Properties.Get(key))
		document := collect.Cached(&documents, text, func() *ir.Expr { return declaring(text) })
		// The graph has the stacks that are nested in this one only if it has this one.
		if document == nil || n.Child == nil && strings.Contains(text, n.Type) {
			r.unclear = n
		}
		for _, p := range bind.Declarations(document) {
			r.hidden[p.Key] = r.hidden[p.Key] || bind.DeclaresHidden(p)
			if n.Child == nil {
				r.unseen[p.Key] = n
			}
		}
	}
	return r
}

// unknownPart stands in a sketch for what is not known yet. YAML takes it for a word.
const unknownPart = "hotc_unknown"

func sketch(text ir.Value) string {
	return strings.Join(collect.Map(text.Parts(), func(part ir.Value) string {
		if part.IsHole() {
			return unknownPart
		}
		return part.Text()
	}), "")
}

// declaring returns the document of a sketch, or nil if that does not tell which parameters the template has.
func declaring(text string) *ir.Expr {
	document, faults := syntax.Parse(ir.NewFile("", text), syntax.Options{Strip: true})
	isOpen := func(p ir.Pair) bool {
		return strings.Contains(p.Key, unknownPart) || strings.EqualFold(p.Key, "parameters") && p.Value.Scalar.Text() != ""
	}
	if ir.HasErrors(faults) || document.Root.Entries() == nil || slices.ContainsFunc(slices.Concat(document.Root.Pairs, bind.Declarations(document.Root)), isOpen) {
		return nil
	}
	return document.Root
}

// Lacking returns an error for each required entry of parameter_defaults that was not given again, if no
// stack of the graph is there to demand it. The graph is that of the plan with its final values.
func (p *Plan) Lacking(graph *ir.Graph) (faults []ir.Diagnostic) {
	read := readByTexts(graph)
	for _, b := range graph.Program.Environment.Defaults {
		n := cmp.Or(read.unseen[b.Name], read.unclear)
		if n != nil && !b.Value.IsKnown() && slices.Contains(p.Required, b.Name) {
			d := ir.Errorf(rulename.MissingParameter, n.Resource.NameSpan, "the plan leaves out the value of %q, which the template of %q may read", b.Name, n.Address)
			faults = append(faults, d.Helpf("give it with -P %s=VALUE, or pass the environment file again", b.Name))
		}
	}
	return faults
}
