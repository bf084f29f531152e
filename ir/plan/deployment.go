package plan

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/setup"
)

// The stored forms of a setup.Deployment, so that a plan runs where and as hotc.yaml says.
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

func (e *encoder) deployment(d setup.Deployment) deployment {
	if d.IsZero() {
		return deployment{}
	}
	pair := func(p setup.Pair) [2]placed { return [2]placed{e.placed(p.Key), e.placed(p.Value)} }
	return deployment{
		Home: home(d.Home), Moves: collect.Map(d.Moves, pair), Imports: collect.Map(d.Imports, pair),
		Links: collect.Map(d.Links, func(l setup.Link) outputLink {
			return outputLink{e.placed(l.Parameter), l.Stack, l.Output, e.span(l.Span), home(l.Home)}
		}),
		IgnoreDrift: collect.Map(d.IgnoreDrift, func(i setup.IgnoredDrift) ignoredDrift { return ignoredDrift{e.placed(i.Address), i.Properties} }),
	}
}

func (d *decoder) deployment(s deployment) setup.Deployment {
	pair := func(p [2]placed) setup.Pair { return setup.Pair{Key: d.placed(p[0]), Value: d.placed(p[1])} }
	return setup.Deployment{
		Home: setup.Home(s.Home), Moves: collect.Map(s.Moves, pair), Imports: collect.Map(s.Imports, pair),
		Links: collect.Map(s.Links, func(l outputLink) setup.Link {
			return setup.Link{Parameter: d.placed(l.Parameter), Stack: l.Stack, Output: l.Output, Span: d.span(l.Span), Home: setup.Home(l.Home)}
		}),
		IgnoreDrift: collect.Map(s.IgnoreDrift, func(i ignoredDrift) setup.IgnoredDrift {
			return setup.IgnoredDrift{Address: d.placed(i.Address), Properties: i.Properties}
		}),
	}
}
