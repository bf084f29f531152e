package analyzer_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"path"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/plan"
)

// memory is a compiler.Source that has each file's text by its absolute name.
type memory map[string]string

func (m memory) ReadFile(name string) ([]byte, error) {
	if text, ok := m[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// This compiles a stack from memory, checks it, and writes its plan.
func Example() {
	files := memory{
		"/stack/main.yaml": `heat_template_version: 2021-04-16
parameters:
  size: {type: number}
  token: {type: string, hidden: true}
resources:
  data:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: size}
      name: on
      metadata: {token: {get_param: token}}
`,
		"/stack/prod.yaml": "parameters: {size: 10, token: s3cret}",
	}
	program, findings := compiler.New(files).Compile(compiler.Inputs{
		Template:     "/stack/main.yaml",
		Environments: []string{"/stack/prod.yaml"},
	})

	unit := &check.Unit{Program: program, Findings: findings}
	result := analyzer.Check(unit, analyzer.Options{})
	for _, d := range result.Diagnostics {
		fmt.Printf("%s: %s[%s]: %s\n", d.Span, d.Severity, d.Rule, d.Message)
	}
	if ir.HasErrors(result.Diagnostics) {
		return
	}
	fmt.Println("size:", result.Graph.Node("data").Properties.Get("size"))

	p, _ := plan.New(result.Graph, unit.Setup)
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println("apply must be given:", p.Required)
	fmt.Println("the plan holds the secret:", bytes.Contains(file.Bytes(), []byte("s3cret")))
	// Output:
	// /stack/main.yaml:10:13: warning[yaml-scalar]: on is read as a boolean, and comes out as True
	// size: 10
	// apply must be given: [token]
	// the plan holds the secret: false
}

// This checks a folder on disk as hotc build does, with the stacks, settings and
// policies of its hotc.yaml.
func Example_project() {
	units := project.Open(compiler.Disk(), "testdata/shop", project.Options{}).Select().Units
	results := analyzer.CheckAll(units, analyzer.Options{})
	for _, d := range analyzer.Combine(results, nil) {
		fmt.Printf("%s: %s[%s]: %s\n", path.Base(d.Span.String()), d.Severity, d.Rule, d.Message)
		for _, r := range d.Related {
			fmt.Printf("  %s: %s\n", path.Base(r.Span.String()), r.Message)
		}
	}
	// Output:
	// shop.yaml:9:15: error[small-servers]: use a small flavor (flavor is "m1.xlarge")
	//   hotc.yaml:3:52: the value is set here
	//   hotc.yaml:7:14: required by this policy
}
