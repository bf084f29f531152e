package constraint

import (
	"strings"

	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/ir"
)

// measured is the offer of an unknown text whose parts give it a least length, as joined ids do.
type measured struct {
	length int
	at     ir.Span
}

// measure returns a length of 0 for a value that is not such a text.
func measure(v ir.Value) measured {
	if !v.IsHole() || v.IsSecret() {
		return measured{}
	}
	return measured{min(inspect.Shortest(v), maxWitnessLength), v.Origin()}
}

func (m measured) witnesses(d demand) []ir.Value {
	if most, limited := bound(d.Max); d.Kind != ir.Length || d.of.Kind != ir.StringType || d.ofItem || !limited || float64(m.length) <= most {
		return nil
	}
	return []ir.Value{ir.String(strings.Repeat("a", m.length))}
}

func (measured) excludes(demand) bool { return true }

func (m measured) describe(ir.Value, bool) (string, ir.Related) {
	return "the text has at least " + phrase.Count(m.length, "character"), ir.Related{Span: m.at, Message: "it is made here"}
}
