package analyzer_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/ir"
)

// readBoot checks a server that boots from a file, with a secret, an unknown and a list pasted in.
func readBoot(t *testing.T, format, text, secret string) []ir.Diagnostic {
	t.Helper()
	quoted, _ := json.Marshal(secret)
	template := fmt.Sprintf(`heat_template_version: 2021-04-16
parameters:
  secret: {type: string, hidden: true, default: %s}
  open: {type: string}
resources:
  server:
    type: OS::Nova::Server
    properties:
      image: debian
      flavor: m1.tiny
      key_name: demo
      networks: [{network: private}]
      user_data_format: %s
      user_data: {str_replace: {template: {get_file: boot}, params: {SECRET: {get_param: secret}, OPEN: {get_param: open}, LIST: [a, b]}}}
`, quoted, format)
	return fixture{&txtar.Archive{Files: []txtar.File{{Name: "main.yaml", Data: []byte(template)}, {Name: "boot", Data: []byte(text)}}}}.build(t)
}

func TestPlacesInAFileWithAnyLineEnds(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"#!/bin/sh\n# é OPEN\necho SECRET \\\n  a\necho LIST\n", "pasted-value /boot:5:6 LIST"},
		{"#!/bin/sh\ncat <<END\nLIST\nEND\necho OPEN; fi\n", "shell-syntax /boot:5:12 fi"},
		{"#cloud-config\nhostname: OPEN\nruncmd:\n- |\n  date\n  echo SECRET; fi\n", "shell-syntax /boot:6:16 fi"},
		{"#cloud-config\npackages: LIST\nrun_cmd: []\n", "cloud-config /boot:3:1 run_cmd"},
		{"\ufeff#!/bin/sh\ndate\n", "user-data-type /boot:1:1 #!/bin/sh"},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			var got []string
			for _, d := range readBoot(t, "RAW", strings.ReplaceAll(test.text, "\n", end), "word") {
				if d.Span.File.Name() == "/boot" {
					got = append(got, fmt.Sprint(d.Rule, " ", d.Span, " ", d.Span.Text()))
				}
			}
			if strings.Join(got, "\n") != test.want {
				t.Errorf("%q with %q gives %q, want %q", test.text, end, got, test.want)
			}
		}
	}
}

func FuzzUserData(f *testing.F) {
	for _, text := range []string{
		"#!/bin/sh\nA=SECRET\ncat <<SECRET\nOPEN", "#!/bin/bash\n[[ a SECRET b ]]\necho \"LIST\" `OPEN`", "#!/bin/sh SECRET SECRET", "\n#!SECRET",
		"#cloud-config\nSECRET: 1\nSECRET: 2\nusers: [{SECRET: a}]\nwrite_files: [{path: OPEN, permissions: SECRET, encoding: SECRET}]\n",
		"#cloud-config\nruncmd:\n- a: SECRET\n- [SECRET b]\nmerge_how: LIST\n", "#cloud-config\na: *SECRET\n",
		"Content-Type: multipart/mixed; boundary=b\nMIME-Version: 1.0\n\n--b\nContent-Type: text/SECRET\n\n#!/bin/sh\n--b\n\n#cloud-boothook\n#!/bin/sh\nfi\n--b--\n",
	} {
		f.Add(text, "")
		f.Add(text, " '\n$a")
	}
	f.Fuzz(func(t *testing.T, text, more string) {
		const secret = "k7canary"
		if !utf8.ValidString(more) || strings.Contains(strings.ToLower(text), secret) {
			return
		}
		for _, format := range []string{"RAW", "HEAT_CFNTOOLS"} {
			for _, d := range readBoot(t, format, text, secret+more) {
				words := []string{d.Message, d.Label, d.Effect, d.Help}
				for _, r := range append(d.Related, ir.Related{Span: d.Span}) {
					_, words = r.Span.Text(), append(words, r.Message) // the span must lie within its file
					if !r.Span.IsValid() || r.Span.File.Name() == "" {
						t.Errorf("%s has a place in no file", d.Message)
					}
				}
				if all := strings.Join(words, "\n"); strings.Contains(all, secret) {
					t.Errorf("the secret is in %q", all)
				}
			}
		}
	})
}

func TestAScriptThatIsNotReadIsToldOf(t *testing.T) {
	for piece, excess := range map[string]string{"( ": "1000 brackets inside each other", strings.Repeat("fi\n", 30): "128 KiB"} {
		var got []string
		for _, d := range readBoot(t, "RAW", "#!/bin/sh\n"+strings.Repeat(piece, 2000), "word") {
			if d.Rule == "shell-syntax" {
				got = append(got, d.Message)
			}
		}
		if len(got) != 1 || got[0] != "this script is not checked, since it has more than "+excess {
			t.Errorf("got %q", got)
		}
	}
}
