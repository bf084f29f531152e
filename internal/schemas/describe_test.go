package schemas

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir/catalog"
)

func TestDescriptionsNameWhatExists(t *testing.T) {
	keys := descriptionTable.Keys()
	if !slices.IsSorted(keys) {
		t.Error("descriptions.tsv is not sorted by key")
	}
	for _, key := range keys {
		path := strings.Split(key, ".")
		described := For(nil).Type(path[0])
		if described == nil {
			t.Fatalf("%s: no such type", key)
		}
		within := described.Properties
		for _, name := range path[1:] {
			if within.Elem != nil {
				within = within.Elem
			}
			field := within.Field(name)
			if field == nil {
				t.Fatalf("%s: no such property", key)
			}
			within = field.Type
		}
		if text := For(nil).Describe(path[0], path[1:]...); !strings.HasSuffix(text, ".") {
			t.Errorf("%s: %q is not a sentence", key, text)
		}
	}
}

func TestDescribeFallsBackOnTheTarget(t *testing.T) {
	disks := &catalog.FieldSchema{Type: "list", Items: &catalog.FieldSchema{Type: "map", Properties: map[string]*catalog.FieldSchema{
		"size": {Type: "integer", Description: "In GiB."},
	}}}
	c := For(&catalog.Target{Types: map[string]*catalog.TypeSchema{
		"Acme::Box":        {Description: "A box.", Properties: map[string]*catalog.FieldSchema{"disks": disks}},
		"OS::Nova::Server": {Description: "The cloud's words."},
	}})
	for _, test := range []struct{ key, want string }{
		{"Acme::Box", "A box."},
		{"Acme::Box.disks.size", "In GiB."},
		{"Acme::Box.lid", ""},
		{"Acme::Crate", ""},
		{"OS::Nova::Server", For(nil).Describe("OS::Nova::Server")},
	} {
		path := strings.Split(test.key, ".")
		if got := c.Describe(path[0], path[1:]...); got != test.want {
			t.Errorf("%s: got %q, want %q", test.key, got, test.want)
		}
	}
}
