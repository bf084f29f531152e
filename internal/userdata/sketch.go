package userdata

import (
	"strings"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// maxSketch is where a config's text is cut, well beyond the Limit.
const maxSketch = 2 * Limit

// Sketch returns what a server boots from. What is not known is left out, so the real thing is no shorter.
func (a *Assembler) Sketch(server *ir.Node) Input {
	p := server.Properties
	format, data := formatOf(p), p.Get(Property(p))
	if format.IsHole() {
		return Input{Format: Raw}
	}
	var text string
	if format.Text() != CFNTools || data.Kind() != ir.ReferenceKind {
		text = a.sketch(data)
	}
	known := ir.Map(ir.Entry{Key: "user_data_format", Value: format}, ir.Entry{Key: "user_data", Value: ir.String(text)})
	return InputOf(known, shortest(server.Metadata), noConfigs)
}

func noConfigs(string) (ir.Value, bool) { return ir.Null(), false }

// sketch takes a text, or what leads to a config.
func (a *Assembler) sketch(v ir.Value) string {
	n := a.config(v)
	if n == nil {
		return knownText(v)
	}
	text, met := a.sketches[n]
	if met {
		return text
	}
	collect.Put(&a.sketches, n, "") // a cycle is another's to report
	switch n.Type {
	case heat.CloudConfig:
		text = CloudConfig(shortest(n.Properties)).Text()
	case heat.MultipartMime:
		text = a.sketchMultipart(n.Properties.Get("parts"))
	default:
		text = knownText(n.Properties.Get("config"))
	}
	a.sketches[n] = text[:min(len(text), maxSketch)]
	return a.sketches[n]
}

func (a *Assembler) sketchMultipart(list ir.Value) string {
	var items []ir.Value
	size := 0
	for _, item := range list.Items() {
		if !item.Get("type").IsHole() && size <= maxSketch {
			text := a.sketch(item.Get("config"))
			items, size = append(items, item.With("config", ir.String(text))), size+len(text)
		}
	}
	text, _ := Multipart(ir.Map(ir.Entry{Key: "parts", Value: ir.List(items...)}), noConfigs) // with a fault there is no text
	return text.Text()
}

func knownText(v ir.Value) string { return strings.Join(collect.Map(v.Parts(), ir.Value.Text), "") }

// shortest fills each hole so that YAML and JSON write no more than they will for the real value.
func shortest(v ir.Value) ir.Value {
	switch {
	case v.IsKnown():
		return v
	case !v.IsHole():
		return v.MapChildren(shortest)
	case knownText(v) == "":
		return ir.Int(0)
	}
	return ir.String(strings.Repeat("x", len(knownText(v)))) // it needs no quotes and no escapes
}
