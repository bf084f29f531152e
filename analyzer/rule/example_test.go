package rule_test

import (
	"fmt"
	"io/fs"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
)

var volumeLimit = &rule.Rule{
	Name:     "volume-limit",
	Summary:  "a volume of more than 500 GiB",
	Severity: ir.Error,
	Run: func(pass *rule.Pass) {
		// These are the volumes of every nested template and group too, with their
		// values computed. A size that is not known yet reads as 0.
		for n := range pass.Nodes("OS::Cinder::Volume") {
			if size := n.Properties.Get("size"); size.Int() > 500 {
				d := pass.Findingf(n.Place("size"), "volume %q has %v GiB", n.Resource.Name, size)
				pass.Report(n, d.Also(size.Origin(), "the size is set here").Helpf("use 500 or less"))
			}
		}
	},
}

// This runs a rule of one's own with the built-in ones. Comments and the settings
// of hotc.yaml apply to it as to those.
func Example() {
	files := memory{"/stack/main.yaml": `heat_template_version: 2021-04-16
parameters:
  size: {type: number, default: 800}
resources:
  data:
    type: OS::Cinder::Volume
    depends_on: archiv
    properties: {size: {get_param: size}}
  archive:
    type: OS::Cinder::Volume
    properties: {size: 4000} # hotc:ignore volume-limit
`}
	unit := project.Open(files, "/stack", project.Options{}).Compile(compiler.Inputs{Template: "/stack/main.yaml"})
	result := analyzer.Check(unit, analyzer.Options{Extra: []*rule.Rule{volumeLimit}})
	for _, d := range result.Diagnostics {
		fmt.Printf("%s: %s[%s]: %s\n", d.Span, d.Severity, d.Rule, d.Help)
	}
	// Output:
	// /stack/main.yaml:7:17: error[unknown-resource]: did you mean "archive"?
	// /stack/main.yaml:8:24: error[volume-limit]: use 500 or less
}

// memory is a compiler.Source that has each file's text by its absolute name.
type memory map[string]string

func (m memory) ReadFile(name string) ([]byte, error) {
	if text, ok := m[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}
