package neutron

import "testing"

func TestFactsCanBeRead(t *testing.T) {
	if err := facts.Verify(); err != nil {
		t.Fatal(err)
	}
}
