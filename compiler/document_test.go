package compiler_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/input"
)

func TestDocumentsOfHalfTypedFiles(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		name = filepath.Join(dir, name)
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.ToSlash(name)
	}
	app := write("app.yaml", "heat_template_version: rocky\nresources:\n  a: {type: x.yaml}\n  b: {type: [\n")
	env := write("env.yaml", "resource_registry:\n  My::App: app.yaml\nparameters: {a: [\n")
	c := compiler.New(compiler.Disk())

	template := c.Document(app, input.Template)
	if template.Module.Resource("a") == nil || len(template.Links) != 1 || len(template.Findings) != 1 {
		t.Errorf("the template is read as %+v", template)
	}
	environment := c.Document(env, input.Environment)
	if link := environment.Links[environment.Root.Get("resource_registry", "My::App").Place()]; link != app {
		t.Errorf("the mapping leads to %q", link)
	}
	if mappings := environment.Registry.Mappings; len(mappings) != 1 || mappings[0].File != app {
		t.Errorf("the mappings are %v", mappings)
	}
	if missing := c.Document(filepath.Join(dir, "missing.yaml"), input.Template); missing.File.Text() != "" || missing.Root != nil {
		t.Errorf("a missing file is read as %+v", missing)
	}
}
