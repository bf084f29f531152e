package cloudinit

import "testing"

func TestFactsCanBeRead(t *testing.T) {
	if err := schemas.Verify(); err != nil {
		t.Error(err)
	}
}
