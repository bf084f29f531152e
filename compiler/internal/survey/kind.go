package survey

import (
	"path"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/inspect"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

// IsJinjaName reports whether a file's name marks it as Jinja.
func IsJinjaName(name string) bool {
	parts := strings.Split(path.Base(name), ".")[1:]
	return slices.ContainsFunc(parts, func(part string) bool { return part == "j2" || part == "jinja" || part == "jinja2" })
}

// IsCandidate reports whether a file's name leaves it open that it is for Heat.
// Manuals and scripts quote templates, so content alone would mislead.
func IsCandidate(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json", ".template", ".hot", ".heat", ".env":
		return true
	}
	return IsJinjaName(name)
}

// kindOf tells a file by its top-level keys, which broken YAML still has.
func kindOf(c *compiler.Compiler, file *ir.File) input.Role {
	if IsJinjaName(file.Name()) {
		return input.Jinja
	}
	keys := syntax.TopLevelKeys(file)
	kind := kindByKeys(keys)
	if kind == input.Other && isVersionless(c, file, keys) {
		kind = input.Template
	}
	// A template has to be compiled anyway, and one that is whole needs no second parse.
	isWhole := kind == input.Template && !c.Document(file.Name(), input.Template).Module.Partial
	if kind != input.Other && !isWhole && failsOnJinja(file) {
		return input.Jinja
	}
	return kind
}

func kindByKeys(keys []string) input.Role {
	versions := []string{"heat_template_version", "HeatTemplateFormatVersion", "AWSTemplateFormatVersion"}
	sections := []string{"resource_registry", "parameter_defaults", "parameter_merge_strategies", "encrypted_param_names", "event_sinks"}
	own, foreign := 0, 0
	for _, key := range keys {
		switch {
		case resembles(key, versions):
			return input.Template
		case resembles(key, sections):
			own++
		case key != "parameters":
			foreign++
		}
	}
	switch {
	case own > 0 && (foreign <= own || resembles(keys[0], sections) || keys[0] == "parameters"):
		return input.Environment
	case len(keys) > 0 && foreign == 0:
		return input.Values
	}
	return input.Other
}

func resembles(key string, names []string) bool {
	_, slip := spelling.Nearest(key, names)
	return slip || slices.Contains(names, key)
}

// isVersionless spots a template that has lost its first line.
func isVersionless(c *compiler.Compiler, file *ir.File, keys []string) bool {
	sections := []string{"description", "parameter_groups", "parameters", "conditions", "resources", "outputs"}
	return slices.Contains(keys, "resources") && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(sections, key) }) &&
		namesOpenStack(c.Document(file.Name(), input.Template).Module.Document.Get("resources"))
}

// namesOpenStack reports whether some string in e is the name of an OpenStack type.
func namesOpenStack(e *ir.Expr) bool {
	return inspect.HasScalar(e, func(v ir.Value) bool { return strings.HasPrefix(v.Text(), "OS::") })
}

// MayBeForAWS reports whether a template shows no sign of being for Heat.
func MayBeForAWS(m *ir.Module) bool {
	return m.Document.Pair("AWSTemplateFormatVersion") != nil && !namesOpenStack(m.Document)
}

// isForAWS reports whether a template uses what only AWS has.
func isForAWS(m *ir.Module) bool {
	if !MayBeForAWS(m) {
		return false
	}
	isForeign := func(r *ir.Resource) bool {
		return strings.HasPrefix(r.Type, "AWS::") && bind.BuiltIn(schemas.For(nil), r.Type) == nil
	}
	isShortForm := func(d ir.Diagnostic) bool { return slices.Contains([]string{"!Ref", "!Sub", "!GetAtt"}, d.Span.Text()) }
	return slices.ContainsFunc(m.Resources, isForeign) || slices.ContainsFunc(m.Faults, isShortForm)
}

// failsOnJinja reports whether Jinja's marks keep a file from being YAML. Inside
// a script they do not.
func failsOnJinja(file *ir.File) bool {
	if !HasJinja(file.Text()) {
		return false
	}
	_, findings := syntax.Parse(file, syntax.Options{})
	return slices.ContainsFunc(findings, func(d ir.Diagnostic) bool {
		return HasJinja(file.Line(file.Position(d.Span.Start).Line).Text())
	})
}

// HasJinja reports whether text has a statement or an expression of Jinja. A call
// with a brace too many, as in {{get_param: x}}, is none.
func HasJinja(text string) bool {
	if strings.Contains(text, "{%") && strings.Contains(text, "%}") {
		return true
	}
	for {
		_, rest, opened := strings.Cut(text, "{{")
		inside, after, closed := strings.Cut(rest, "}}")
		if !opened || !closed {
			return false
		}
		if !strings.Contains(inside, ": ") {
			return true
		}
		text = after
	}
}
