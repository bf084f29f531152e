package syntax

import "testing"

func TestIsPlain(t *testing.T) {
	for text, want := range map[string]bool{
		"web_1": true, "OS::Nova::Server": true, "größe": true, "two words": true,
		"": false, "yes": false, "22": false, "~": false, "a, b": false, "a: b": false, "a #b": false, " a": false, "*a": false, "'a'": false,
	} {
		if got := IsPlain(text); got != want {
			t.Errorf("IsPlain(%q) is %v", text, got)
		}
	}
}
