package fix_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hotc-project/hotc/cmd/cli/internal/fix"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/eval"
)

const header = "heat_template_version: 2021-04-16 # é😀\nresources:\n"

func building(path string) fix.Check {
	return func(source compiler.Source) ([]ir.Diagnostic, error) {
		program, compiled := compiler.New(source).Compile(compiler.Inputs{Template: filepath.ToSlash(path)})
		_, evaluated := eval.Instantiate(program, eval.Options{})
		return ir.Merge(compiled, evaluated), nil
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func create(t *testing.T, text string, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.yaml")
	must(0, os.WriteFile(path, []byte(text), mode))
	return path
}

func run(path string, check fix.Check) (string, error) {
	err := must(fix.Prepare(check)).Write(func(string, int) {})
	return string(must(os.ReadFile(path))), err
}

func TestEveryOtherByteStays(t *testing.T) {
	// The property can be judged only once the type is mended.
	bad := header + "  a:   {type: 'OS::Heat::Valu', properties: {vlaue: 1}}  \n\n# no end of line"
	good := strings.NewReplacer("Valu'", "Value'", "vlaue", "value").Replace(bad)
	for name, e := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE with a mark": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with a mark": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			store := func(text string) string { return must(e.NewEncoder().String(strings.ReplaceAll(text, "\n", ending))) }
			path := create(t, store(bad), 0o600)
			if got, err := run(path, building(path)); err != nil || got != store(good) {
				t.Errorf("%s, %q: got %q, %v", name, ending, got, err)
			}
		}
	}
}

func TestWhatIsFixed(t *testing.T) {
	for _, test := range []struct{ name, text, from, to string }{
		{"an alias shares the mistake", "  a: {type: OS::Heat::Value, properties: &p {vlaue: 1}}\n  b: {type: OS::Heat::Value, properties: *p}\n", "vlaue", "value"},
		{"an alias shares what is right for it", "  a: {type: OS::Neutron::Port, properties: {network: n, &k fixed_ip: []}}\n" +
			"  b: {type: OS::Nova::Server, properties: {image: i, flavor: f, networks: [{network: n, *k : 10.0.0.1}]}}\n", "", ""},
		{"two keys would become one", "  a: {type: OS::Heat::Value, properties: {vlaue: 1, valeu: 2}}\n", "vlaue", "value"},
		{"the file is damaged", "  a: {type: OS::Heat::Valu} # \xff\n", "", ""},
	} {
		path := create(t, header+test.text, 0o600)
		if got, err := run(path, building(path)); err != nil || got != header+strings.Replace(test.text, test.from, test.to, 1) {
			t.Errorf("%s: got %q, %v", test.name, got, err)
		}
	}
}

func TestOverlapsAndNewLines(t *testing.T) {
	path := create(t, "abcdef\r\n", 0o600)
	got, err := run(path, func(source compiler.Source) ([]ir.Diagnostic, error) {
		file := ir.NewFile(filepath.ToSlash(path), string(must(source.ReadFile(path))))
		edit := func(start, end int, text string) ir.Edit {
			return ir.Edit{Span: ir.Span{File: file, Start: start, End: end}, Text: text}
		}
		if file.Text() != "abcdef\r\n" {
			return nil, nil
		}
		return []ir.Diagnostic{
			{Edits: []ir.Edit{edit(1, 3, "X")}},
			{Edits: []ir.Edit{edit(5, 6, "half"), edit(2, 4, "overlap")}},
			{Edits: []ir.Edit{edit(3, 3, "\n")}},
		}, nil
	})
	if err != nil || got != "aX\r\ndef\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLinkAndModeStay(t *testing.T) {
	path := create(t, header+"  a: {type: OS::Heat::Nonne}\n", 0o750)
	link := filepath.Join(t.TempDir(), "link.yaml")
	must(0, os.Symlink(path, link))
	before := must(os.Stat(path)).Mode()
	if got, err := run(path, building(link)); err != nil || !strings.Contains(got, "::None}") {
		t.Errorf("got %q, %v", got, err)
	}
	if must(os.Readlink(link)) != path || must(os.Stat(path)).Mode() != before || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error("the link, the mode or the folder has changed")
	}
}

func TestHardLinksStayOneFile(t *testing.T) {
	path := create(t, header+"  a: {type: OS::Heat::Nonne}\n", 0o600)
	link := filepath.Join(filepath.Dir(path), "link.yaml")
	must(0, os.Link(path, link))
	both := func(source compiler.Source) ([]ir.Diagnostic, error) {
		return append(must(building(path)(source)), must(building(link)(source))...), nil
	}
	if got, err := run(path, both); err != nil || !strings.Contains(got, "::None}") {
		t.Errorf("got %q, %v", got, err)
	}
	if !os.SameFile(must(os.Stat(path)), must(os.Stat(link))) || len(must(os.ReadDir(filepath.Dir(path)))) != 2 {
		t.Error("the link or the folder has changed")
	}
}

func TestRefusals(t *testing.T) {
	text := header + "  a: {type: OS::Heat::Nonne}\n"
	path := create(t, text, 0o400)
	if got, err := run(path, building(path)); err == nil || got != text {
		t.Errorf("a read-only file: got %q, %v", got, err)
	}

	path = create(t, text, 0o600)
	draft := must(fix.Prepare(building(path)))
	must(0, os.WriteFile(path, []byte("newer"), 0o600))
	if err := draft.Write(func(string, int) {}); err == nil || string(must(os.ReadFile(path))) != "newer" {
		t.Errorf("a file that was saved meanwhile: %v", err)
	}
}
