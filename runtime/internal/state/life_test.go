package state

import (
	"slices"
	"testing"

	"github.com/hotc-project/hotc/runtime"
)

func TestOnlyASuccessfulCreateMakesAResource(t *testing.T) {
	for _, step := range transitions {
		for _, from := range step.from {
			if made := from.Made() || from == Creating && step.on == Match; step.to.Made() != made {
				t.Errorf("%s leads to %s", from, step.to)
			}
		}
	}
}

func TestARefusedDeleteCanBeTakenBack(t *testing.T) {
	r := &Record{Life: Ready}
	r.On(Delete)
	if r.Failed("it has snapshots"); r.Life != Deleting || r.Condition() != runtime.Broken {
		t.Errorf("after the refusal it is %s, %s", r.Life, r.Condition())
	}
	if r.On(Match); r.Life != Ready || r.Condition() != runtime.Complete {
		t.Errorf("once it is kept it is %s, %s", r.Life, r.Condition())
	}
}

func TestRecordsOfFormat1(t *testing.T) {
	for flags, want := range map[string]struct {
		life      Life
		condition runtime.Condition
	}{
		`"condition":"incomplete"`:                                               {Creating, runtime.Incomplete},
		`"condition":"failed","reason":"no"`:                                     {CreateFailed, runtime.Broken},
		`"condition":"incomplete","deleting":true,"obsolete":true`:               {Discarding, runtime.Obsolete},
		`"condition":"complete","created":true`:                                  {Ready, runtime.Complete},
		`"condition":"complete","created":true,"obsolete":true`:                  {Ready, runtime.Obsolete},
		`"condition":"failed","created":true,"reason":"no","unfinished":{}`:      {Updating, runtime.Broken},
		`"condition":"incomplete","created":true,"stack":{}`:                     {Updating, runtime.Incomplete},
		`"condition":"complete","created":true,"obsolete":true,"prepared":true`:  {Yielded, runtime.Obsolete},
		`"condition":"failed","created":true,"deleting":true,"reason":"no"`:      {Deleting, runtime.Broken},
		`"condition":"incomplete","created":true,"retired":true,"deleting":true`: {Retiring, runtime.Incomplete},
		`"condition":"complete","created":true,"retired":true,"due":true`:        {Retired, runtime.Complete},
	} {
		b, err := decodeFormat1([]byte(`{"records":[{"mark":"m","type":"OS::Nova::Server","id":"i","properties":{"name":"n"},` + flags + `}]}`))
		check(t, err)
		r := b.Records[0]
		if r.Life != want.life || r.Condition() != want.condition || r.ID != "i" || r.Properties.Get("name").Text() != "n" ||
			slices.Contains(r.Touched, "networks") != (r.Life == Yielded) || (r.Due != "") != (r.Life == Retired) {
			t.Errorf("%s became %+v", flags, r)
		}
	}
}
