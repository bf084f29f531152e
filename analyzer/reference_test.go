package analyzer_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/analyzer"
)

const (
	referencePath = "../docs/rules.md"
	referenceHead = `# Rules

<!-- Generated from the rules' own pages by "make rules". Edit those, not this file. -->

` + "To understand a finding such as `error[cycle]`, look up the name in brackets here, or run `hotc explain cycle`. Each rule\n" +
		"has a bad example and a good one.\n\n" +
		"The table gives the highest severity that each rule reports. A fault that is not certain is at most a warning. To change a\n" +
		"rule's severity or turn it off, use `rules` in [`hotc.yaml`](project.md#hotcyaml). To silence one finding, add the\n" +
		"[comment](project.md#suppressions) `# hotc:ignore RULE`. For rules of your own, see [Policies](policies.md).\n\n| Rule | Severity | Finds |\n|---|---|---|\n"
)

// TestReference keeps docs/rules.md current. With UPDATE=1 it writes the file.
func TestReference(t *testing.T) {
	want := reference()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/rules.md is not current: run `make rules`")
	}
}

func reference() string {
	var table, pages strings.Builder
	for _, r := range analyzer.Rules() {
		fmt.Fprintf(&table, "| [%s](#%[1]s) | %s | %s |\n", r.Name, r.Severity, strings.ReplaceAll(r.Summary, "|", `\|`))
		pages.WriteString("\n")
		inCode := false
		for line := range strings.Lines(r.Page) {
			inCode = inCode != strings.HasPrefix(line, "```")
			if !inCode && strings.HasPrefix(line, "#") {
				pages.WriteString("#")
			}
			pages.WriteString(line)
		}
	}
	return referenceHead + table.String() + pages.String()
}
