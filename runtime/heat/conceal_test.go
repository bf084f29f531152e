package heat

import (
	"encoding/json"
	"testing"
)

func TestOldSecretsInHeatsEventsAreMasked(t *testing.T) {
	const text = "resources: {v: {type: OS::Cinder::Volume, properties: {size: 2, name: new}}}"
	const sizes = `{"path":["size"],"before":1,"after":2}]`
	const masked, shown = `[{"path":["name"],"before":"******","after":"new"},` + sizes, `[{"path":["name"],"before":"canary","after":"new"},` + sizes
	for name, c := range map[string]struct {
		held
		want string
	}{
		"the note lists it":       {held{note: `"stack": "s", "secret_properties": {"OS::Cinder::Volume v": ["name"]},`}, masked},
		"the note lists another":  {held{note: `"stack": "s", "secret_inputs": true, "secret_properties": {"OS::Cinder::Volume w": ["name"]},`}, shown},
		"the note is too old":     {held{note: `"stack": "s", "secret_inputs": true,`}, masked},
		"a parameter was hidden":  {held{parameters: `"pw": "******"`}, masked},
		"a nested template hides": {held{files: `{"n.yaml": "{\"parameters\": {\"pw\": {\"hidden\": true}}}"}`}, masked},
		"it had no secrets":       {held{}, shown},
	} {
		t.Run(name, func(t *testing.T) {
			c.template = holding(`"v": {"properties": {"size": 1, "name": {"get_param": "pw"}}}`)
			c.resources = []made{{address: "v", kind: volume, properties: `{"size": 1, "name": "canary"}`}}
			s, b := c.serve(t)
			preview, err := b.Preview(s.Context(), request(t, text))
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := json.Marshal(preview.Changes[0].Diff); string(got) != c.want {
				t.Errorf("the diff is %s, want %s", got, c.want)
			}
		})
	}
}
