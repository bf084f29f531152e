package plan

import (
	"bytes"
	"os"
	"path"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

// withGaps returns what hotc wrote when it first left secrets in a stack's files, and the project
// that has those. The plan is never written again. opened gets the name of each file that is read.
func withGaps(t *testing.T, opened func(string)) ([]byte, Project) {
	t.Helper()
	data, err := os.ReadFile("testdata/gaps.json")
	if err != nil {
		t.Fatal(err)
	}
	archive, err := txtar.ParseFile("testdata/gaps.txtar")
	if err != nil {
		t.Fatal(err)
	}
	source := files{}
	for _, f := range archive.Files {
		source["/"+f.Name] = strings.ReplaceAll(string(f.Data), "\r\n", "\n")
	}
	return data, func(name string) (*ir.Module, string, error) {
		if !path.IsAbs(name) {
			name = path.Join("/project", name)
		}
		opened(name)
		return compiler.New(source).Reread(name)
	}
}

func TestAPlanWithGapsMeansTheSame(t *testing.T) {
	data, project := withGaps(t, func(string) {})
	if bytes.Contains(data, []byte("-secret")) {
		t.Error("the plan holds a secret")
	}
	p, err := Read(data, project)
	if err != nil {
		t.Fatal(err)
	}
	graph, found := eval.Instantiate(p.Program, eval.Options{RequireValues: true})
	const want = `["root-secret", ["file-secret\n", {"a": "nested-secret"}], "inline-secret"]`
	if got := graph.Root.Outputs.Get("all").PythonJSON(); got != want || ir.HasErrors(found) {
		t.Errorf("the output is %s, with the findings %v", got, found)
	}
	if _, err := Read(data); err == nil || !strings.Contains(err.Error(), "stack/key.txt") {
		t.Errorf("with no project, the error is %v", err)
	}
}

func TestAPlanDoesNotChooseWhatIsRead(t *testing.T) {
	for name, edit := range map[string][2]string{
		"a file outside the project":   {`"withheld_data":["key.txt"`, `"withheld_data":["../../clouds.yaml"`},
		"a file inside it":             {`"withheld_data":["key.txt"`, `"withheld_data":["../clouds.yaml"`},
		"a link that only it has":      {`key.txt`, `../../clouds.yaml`},
		"a template outside":           {`part.yaml`, `../../clouds.yaml`},
		"a folder outside the project": {`"folder":"stack"`, `"folder":"../elsewhere"`},
		"an absolute folder":           {`"folder":"stack"`, `"folder":"/elsewhere"`},
	} {
		data, project := withGaps(t, func(file string) {
			if !strings.HasPrefix(file, "/project/stack/") {
				t.Errorf("%s: %s is read", name, file)
			}
		})
		if _, err := Read(sealed(bytes.ReplaceAll(bodyOf(t, data), []byte(edit[0]), []byte(edit[1]))), project); err == nil {
			t.Errorf("%s: the plan is accepted", name)
		}
	}
}
