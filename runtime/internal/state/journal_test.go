package state

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
)

func TestAStateThatSeemedNewOverwritesNone(t *testing.T) {
	s := &storetest.Memory{}
	misled, earlier := open(t, at(s, "")), open(t, at(s, ""))
	earlier.Put(root())
	check(t, earlier.Close(t.Context()))
	before := s.Objects()
	misled.Put(root())
	if err := errors.Join(misled.Sync(t.Context()), misled.Close(t.Context())); !errors.Is(err, fs.ErrExist) || !reflect.DeepEqual(s.Objects(), before) {
		t.Errorf("the second state was written (%v)", err)
	}
}
