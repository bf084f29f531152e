package plan

import (
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/setup"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// The stored forms of a check.Setup, so that apply repeats the build's checks.
type (
	setting struct {
		Rule  text   `json:"rule"`
		Level string `json:"level"`
	}
	policy struct {
		Name     placed `json:"name"`
		Match    placed `json:"match"`
		Require  placed `json:"require"`
		Message  placed `json:"message"`
		Severity string `json:"severity"`
	}
	suppression struct {
		Rule  text `json:"rule"`
		Lines span `json:"lines"`
	}
)

func (e *encoder) setup(s check.Setup) {
	b := &e.body
	b.Backend, b.Target = s.Backend, s.Target
	b.Settings = collect.Map(s.Settings, func(s setup.Setting) setting { return setting{text(s.Rule), string(s.Level)} })
	b.Deployment = e.deployment(s.Deployment)
	b.Policies = collect.Map(s.Policies, func(p *setup.Policy) policy {
		return policy{e.placed(p.Name), e.placed(p.Match), e.placed(p.Require), e.placed(p.Message), severities[p.Severity]}
	})
	for _, s := range s.Suppressions {
		// Only the start of the last line, since its length may tell that of a secret.
		lines := s.Lines
		lines.End = lines.File.Line(lines.File.Position(lines.End).Line).Start
		if stored := e.span(lines); stored != (span{}) {
			b.Suppressions = append(b.Suppressions, suppression{text(s.Rule), stored})
		}
	}
}

func (e *encoder) placed(t setup.Text) placed { return placed{e.span(t.Span), text(t.Value)} }

func (d *decoder) placed(p placed) setup.Text {
	return setup.Text{Value: string(p.Text), Span: d.span(p.Span)}
}

func (d *decoder) setup(b *body) check.Setup {
	return check.Setup{Backend: b.Backend, Target: b.Target, Directives: setup.Directives{
		Deployment: d.deployment(b.Deployment),
		Folder:     string(b.Folder),
		Settings:   collect.Map(b.Settings, func(s setting) setup.Setting { return setup.Setting{Rule: string(s.Rule), Level: setup.Level(s.Level)} }),
		Policies: collect.Map(b.Policies, func(p policy) *setup.Policy {
			return &setup.Policy{Name: d.placed(p.Name), Match: d.placed(p.Match), Require: d.placed(p.Require), Message: d.placed(p.Message), Severity: d.severity(p.Severity)}
		}),
		Suppressions: collect.Map(b.Suppressions, func(s suppression) setup.Suppression {
			lines := d.span(s.Lines)
			if !lines.IsValid() {
				d.failf("a suppression has no place")
			}
			return setup.Suppression{Rule: string(s.Rule), Span: ir.Span{File: lines.File, Start: lines.Start, End: lines.Start}, Lines: lines}
		}),
	}}
}
