package answers_test

import (
	"testing"

	"github.com/hotc-project/hotc/internal/answers"
	"github.com/hotc-project/hotc/internal/syntax"
	"github.com/hotc-project/hotc/ir"
)

func TestTheFirstAnswerThatCoversAnAddressHolds(t *testing.T) {
	const text = `deployments: {web/0: {stdout: member}, "*/1": {stdout: pattern}, web: {stdout: group}, web/2: {stdout: late}, "a[": {stdout: odd}}`
	document, _ := syntax.Parse(ir.NewFile("answers.yaml", text), syntax.Options{})
	file, faults := answers.Read(document.Root)
	if faults != nil {
		t.Fatal(faults)
	}
	for address, want := range map[ir.Address]string{"web/0/step": "member", "web/1": "pattern", "web/2": "group", "a[": "odd", "webs": ""} {
		if got := file.ForJob(address, "CREATE").Get("stdout").Text(); got != want {
			t.Errorf("%s is answered with %q, not %q", address, got, want)
		}
	}
}
