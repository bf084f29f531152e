package plan

import (
	"github.com/hotc-project/hotc/internal/collect"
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
	b.Settings = collect.Map(s.Settings, func(s check.Setting) setting { return setting{text(s.Rule), string(s.Level)} })
	b.Deployment = e.deployment(s.Deployment)
	b.Policies = collect.Map(s.Policies, func(p *check.Policy) policy {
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

func (e *encoder) placed(t check.Text) placed { return placed{e.span(t.Span), text(t.Value)} }

func (d *decoder) placed(p placed) check.Text {
	return check.Text{Value: string(p.Text), Span: d.span(p.Span)}
}

func (d *decoder) setup(b *body) check.Setup {
	return check.Setup{
		Backend: b.Backend, Target: b.Target, Deployment: d.deployment(b.Deployment),
		Settings: collect.Map(b.Settings, func(s setting) check.Setting { return check.Setting{Rule: string(s.Rule), Level: check.Level(s.Level)} }),
		Policies: collect.Map(b.Policies, func(p policy) *check.Policy {
			return &check.Policy{Name: d.placed(p.Name), Match: d.placed(p.Match), Require: d.placed(p.Require), Message: d.placed(p.Message), Severity: d.severity(p.Severity)}
		}),
		Suppressions: collect.Map(b.Suppressions, func(s suppression) check.Suppression {
			lines := d.span(s.Lines)
			if !lines.IsValid() {
				d.failf("a suppression has no place")
			}
			return check.Suppression{Rule: string(s.Rule), Span: ir.Span{File: lines.File, Start: lines.Start, End: lines.Start}, Lines: lines}
		}),
	}
}
