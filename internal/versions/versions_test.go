package versions

import "testing"

func TestVersions(t *testing.T) {
	for _, v := range All() {
		if Of(v.Date) != v || v.CodeName != "" && Of(v.CodeName) != v || v.IsHOT() != (v.Date > "2013") {
			t.Errorf("version %s is not found as itself", v.Date)
		}
	}
	if Of("") != nil || Of("2016-01-01") != nil {
		t.Error("found a version that does not exist")
	}
	for key, want := range map[string]bool{"get_param": true, "Fn::Join": true, "make_url": false, "equals": false} {
		if got := Of("newton").Knows(key); got != want {
			t.Errorf("newton calls %s: %v", key, got)
		}
	}
}
