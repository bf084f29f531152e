package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/conform"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A form is a way in which a string is written. See [trait.AddressForm].
type form struct {
	noun string
	// samples stand for all such strings: a check that refuses each of them refuses any.
	samples []string
}

var forms = map[string]form{
	trait.AddressForm:        {"an IP address", []string{"192.0.2.1", "2001:db8::1"}},
	trait.RangeForm:          {"a network with its prefix length", []string{"192.0.2.0/24", "2001:db8::/64"}},
	trait.AddressOrRangeForm: {"an IP address or a network", []string{"192.0.2.1", "2001:db8::1", "192.0.2.0/24", "2001:db8::/64"}},
	trait.MACForm:            {"a MAC address", []string{"fa:16:3e:00:00:01"}},
	trait.URLForm:            {"a URL", []string{sampleURL}},
	trait.NameForm:           {"a name", []string{"name"}},
	trait.FactForm:           {"a word or a number", []string{"1", "ACTIVE"}},
	trait.IDForm:             {"an id", []string{trait.SampleID}},
}

const sampleURL = "https://example.org/path"

// A meaning is what is known of a string that the cloud has yet to give.
type meaning struct {
	form
	formName string   // "" for a text that is put together, or that may be an id or a name
	kind     string   // of the object that it names, if any
	node     *ir.Node // whose reference or attribute it is, or nil
	// sure is Maybe if it may be a name, which can look like anything. For a reference, sureOfKind
	// says the same of being taken for another kind of object.
	sure, sureOfKind ir.Truth
	isReference      bool
}

// meaningOf understands a value only if it understands all of its unknown parts.
func meaningOf(pass *rule.Pass, v ir.Value) (whole meaning, understood bool) {
	parts := v.Parts()
	if len(parts) == 1 {
		return meaningOfPart(pass, parts[0])
	}
	whole = meaning{form: form{samples: make([]string, 4)}, sure: ir.Yes}
	for _, part := range parts {
		is := meaning{form: form{samples: []string{part.Text()}}, sure: ir.Yes}
		if part.IsHole() {
			if is, understood = meaningOfPart(pass, part); !understood {
				return whole, false
			}
			whole.noun = cmp.Or(whole.noun, "a text that holds "+is.noun)
		}
		whole.sure = min(whole.sure, is.sure)
		for i := range whole.samples {
			if whole.samples[i] += is.samples[i%len(is.samples)]; len(whole.samples[i]) > longestSample {
				return whole, false
			}
		}
	}
	return whole, understood
}

// longestSample spares scripts and the like, which no form is meant for.
const longestSample = 512

func meaningOfPart(pass *rule.Pass, v ir.Value) (meaning, bool) {
	if v.Referent() != "" {
		return meaningOfReference(pass, pass.Graph.Node(v.Referent()))
	}
	t := v.Type()
	is := meaning{kind: t.Identifies, sure: ir.Yes, sureOfKind: ir.Yes}
	if sources := v.Sources(); len(sources) == 1 && sources[0].Node != "" {
		is.node = pass.Graph.Node(sources[0].Node)
	}
	switch custom := conform.First(t, ir.Custom); {
	case (t.Kind == ir.IntegerType || t.Kind == ir.BooleanType) && is.node != nil: // an object may have a number for its name
		is.form, is.sureOfKind = form{phrase.A(t.Kind.String()), []string{"1"}}, ir.Maybe
	case t.Kind != ir.StringType:
		return is, false
	case kinds()[custom.Text].noun != "": // of a parameter
		is.kind, is.form, is.sure, is.sureOfKind = custom.Text, forms[trait.IDForm], ir.Maybe, ir.Maybe
		is.noun = "a parameter for " + phrase.A(kinds()[is.kind].noun)
	case forms[custom.Text].noun == "":
		return is, false
	default:
		is.formName, is.form = custom.Text, forms[custom.Text]
		if custom.Span.IsValid() { // a parameter's promise, which also holds for what is computed from an attribute
			is.node, is.sureOfKind = nil, ir.Maybe
		}
	}
	if noun := kinds()[t.Identifies].noun; noun != "" {
		is.noun = "the id of " + phrase.A(noun)
	}
	if is.formName == trait.FactForm && is.node != nil {
		is.noun = "the " + v.Sources()[0].Name + " of " + property.Name(is.node)
	}
	if is.formName == trait.NameForm && is.node != nil {
		if name := is.node.Properties.Get("name"); name.IsHole() || is.node.Resource.ExternalID != nil {
			is.sure = ir.Maybe
		} else if name.Truthy() {
			is.samples = []string{name.Text()}
		}
	}
	return is, true
}

func meaningOfReference(pass *rule.Pass, n *ir.Node) (meaning, bool) {
	is := meaning{form: forms[trait.IDForm], formName: trait.IDForm, node: n, sure: ir.Yes, sureOfKind: ir.Yes, isReference: true}
	if n == nil || n.Provider != nil {
		return is, n != nil && n.Schema != nil
	}
	schema, traits := schemas.For(pass.Target).Type(n.Type), types.Of(n.Type)
	if is.sureOfKind = types.HasOwnID(n.Type); schema == nil || schema.Placeholder || is.sureOfKind == ir.No {
		return is, false
	}
	if is.sureOfKind == ir.Maybe { // some types give a URL, and some a name
		is.formName, is.samples = "", []string{trait.SampleID, sampleURL}
		if traits.Identity != nil && traits.Identity.Named || traits.Sim.ID != "" || schemas.For(nil).Type(n.Type) == nil {
			is.sure = ir.Maybe
		}
	}
	return is, true
}

// A wish is what a property wants its string to mean. The zero wish takes anything.
type wish struct {
	kind   string // of the object that it names
	form   string // any custom constraint that needs no cloud
	number bool
}

func wishOf(t, meant *ir.Type) (w wish) {
	w.number = t.Kind == ir.NumberType || t.Kind == ir.IntegerType
	for _, t := range []*ir.Type{t, cmp.Or(meant, t)} {
		w.kind = cmp.Or(t.Identifies, w.kind)
		if custom := conform.First(t, ir.Custom).Text; strings.Contains(custom, ".") {
			w.kind = cmp.Or(w.kind, custom)
		} else {
			w.form = cmp.Or(w.form, custom)
		}
	}
	return w
}

// refuses says whether a value with that meaning fails, and words what is wanted in its place.
func (w wish) refuses(is meaning) (wanted string, wrong ir.Truth) {
	want, looksUp := kinds()[w.kind]
	unfit := !slices.ContainsFunc(is.samples, w.accepts)
	switch hasForm := w.form != "" && w.form != trait.IDForm; {
	case looksUp && (!hasForm || unfit):
		return "the id of " + phrase.A(want.noun), w.refusesAs(want, is)
	case !unfit:
	case w.number:
		return "a number", is.sure
	case hasForm:
		return cmp.Or(forms[w.form].noun, "a value that passes "+w.form), is.sure
	}
	return "", ir.No
}

func (w wish) accepts(sample string) bool {
	switch {
	case w.number:
		_, isNumber := python.Number(ir.String(sample))
		return isNumber
	case w.form == trait.URLForm:
		return strings.Contains(sample, "://")
	case w.form == trait.NameForm:
		return sample != trait.SampleID
	}
	return conform.Satisfies(ir.Constraint{Kind: ir.Custom, Text: w.form}, trait.Text, ir.String(sample)) != ir.No
}

// refusesAs says whether a look-up for an object of one kind fails.
func (w wish) refusesAs(want kind, is meaning) ir.Truth {
	switch {
	case is.isReference && slices.Contains(want.makers, schemas.Base(is.node.Type)):
		return ir.No
	case !is.isReference && is.kind != "" && kinds()[is.kind].noun == want.noun:
		return ir.No
	case is.formName == trait.NameForm:
		return min(ir.TruthOf(w.form == trait.IDForm), is.sure)
	}
	return is.sureOfKind
}

// pathIn returns the shortest path in a node's attributes to what is wished for, or nil.
// Of equals it takes the last, which is a floating IP's own address and a port's fixed one.
func (w wish) pathIn(n *ir.Node) (best []string) {
	shape, schema := types.Of(n.Type).Shape, schemas.For(nil).Type(n.Type)
	if w.form == trait.AddressOrRangeForm {
		if best = (wish{form: trait.RangeForm}).pathIn(n); len(best) == 1 {
			return best
		}
		w.form = trait.AddressForm
	}
	if shape == nil || schema == nil {
		return nil
	}
	best = nil
	var visit func(t *ir.Type, path ...string)
	visit = func(t *ir.Type, path ...string) {
		switch path = slices.Clip(path); {
		case t == nil:
		case t.Kind == ir.ListType:
			visit(t.Elem, append(path, "0")...)
		case t.Kind == ir.MapType:
			visit(t.Elem, append(path, "NETWORK")...)
			for _, field := range t.Fields {
				visit(field.Type, append(path, field.Name)...)
			}
		case best != nil && len(path) > len(best):
		case w.kind != "" && t.Identifies == w.kind, w.kind == "" && w.form != "" && conform.First(t, ir.Custom).Text == w.form:
			best = path
		}
	}
	for _, attribute := range schema.Attributes.Fields {
		if !isDeprecated(attribute.Support) {
			visit(shape(attribute.Name, n.Properties), attribute.Name)
		}
	}
	return best
}
