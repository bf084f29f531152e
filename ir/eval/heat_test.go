package eval_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

// A heatCase is a stack with what Heat 19 made of it: outputs, or an error and
// the stage at which it came.
type heatCase struct {
	Name, Template string
	Files          files
	Outputs        ir.Value
	Stage          string
}

func TestAgreesWithHeat(t *testing.T) {
	file, err := os.Open("testdata/heat.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		c := heatCase{Files: files{}}
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, c.run)
	}
}

func (c heatCase) run(t *testing.T) {
	c.Files["main.yaml"] = c.Template
	program, early := c.Files.compile()
	options := analyzer.Options{Eval: eval.Options{StackName: "t", RequireValues: true}}
	found := analyzer.Check(&check.Unit{Program: program, Findings: early}, options).Diagnostics
	if refused := c.Stage != "" && c.Stage != "output"; refused != ir.HasErrors(found) {
		t.Fatalf("Heat refuses it: %t, but the check found:\n%s\n%s", refused, describe(found), c.Template)
	} else if refused {
		return
	}
	outputs, found := apply(program, world{})
	switch {
	case c.Stage == "output" && (len(found) == 0 || ir.HasErrors(found)):
		t.Errorf("want only a warning for the output, got:\n%s", describe(found))
	case c.Stage == "" && outputs.Sorted().PythonJSON() != c.Outputs.Sorted().PythonJSON():
		t.Errorf("got %s, want %s\n%s", outputs.PythonJSON(), c.Outputs.PythonJSON(), describe(found))
	}
}
