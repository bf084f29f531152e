package draw

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/term"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// The colours that both drawings use.
const (
	cycleColour  = "#c62828"
	signalColour = "#1565c0"
)

// WriteDOT writes the picture for Graphviz. A nested stack is a cluster around
// its own node, at which its edges start and end.
func (p *Picture) WriteDOT(out io.Writer) error {
	w := bufio.NewWriter(out)
	_, _ = w.WriteString("digraph stack {\n  rankdir=RL\n" +
		"  node [shape=box, style=rounded, fontname=Helvetica, fontsize=11]\n  edge [fontname=Helvetica, fontsize=9]\n")
	dotNodes(w, p.top, "  ")
	for _, e := range p.Edges {
		_, _ = fmt.Fprintf(w, "  n%d -> n%d [label=%s", e.from.id, e.to.id, dotText(e.label()))
		if len(e.Details) > 0 {
			_, _ = fmt.Fprintf(w, ", tooltip=%s", dotText(e.Details...))
		}
		if e.Possible {
			_, _ = w.WriteString(", style=dashed")
		}
		if e.InCycle {
			_, _ = fmt.Fprintf(w, ", color=%q, fontcolor=%[1]q, penwidth=2", cycleColour)
		} else if e.Reason == ir.Signal {
			_, _ = fmt.Fprintf(w, ", color=%q, fontcolor=%[1]q", signalColour)
		}
		_, _ = w.WriteString("]\n")
	}
	_, _ = w.WriteString("}\n")
	return w.Flush()
}

func dotNodes(w *bufio.Writer, nodes []*Node, indent string) {
	for _, n := range nodes {
		attributes := "label=" + dotText(n.lines()...)
		if n.Possible {
			attributes += `, style="rounded,dashed"`
		}
		if n.InCycle {
			attributes += fmt.Sprintf(", color=%q, penwidth=2", cycleColour)
		}
		if n.nested == nil {
			_, _ = fmt.Fprintf(w, "%sn%d [%s]\n", indent, n.id, attributes)
			continue
		}
		_, _ = fmt.Fprintf(w, "%[1]ssubgraph cluster_%[2]d {\n%[1]s  color=gray60\n%[1]s  n%[2]d [%[3]s, shape=folder]\n", indent, n.id, attributes)
		dotNodes(w, n.nested, indent+"  ")
		_, _ = fmt.Fprintf(w, "%s}\n", indent)
	}
}

// dotText quotes lines. Graphviz reads escapes and HTML's entities in a label, and
// refuses a very long one.
func dotText(lines ...string) string {
	return `"` + strings.Join(collect.Map(collect.Map(lines, shorten), dotEscapes.Replace), `\n`) + `"`
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// shorten returns text as one line of a drawing, with no control character.
func shorten(text string) string {
	const columns = 200
	if text = term.Safe(text); term.Width(text) > columns {
		return term.Head(text, columns) + "…"
	}
	return text
}
