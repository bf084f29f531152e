package builtin

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// made is a stack of the resources that a test has created.
type made struct {
	provider.Stack
	byID map[string]*provider.Resource
}

func (m made) Find(id string) (*provider.Resource, bool) { return m.byID[id], m.byID[id] != nil }

func (m made) create(t *testing.T, typeName, properties string, secret bool) (*provider.Resource, error) {
	t.Helper()
	v, err := ir.ParseJSON(properties)
	if err != nil {
		t.Fatal(err)
	}
	p := Providers(m, false)["OS::Heat::"+typeName]
	r := &provider.Resource{Name: "name", Properties: v.SecretIf(secret)}
	err = p.Create(t.Context(), r)
	m.byID[r.ID] = r
	return r, err
}

func TestRandomString(t *testing.T) {
	m := made{byID: map[string]*provider.Resource{}}
	for properties, want := range map[string]string{
		`"length": 40, "character_classes": [{"class": "hexdigits", "min": 1}]`:                                                   `^[0-9A-F]{40}$`,
		`"length": 3, "character_classes": [{"class": "digits", "min": 1}], "character_sequences": [{"sequence": "é", "min": 2}]`: `^(éé\d|é\dé|\déé)$`,
		`"length": 1, "character_classes": [{"class": "digits", "min": 2}]`:                                                       `more than its length`,
		`"length": 1, "character_classes": []`:                                                                                    `no characters`,
		`"length": 1, "character_sequences": [{"sequence": "", "min": 1}]`:                                                        `no characters`,
	} {
		r, err := m.create(t, "RandomString", "{"+properties+"}", false)
		got := r.Attributes.Get("value").Text()
		if err != nil {
			got = err.Error()
		} else if !r.Reference.IsSecret() || r.Reference.Text() != got {
			t.Errorf("%s: the reference is %v", properties, r.Reference)
		}
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: got %q, want %s", properties, got, want)
		}
	}
}

func TestMultipartGathersConfigs(t *testing.T) {
	m := made{byID: map[string]*provider.Resource{}}
	cloud, _ := m.create(t, "CloudConfig", `{"cloud_config": {"password": "p"}}`, true)
	inner, _ := m.create(t, "MultipartMime", `{"parts": [{"config": "`+cloud.ID+`"}, {"config": "é", "filename": "é.txt", "subtype": "plain"}]}`, false)
	outer, err := m.create(t, "MultipartMime", `{"parts": [{"config": "`+inner.ID+`", "type": "multipart"}, {"config": "x", "filename": "boot.sh"}]}`, false)
	text, _ := contract.Configs(m)(outer.ID)
	want := []userdata.Part{
		{Text: "#cloud-config\npassword: p\n", Subtype: "plain"}, {Text: "é", Subtype: "plain", FileName: "é.txt"}, {Text: "x", Subtype: "boot", FileName: "boot.sh"},
	}
	if got := userdata.SplitMultipart(text.Text()); err != nil || !slices.Equal(got, want) || !text.IsSecret() {
		t.Errorf("got %q (%v), secret: %v", got, err, text.IsSecret())
	}
	_, err = m.create(t, "MultipartMime", `{"parts": [{"config": "x", "filename": "a\nX-Header: b"}]}`, false)
	if err == nil || !strings.Contains(err.Error(), "one line") {
		t.Errorf("a file name of two lines gave %v", err)
	}
}
