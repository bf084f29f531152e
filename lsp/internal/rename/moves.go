package rename

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/internal/bind/xref"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// Moves returns the edits to hotc.yaml with which the stacks that have a renamed resource keep its object and its
// settings. Heat cannot move a resource, so there the entry has the next apply refused, if the resource exists.
func (r *Renaming) Moves(ctx context.Context, stacks iter.Seq[*check.Unit], name string) (edits []ir.Edit, _ error) {
	i := slices.IndexFunc(r.index.Files, func(f *xref.File) bool { return f.Role == input.Settings && f.Root.Get("stacks") != nil })
	if r.kind != xref.Resource || name == r.name || i < 0 {
		return nil, nil
	}
	for u := range stacks {
		stack := r.index.Files[i].Root.Get("stacks").Pair(u.Name)
		if stack == nil {
			continue
		}
		graph, _ := eval.Instantiate(u.Program, eval.Options{Target: u.Target, Stop: ctx.Done()})
		addresses := r.addressesIn(graph)
		if len(addresses) == 0 {
			continue
		}
		keys := keysFor(stack, addresses, name)
		if !isPlain(stack, keys) {
			return nil, r.incomplete(stack.KeySpan, "has this stack's settings by an alias, so they cannot be given the move")
		}
		edits = slices.Concat(edits, keys, addMoves(stack, addresses, name))
	}
	return edits, nil
}

// keysFor returns the edits to a stack's keys that are the address of the resource, or of something in it.
func keysFor(stack *ir.Pair, addresses []ir.Address, name string) (edits []ir.Edit) {
	for _, pair := range slices.Concat(stack.Value.Get("imports").Entries(), stack.Value.Get("ignore_drift").Entries()) {
		steps := strings.Split(pair.Key, "/")
		for _, address := range addresses {
			last := strings.Count(string(address), "/")
			if last >= len(steps) || steps[last] != address.Name() {
				continue
			}
			if head := ir.Address(strings.Join(steps[:last+1], "/")); head.Covers(address) || address.Covers(head) {
				steps[last] = name
			}
		}
		if key := strings.Join(steps, "/"); key != pair.Key {
			edits = append(edits, ir.Edit{Span: pair.KeySpan, Text: word(ir.Address(key))})
		}
	}
	return edits
}

// isPlain reports whether a stack, its moves and some of its keys are written out in its own place.
func isPlain(stack *ir.Pair, keys []ir.Edit) bool {
	moved := stack.Value.Pair("moved")
	return isOwn(stack) && (moved == nil || isOwn(moved) && stack.Value.Span.Contains(moved.KeySpan)) &&
		!slices.ContainsFunc(keys, func(e ir.Edit) bool { return !stack.Value.Span.Contains(e.Span) })
}

// addressesIn returns where a stack has the resource, with * for a group's members.
func (r *Renaming) addressesIn(graph *ir.Graph) (all []ir.Address) {
	declaring := map[string]bool{}
	for f := range r.owners {
		declaring[f.Name] = true
	}
	for n := range graph.Nodes() {
		if m := n.Stack.Module; m != nil && n.Address.Name() == r.name && declaring[m.File.Name()] {
			all = append(all, patternOf(n))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func patternOf(n *ir.Node) ir.Address {
	switch outer := n.Stack.Parent; {
	case outer == nil:
		return n.Address
	case n.Stack.Symbolic || types.Of(outer.Type).Scales:
		return patternOf(outer).Child("*")
	default:
		return patternOf(outer).Child(n.Address.Name())
	}
}

// addMoves returns the edits that give a stack the entries.
func addMoves(stack *ir.Pair, addresses []ir.Address, name string) (edits []ir.Edit) {
	moved := stack.Value.Pair("moved")
	var entries []string
	for _, from := range addresses {
		to := word(from.Parent().Child(name))
		if earlier := stack.Value.Get("moved", string(from)); earlier != nil { // of a resource that had this name before
			edits = append(edits, ir.Edit{Span: earlier.Span, Text: to})
		} else {
			entries = append(entries, word(from)+": "+to)
		}
	}
	switch flow := "{" + strings.Join(entries, ", ") + "}"; {
	case len(entries) == 0:
		return edits
	case moved == nil && isFlow(stack.Value):
		return append(edits, extend(stack.Value, "moved: "+flow))
	case moved == nil:
		return append(edits, extend(stack.Value, append([]string{"moved:"}, indented("  ", entries)...)...))
	case len(moved.Value.Pairs) > 0:
		return append(edits, extend(moved.Value, entries...))
	case isFlow(moved.Value):
		return append(edits, ir.Edit{Span: moved.Value.Span, Text: flow})
	default: // it is null
		colon := moved.KeySpan
		colon.Start, colon.End = colon.End, max(moved.Value.Span.End, colon.End+strings.IndexByte(colon.File.Text()[colon.End:], ':')+1)
		return append(edits, ir.Edit{Span: colon, Text: ": " + flow})
	}
}

// isOwn reports whether a pair's value is written after its key, and so is no alias.
func isOwn(p *ir.Pair) bool { return p.Value != nil && p.Value.Span.Start >= p.KeySpan.Start }

func isFlow(e *ir.Expr) bool { return strings.HasPrefix(e.Span.Text(), "{") }

func word(address ir.Address) string {
	if text := string(address); syntax.IsPlain(text) && !strings.ContainsAny(text, ",[]{}") {
		return text
	}
	return strconv.Quote(string(address))
}

func indented(by string, lines []string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = by + line
	}
	return all
}

// extend adds pairs to a map that has some, in the map's own style.
func extend(m *ir.Expr, pairs ...string) ir.Edit {
	at, text := m.Span, m.Span.File.Text()
	if isFlow(m) {
		at.Start++
		at.End = at.Start
		return ir.Edit{Span: at, Text: strings.Join(pairs, ", ") + ", "}
	}
	end := len(strings.TrimRight(text[:at.End], " \t\r\n"))
	line, _, _ := strings.Cut(text[end:], "\n")
	at.Start = end + len(strings.TrimSuffix(line, "\r"))
	at.End = at.Start
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	own := slices.IndexFunc(m.Pairs, func(p ir.Pair) bool { return m.Span.Contains(p.KeySpan) }) // the others are merged in
	first := m.Span.Start
	if own >= 0 {
		first = m.Pairs[own].KeySpan.Start
	}
	margin := strings.Repeat(" ", first-strings.LastIndexByte(text[:first], '\n')-1)
	return ir.Edit{Span: at, Text: strings.Join(indented(newline+margin, pairs), "")}
}
