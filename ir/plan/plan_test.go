package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
	"github.com/hotc-project/hotc/ir/eval"
)

type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// build returns the plan of the sample stack as it would be in a folder, with
// CANARY replaced by a secret.
func build(t testing.TB, folder, secret string) (*Plan, []byte) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/stack.txtar")
	if err != nil {
		t.Fatal(err)
	}
	source := files{}
	for _, f := range archive.Files {
		source[folder+"/"+f.Name] = strings.ReplaceAll(string(f.Data), "CANARY", secret)
	}
	program, found := compiler.New(source).Compile(compiler.Inputs{
		Template:     folder + "/stack/main.yaml",
		Environments: []string{folder + "/base.yaml", folder + "/prod.yaml"},
		Parameters:   []*ir.Binding{{Name: "token", Value: ir.String(secret)}},
	})
	graph, more := eval.Instantiate(program, eval.Options{})
	if all := slices.Concat(found, more); ir.HasErrors(all) {
		t.Fatal(all)
	}
	p, _ := New(graph, check.Setup{Backend: "sim"})
	p.HotcVersion = "v0.1.0"
	var b bytes.Buffer
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	return p, b.Bytes()
}

func TestBytesDependOnNeitherFolderNorSecret(t *testing.T) {
	_, first := build(t, "/one", "canary")
	_, second := build(t, "/some/other", "a-much-longer-canary")
	if !bytes.Equal(first, second) {
		t.Errorf("the plans differ:\n%s\n%s", first, second)
	}
	for _, unwanted := range []string{"canary", "/one", "a comment"} {
		if bytes.Contains(first, []byte(unwanted)) {
			t.Errorf("the plan holds %q", unwanted)
		}
	}
}

func TestRequiredAndMode(t *testing.T) {
	p, _ := build(t, "/one", "canary")
	if want := []string{"db_password", "open", "passed_down", "password", "token"}; !slices.Equal(p.Required, want) {
		t.Errorf("requires %q, want %q", p.Required, want)
	}
	if p.Mode() != 0o600 {
		t.Errorf("a plan with a hidden default has mode %o", p.Mode())
	}
	if mode := (&Plan{Program: bare(ir.Null(), nil)}).Mode(); mode != 0o666 {
		t.Errorf("a plan with no secret has mode %o", mode)
	}
}

// sealed returns a plan with this body and the right hash.
func sealed(body []byte) []byte {
	h := header{FormatVersion: formatVersion, Body: body}
	h.Hash, _ = h.sum()
	data, _ := marshal(h, "")
	return data
}

func bodyOf(t testing.TB, data []byte) []byte {
	t.Helper()
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		t.Fatal(err)
	}
	return h.Body
}

func TestBadPlansAreRefused(t *testing.T) {
	_, good := build(t, "/one", "canary")
	edit := func(data []byte, pattern, replacement string) []byte {
		return regexp.MustCompile(pattern).ReplaceAll(data, []byte(replacement))
	}
	forge := func(pattern, replacement string) []byte { return sealed(edit(bodyOf(t, good), pattern, replacement)) }
	var bomb bytes.Buffer
	if err := (&Plan{Program: bare(ir.Null(), doubled(60))}).Write(&bomb); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{
		"unexpected end":      good[:len(good)/2],
		"match its hash":      edit(good, "echo hello", "echo hullo"),
		"does not match":      edit(good, `"token"\n`, `"other"`),
		"has format 2":        edit(good, `"format_version": 1`, `"format_version": 2`),
		"lacks format":        []byte(`{"hash": ""}`),
		`"novelty"`:           forge(`"backend"`, `"novelty"`),
		"no expression 9999":  forge(`"document":\d+`, `"document":9999`),
		"no file -1":          forge(`"file":\d+`, `"file":-1`),
		"outside its file":    forge(`"at":\[1,\d+,\d+\]`, `"at":[1,0,99999]`),
		"out of range":        forge(`"places":\[\[\d+`, `"places":[[99999999999`),
		"no root template":    forge(`"root":"main`, `"root":"other`),
		"version \"1999\"":    forge(`"version":"[^"]*"`, `"version":"1999"`),
		"is of no known kind": forge(`"kind":"map"`, `"kind":"list"`),
		"is too large":        bomb.Bytes(),
	} {
		if _, err := Read(data); err == nil || !strings.Contains(err.Error(), want) || !input.StartsAsPlan(data) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhiteSpaceDoesNotCount(t *testing.T) {
	_, data := build(t, "/one", "canary")
	indented := bytes.NewBufferString(byteOrderMark)
	if err := json.Indent(indented, data, "", "\t"); err != nil {
		t.Fatal(err)
	}
	data = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte("\r\n"))
	if _, err := Read(data); err != nil || !input.StartsAsPlan(data) {
		t.Errorf("not read as a plan: %v", err)
	}
	if input.StartsAsPlan([]byte(`{"heat_template_version": "2021-04-16"}`)) {
		t.Error("a template in JSON is taken for a plan")
	}
}

// Changing one number at a time reaches every index and offset, which changing
// bytes at random seldom does.
func TestNoNumberCausesAPanic(t *testing.T) {
	_, data := build(t, "/one", "canary")
	body, refused := bodyOf(t, data), 0
	for i, at := range regexp.MustCompile(`[:,\[](\d+)`).FindAllSubmatchIndex(body, -1) {
		number := []string{"-1", "0", "1", "2", "40", "99999", "9223372036854775807"}[i%7]
		if p, err := Read(sealed(slices.Concat(body[:at[2]], []byte(number), body[at[3]:]))); err != nil {
			refused++
		} else {
			eval.Instantiate(p.Program, eval.Options{RequireValues: true})
		}
	}
	if refused == 0 {
		t.Error("every plan was accepted")
	}
}

// FuzzRead seals each body, or nothing would get past the hash.
func FuzzRead(f *testing.F) {
	_, data := build(f, "/one", "canary")
	f.Add(bodyOf(f, data))
	f.Fuzz(func(_ *testing.T, body []byte) {
		if p, err := Read(sealed(body)); err == nil {
			eval.Instantiate(p.Program, eval.Options{Target: p.Target, RequireValues: true})
		}
	})
}

// A later hotc may add to the header, and write the body in another way.
func TestTheHashIsOfTheBodyAsWritten(t *testing.T) {
	const body = `{"root":"m","modules":[{"key":"m","file":1,"version":"2021-04-16","broken":false}],"files":[{"text":"","name":"m"}]}`
	sum := sha256.Sum256([]byte(`[["a"],` + body + `]`))
	data := fmt.Appendf(nil, `{"format_version":1,"novelty":true,"hash":"sha256:%x","required_parameters":["a"],"body":%s}`, sum, body)
	if _, err := Read(data); err != nil {
		t.Error(err)
	}
}

func TestKeepsTheStackAndWhichValuesAreFlags(t *testing.T) {
	source := files{
		"/main.yaml": "heat_template_version: 2021-04-16\nparameters: {password: {type: string, hidden: true}, size: {type: number}, name: {type: string}}",
		"/env.yaml":  "parameters: {password: canary, size: 3}",
	}
	program, _ := compiler.New(source).Compile(compiler.Inputs{
		Template: "/main.yaml", Environments: []string{"/env.yaml"}, Parameters: []*ir.Binding{{Name: "name", Value: ir.String("n")}},
	})
	graph, _ := eval.Instantiate(program, eval.Options{})
	p, _ := New(graph, check.Setup{})
	p.Stack = "staging"
	var b bytes.Buffer
	if err := p.Write(&b); err != nil {
		t.Fatal(err)
	}
	p, err := Read(b.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	var flags []string
	for _, b := range p.Program.Environment.Parameters {
		if !b.NameSpan.IsValid() {
			flags = append(flags, b.Name)
		}
	}
	if p.Stack != "staging" || !slices.Equal(flags, []string{"name"}) {
		t.Errorf("the plan is for %q, with the flags %q", p.Stack, flags)
	}
}
