package rule_test

import (
	"testing"

	"github.com/hotc-project/hotc/analyzer/rule"
)

func TestNoRuleStartsAfterStop(t *testing.T) {
	stop := make(chan struct{})
	first := &rule.Rule{Run: func(*rule.Pass) { close(stop) }}
	second := &rule.Rule{Run: func(*rule.Pass) { t.Error("a rule ran after Stop was closed") }}
	rule.Apply(rule.Subject{Stop: stop}, first, second)
	select {
	case <-stop:
	default:
		t.Error("the first rule did not run")
	}
}
