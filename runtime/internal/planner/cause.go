package planner

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

// longestChain is the most resources that a cause is traced through.
const longestChain = 3

// trace follows each cause of a step back to where it starts.
func (t *describer) trace(s *Step, found []delta) (causes []runtime.Cause) {
	for _, because := range s.Because {
		cause := runtime.Cause{Because: because}
		for _, d := range found {
			if len(d.path) == 0 || d.path[0].Text() != because {
				continue
			}
			// An edit here is a cause by itself, whatever else follows from elsewhere.
			if cause = t.causeOf(s.Node, d); len(cause.Through) == 0 {
				break
			}
		}
		if !slices.ContainsFunc(causes, func(other runtime.Cause) bool {
			return len(cause.Through) > 0 && slices.Equal(other.Through, cause.Through)
		}) {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (t *describer) causeOf(n *ir.Node, d delta) runtime.Cause {
	cause := runtime.Cause{Because: d.path[0].Text()}
	if cause.Span = n.Place(cause.Because); cause.Because == becauseType {
		cause.Span = n.Resource.TypeSpan
		if len(n.Mappings) > 0 {
			cause.Span = n.Mappings[len(n.Mappings)-1].TargetSpan.Or(cause.Span)
		}
	}
	if d.after == nil {
		return cause
	}
	for _, source := range d.after.Sources() {
		if earlier := t.causes[source.Node]; len(earlier) > 0 {
			cause = earlier[0]
			cause.Through = append([]ir.Address{source.Node}, cause.Through[max(0, len(cause.Through)-longestChain+1):]...)
			return cause
		}
	}
	v := *d.after
	if d.before != nil && v.Text() != "" {
		at, old := 0, d.before.Text()
		for at < min(len(old), len(v.Text())) && old[at] == v.Text()[at] {
			at++
		}
		v = t.inputAt(n.Stack, v, at)
	}
	cause.Span = n.UsersPlace(v.Origin().Or(cause.Span))
	// A flag's value has no place of its own, so its trail starts where it is read.
	for step := v.Trail(); step != nil; step = step.Previous {
		if step.Span == cause.Span && step.Parameter != nil {
			cause.Span, cause.Parameter = ir.Span{}, step.Parameter.Name
		}
	}
	return cause
}

// inputAt returns the parameter or the file that gives a computed text its byte at an offset, or else the text.
func (t *describer) inputAt(stack *ir.Stack, v ir.Value, at int) ir.Value {
	for stack.Module == nil || t.callsOf(stack.Module)[v.Origin()] == nil {
		if stack.Parent == nil {
			return v
		}
		stack = stack.Parent.Stack
	}
	text, found, inParameter := v.Text(), v, false
	t.callsOf(stack.Module)[v.Origin()].Walk(func(e *ir.Expr) bool {
		switch term := e.Term.(type) {
		case *ir.ParameterRef:
			if inParameter || term.Parameter == nil || e.Span == v.Origin() {
				break
			}
			input := stack.Parameters.Get(term.Parameter.Name).Via(e.Span, term.Parameter)
			part := input.PythonText()
			from := max(0, at-len(part)+1)
			if i := strings.Index(text[min(from, len(text)):min(len(text), at+len(part))], part); i >= 0 && part != "" && input.Origin() != v.Origin() {
				found, inParameter = t.inputAt(stack, input, at-from-i), true
			}
		case *ir.FileRef:
			written, _ := term.Args.Text()
			name := stack.Module.Links[written]
			if i := offsetIn(t.Program.Data[name], text, at); i >= 0 && !inParameter {
				found = v.At(ir.Span{File: ir.NewFile(name, t.Program.Data[name]), Start: i, End: i})
			}
		}
		return true
	})
	return found
}

// offsetIn returns where a file has the line that a text has at an offset, or -1.
func offsetIn(file, text string, at int) int {
	if file == text {
		return at
	}
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:min(at, len(text))], '\n')+1:], "\n")
	if strings.Count(file, line) != 1 || line == "" {
		return -1
	}
	return strings.Index(file, line)
}

// callsOf returns a module's calls by their places.
func (t *describer) callsOf(m *ir.Module) map[ir.Span]*ir.Expr {
	if t.calls[m] == nil {
		t.calls[m] = make(map[ir.Span]*ir.Expr, len(m.Calls))
		for _, e := range m.Calls {
			t.calls[m][e.Span] = e
		}
	}
	return t.calls[m]
}
