package userdata

import (
	"encoding/base64"
	"mime"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// unpack returns "name type" for each part of a message, and the parts' text by name.
func unpack(t *testing.T, message string) (labels []string, texts map[string]string) {
	t.Helper()
	parts, err := split(message)
	if err != nil {
		t.Fatal(err)
	}
	texts = map[string]string{}
	for _, p := range parts {
		kind, _, _ := mime.ParseMediaType(p.header.Get("Content-Type"))
		_, disposition, _ := mime.ParseMediaType(p.header.Get("Content-Disposition"))
		name := disposition["filename"]
		labels, texts[name] = append(labels, name+" "+kind), p.body
		if p.header.Get("Content-Transfer-Encoding") == "base64" {
			data, _ := base64.StdEncoding.DecodeString(p.body)
			texts[name] = string(data)
		}
	}
	return labels, texts
}

func TestParts(t *testing.T) {
	const data = " text/x-cfninitdata"
	metadata := fields.Wrap("a", ir.Int(1))
	own := "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/cloud-config\r\n" +
		"Content-Transfer-Encoding: base64\r\nContent-Disposition: attachment; filename=mine\r\n\r\nYTogw6k=\r\n--b--\r\n"
	for _, test := range []struct {
		in         Input
		labels     []string
		name, text string
	}{
		{Input{Format: "HEAT_CFNTOOLS", UserData: "#!/bin/sh\r\necho é\n", Metadata: metadata, CFNEndpoint: "https://cfn.example/v1"},
			[]string{"cfn-userdata" + data, "loguserdata.py text/x-shellscript", "cfn-init-data" + data, "cfn-metadata-server" + data, "cfn-boto-cfg" + data},
			"cfn-userdata", "#!/bin/sh\r\necho é\n"},
		{Input{Format: "HEAT_CFNTOOLS", UserData: "#!/bin/sh\r\ntrue\r\n"}, []string{"cfn-userdata" + data, "loguserdata.py text/x-shellscript"},
			"cfn-userdata", "#!/bin/sh\ntrue\n"},
		{Input{Format: "HEAT_CFNTOOLS"}, []string{"cfn-userdata" + data, "loguserdata.py text/x-shellscript"}, "cfn-userdata", ""},
		{Input{Format: "SOFTWARE_CONFIG", UserData: "a: b\n\nc", Metadata: metadata}, []string{" text/plain", "cfn-init-data" + data}, "cfn-init-data", `{"a": 1}`},
		{Input{Format: "SOFTWARE_CONFIG", UserData: own}, []string{"mine text/cloud-config"}, "mine", "a: é"},
	} {
		message, err := Build(test.in)
		labels, texts := unpack(t, message)
		want := append([]string{"cloud-config text/cloud-config", "boothook.sh text/cloud-boothook", "part-handler.py text/part-handler"}, test.labels...)
		if err != nil || !slices.Equal(labels, want) || texts[test.name] != test.text {
			t.Errorf("%+v: parts %q, %s is %q, error %v", test.in, labels, test.name, texts[test.name], err)
		}
	}
}

func TestWithoutMIME(t *testing.T) {
	metadata := fields.Wrap("a", ir.Int(1))
	if got, _ := Build(Input{Format: "RAW", UserData: "é\r\n", Metadata: metadata}); got != "é\r\n" {
		t.Errorf("RAW gave %q", got)
	}
	got, _ := Build(Input{Format: "SOFTWARE_CONFIG", UserData: `{"ignition": {"version": "2.2.0"}, "storage": {"files": [{"path": "/x"}]}}`, Metadata: metadata})
	config, _ := ir.ParseJSON(got)
	if files := config.Get("storage", "files").Items(); len(files) != 3 || files[2].Get("contents", "source").Text() != "data:,%7B%22a%22:%201%7D" {
		t.Errorf("Ignition gave %s", got)
	}
}

func TestBadUserData(t *testing.T) {
	for _, text := range []string{`{"ignition": {"version": "3"}, "storage": [1]}`, "Content-Type: multipart/mixed; boundary=b\n\n--b\ncanary\n"} {
		_, err := Build(Input{Format: "SOFTWARE_CONFIG", UserData: text, Metadata: fields.Wrap("a", ir.Int(1))})
		if err == nil || strings.Contains(err.Error(), "canary") {
			t.Errorf("%q: error %v", text, err)
		}
	}
}

func FuzzUserDataSurvives(f *testing.F) {
	f.Add("#!/bin/sh\n--\r\n")
	f.Add("\xff\x00é\r")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Build(Input{Format: "SOFTWARE_CONFIG", UserData: text})
		message, _ := pack(Input{Format: "HEAT_CFNTOOLS", UserData: text})
		if IsASCII(text) {
			text = lineFeeds(text)
		}
		if _, texts := unpack(t, message); texts["cfn-userdata"] != text {
			t.Errorf("got %q", texts["cfn-userdata"])
		}
	})
}

func TestMultipartIsWhatPythonWrites(t *testing.T) {
	const want = "Content-Type: multipart/mixed; boundary=\"B\"\nMIME-Version: 1.0\n\n--B\n" +
		"Content-Type: text/x-shellscript; charset=\"us-ascii\"\nMIME-Version: 1.0\nContent-Transfer-Encoding: 7bit\n" +
		"Content-Disposition: attachment; filename=\"run.sh\"\n\n#!/bin/sh\necho hi\n\n--B\n" +
		"Content-Type: text/plain; charset=\"utf-8\"\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64\n\nw6k=\n\n--B--\n"
	got := joinMultipart([]Part{{"#!/bin/sh\necho hi\n", "x-shellscript", "run.sh"}, {Text: "é"}})
	if got = regexp.MustCompile(`={15}\d{19}==`).ReplaceAllString(got, "B"); got != want {
		t.Errorf("got %q", got)
	}
}
