package openstack

import (
	"errors"
	"testing"

	"github.com/hotc-project/hotc/internal/rekey"
	"github.com/hotc-project/hotc/runtime"
)

func TestARekeyWaitsItsTurn(t *testing.T) {
	const password, newKey = "password: {type: OS::Heat::RandomString}", "the-new-long-passphrase"
	p := newProject(t)
	rekey := func(b runtime.Backend) error {
		_, err := b.(rekey.Backend).Rekey(p.Context(), rekey.Request{Stack: "s", NewKey: newKey})
		return err
	}
	b, request := p.backend(), p.compile([]string{password})
	request.Confirm = func(runtime.Result) bool {
		if _, locked := errors.AsType[*runtime.LockedError](rekey(b)); !locked {
			t.Error("a rekey has run beside an apply")
		}
		return true
	}
	if _, err := b.Apply(p.Context(), request); err != nil {
		t.Fatal(err)
	}
	if err := rekey(b); err != nil {
		t.Fatal(err)
	}
	p.fails("it is encrypted", password)
	p.options.StateKey = newKey
	p.expect("with the new key", p.preview(password), "")
	p.expectSaid("<nil>")
}
