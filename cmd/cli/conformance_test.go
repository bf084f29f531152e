package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/driver"
)

var figures = flag.Bool("figures", false, "print how many conformance cases and mistakes pass")

// An answer is how a run of the command ended.
type answer struct {
	status         int
	stdout, stderr string
}

// runAmong runs the command in this process, in a folder of just these files. It borrows the
// working directory and the standard streams, so its test cannot be a parallel one.
func runAmong(t *testing.T, files map[string]string, args ...string) answer {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, "case", name)
		must(os.MkdirAll(filepath.Dir(name), 0o777))
		must(os.WriteFile(name, []byte(text), 0o666))
	}
	t.Chdir(filepath.Join(dir, "case"))
	t.Setenv(driver.StateKeyVariable, "")
	stdout, err := os.Create(filepath.Join(dir, "stdout"))
	must(err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(dir, "stderr"))
	must(err)
	defer stderr.Close()
	defer func(stdout, stderr *os.File) { os.Stdout, os.Stderr = stdout, stderr }(os.Stdout, os.Stderr)
	os.Stdout, os.Stderr = stdout, stderr

	root := rootCommand(commandsFor(args))
	root.SetArgs(args)
	status := execute(root, stderr)
	return answer{status, readText(t, stdout.Name()), readText(t, stderr.Name())}
}

// A score counts the cases that pass.
type score struct{ passed, all int }

// add runs one case as a subtest.
func (s *score) add(t *testing.T, name string, judge func(*testing.T) error) {
	t.Run(name, func(t *testing.T) {
		s.all++
		if err := judge(t); err != nil {
			t.Fatal(err)
		}
		s.passed++
	})
}

func (s *score) print(title string) {
	if *figures {
		fmt.Printf("%s: %d of %d\n", title, s.passed, s.all)
	}
}

// A conformanceCase is a stack with Heat's answer: see testdata/conformance/README.md.
type conformanceCase struct {
	Name, Template string
	Files, Params  map[string]string
	Envs           []string
	Outputs        json.RawMessage
	Error, Stage   string
}

func TestConformance(t *testing.T) {
	var s score
	decoder := json.NewDecoder(strings.NewReader(readText(t, top+"/testdata/conformance/cases.jsonl")))
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var c conformanceCase
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		s.add(t, c.Name, c.judge)
	}
	s.print("Conformance cases with Heat's answer")
}

func (c conformanceCase) judge(t *testing.T) error {
	args := []string{"apply", "--backend", "sim", "--format", "json", "--state-dir", "../state", "--stack", "t", "--show-secrets", "template.yaml"}
	for _, name := range c.Envs {
		args = append(args, "-e", name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Params)) {
		args = append(args, "-P", name+"="+c.Params[name])
	}
	files := map[string]string{"template.yaml": c.Template}
	maps.Copy(files, c.Files)
	got := runAmong(t, files, args...)

	if c.Outputs == nil {
		if got.status != exitFailed {
			return fmt.Errorf("exit status %d, but Heat says: %s\n%s%s", got.status, c.Error, c.Template, got.stderr)
		}
		return nil
	}
	if got.status != 0 {
		return fmt.Errorf("exit status %d, but Heat creates it:\n%s%s", got.status, c.Template, got.stderr)
	}
	var printed struct{ Outputs json.RawMessage }
	if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil {
		return err
	}
	ours, err1 := decodeExactly(printed.Outputs)
	heats, err2 := decodeExactly(c.Outputs)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if !reflect.DeepEqual(ours, heats) {
		return fmt.Errorf("the outputs are %s, but Heat gives %s\n%s", printed.Outputs, c.Outputs, c.Template)
	}
	return nil
}

// decodeExactly gives values that are equal whatever the order of their maps, but that keep 1, 1.0
// and true apart. It uses none of hotc's code, which is what is judged.
func decodeExactly(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return respell(value), err
}

// respell gives each float one spelling, which no integer has.
func respell(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			v[key] = respell(v[key])
		}
	case []any:
		for i := range v {
			v[i] = respell(v[i])
		}
	case json.Number:
		if f, err := v.Float64(); err == nil && strings.ContainsAny(v.String(), ".eE") {
			return json.Number(strconv.FormatFloat(f, 'e', -1, 64))
		}
	}
	return value
}

func TestDoctoredConformanceCasesFail(t *testing.T) {
	for _, c := range []struct {
		value, outputs string // with no outputs, Heat is said to refuse it
		passes         bool
	}{
		{"{b: 1, a: [100.0]}", `{"out": {"a": [1e2], "b": 1}}`, true},
		{"1", `{"out": 2}`, false},
		{"1", `{"out": 1.0}`, false},
		{"1", `{"out": true}`, false},
		{"1", `{"out": "1"}`, false},
		{"9007199254740993", `{"out": 9007199254740992}`, false},
		{"[a, b]", `{"out": ["b", "a"]}`, false},
		{"1", `{}`, false},
		{"1", "", false},
		{"[unclosed", "", true},
		{"[unclosed", `{"out": null}`, false},
	} {
		doctored := conformanceCase{Template: "heat_template_version: rocky\noutputs:\n  out: {value: " + c.value + "}\n"}
		if c.outputs != "" {
			doctored.Outputs = []byte(c.outputs)
		}
		if err := doctored.judge(t); (err == nil) != c.passes {
			t.Errorf("%s against %q gives %v", c.value, c.outputs, err)
		}
	}
}
