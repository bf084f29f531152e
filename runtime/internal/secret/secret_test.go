package secret

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestMaskKnowsHowServicesQuote(t *testing.T) {
	s := Set{`canary 'é"/`}
	for _, quoted := range []string{`canary 'é"/`, `canary 'Ã©"/`, `canary \'é"/`, `canary '\u00e9\"/`, "canary%20%27%C3%A9%22%2F", "canary+%27%C3%A9%22%2F"} {
		if got := s.Mask("no " + quoted + " here"); got != "no "+ir.Mask+" here" {
			t.Errorf("got %s", got)
		}
	}
}

func TestTaintHidesAKeyThatIsSecret(t *testing.T) {
	networks := ir.Map(ir.Entry{Key: "canary", Value: ir.String("10.0.0.1")})
	if shown := (Set{"canary"}).Taint(ir.List(ir.String("open"), networks)).String(); strings.Contains(shown, "canary") || !strings.Contains(shown, "open") {
		t.Errorf("got %s", shown)
	}
}
