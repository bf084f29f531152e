package plan

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir/check"
)

// The stored forms of a check.Deployment, so that a plan runs where and as hotc.yaml says.
type (
	deployment struct {
		Home        home           `json:"home,omitzero"`
		Links       []outputLink   `json:"links,omitempty"`
		Moves       [][2]placed    `json:"moves,omitempty"`
		Imports     [][2]placed    `json:"imports,omitempty"`
		IgnoreDrift []ignoredDrift `json:"ignore_drift,omitempty"`
	}
	home struct {
		Backend string `json:"backend,omitempty"`
		Cloud   string `json:"cloud,omitempty"`
		Region  string `json:"region,omitempty"`
	}
	outputLink struct {
		Parameter placed `json:"parameter"`
		Stack     string `json:"stack"`
		Output    string `json:"output"`
		Span      span   `json:"at"`
		Home      home   `json:"home,omitzero"`
	}
	ignoredDrift struct {
		Address    placed   `json:"address"`
		Properties []string `json:"properties"`
	}
)

func (e *encoder) deployment(d check.Deployment) deployment {
	if d.IsZero() {
		return deployment{}
	}
	pair := func(p check.Pair) [2]placed { return [2]placed{e.placed(p.Key), e.placed(p.Value)} }
	return deployment{
		Home: home(d.Home), Moves: collect.Map(d.Moves, pair), Imports: collect.Map(d.Imports, pair),
		Links: collect.Map(d.Links, func(l check.Link) outputLink {
			return outputLink{e.placed(l.Parameter), l.Stack, l.Output, e.span(l.Span), home(l.Home)}
		}),
		IgnoreDrift: collect.Map(d.IgnoreDrift, func(i check.IgnoredDrift) ignoredDrift { return ignoredDrift{e.placed(i.Address), i.Properties} }),
	}
}

func (d *decoder) deployment(s deployment) check.Deployment {
	pair := func(p [2]placed) check.Pair { return check.Pair{Key: d.placed(p[0]), Value: d.placed(p[1])} }
	return check.Deployment{
		Home: check.Home(s.Home), Moves: collect.Map(s.Moves, pair), Imports: collect.Map(s.Imports, pair),
		Links: collect.Map(s.Links, func(l outputLink) check.Link {
			return check.Link{Parameter: d.placed(l.Parameter), Stack: l.Stack, Output: l.Output, Span: d.span(l.Span), Home: check.Home(l.Home)}
		}),
		IgnoreDrift: collect.Map(s.IgnoreDrift, func(i ignoredDrift) check.IgnoredDrift {
			return check.IgnoredDrift{Address: d.placed(i.Address), Properties: i.Properties}
		}),
	}
}
