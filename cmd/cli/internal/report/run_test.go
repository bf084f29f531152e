package report

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
)

func TestTheWordsOfARun(t *testing.T) {
	where := Where{"web", runtime.Site{Backend: "openstack", Project: "demo", Region: "RegionOne"}}
	changes := []runtime.Change{
		{Address: "a", Type: "T", Action: runtime.Create, Because: []string{"(it was deleted outside hotc)"}},
		{Address: "b", Type: "T", Action: runtime.Create, External: true},
		{Address: "c", Type: "T", Action: runtime.Replace, Because: []string{"size", "(type)", "(it failed)"}, Possible: true, Erases: true},
		{Address: "d", Type: "T", Action: runtime.Replace, Because: []string{"(type)"}, Retained: true},
		{Address: "e", Type: "T", Action: runtime.Delete, Retained: true},
		{Address: "f", Type: "T", Action: runtime.Keep, From: "old"},
	}
	var text strings.Builder
	p := NewPrinter(&text, false)
	p.Done(where, changes)
	p.Done(where, changes[5:])
	p.Resources([]runtime.Resource{{Address: "g", Type: "T", ID: "1", Condition: runtime.Complete, Faulty: true, Reason: "no valid host"}})
	p.Question(where, []ir.Address{"c", "db/0/data"})
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	const want = `web: 1 created, 1 read, 2 replaced, 1 let go, 1 moved (backend openstack, project demo, region RegionOne)
web: 1 moved (backend openstack, project demo, region RegionOne)
  faulty  g  T  1  no valid host
Lose the data of "c", "db/0/data" for good, and go ahead with stack "web" (backend openstack, project demo, region RegionOne)? [y/N] `
	if text.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &text, want)
	}
}
