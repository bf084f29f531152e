package engine_test

import "testing"

func TestOnlyWhatAListingLacksIsRead(t *testing.T) {
	c := newCloud()
	request := resources(t, "g: {type: OS::Heat::ResourceGroup, properties: {count: 50, resource_def: {type: OS::Nova::Server, properties: {flavor: f, image: i}}}}")
	c.apply(t, request)
	c.reads = 0
	if _, log := c.apply(t, request); log != "" || c.reads != 2 {
		t.Errorf("with nothing to change it did %q, after %d reads; want a listing and a read", log, c.reads)
	}
	delete(c.objects, c.find("g/7"))
	if _, log := c.apply(t, request); log != "create g/7" {
		t.Errorf("after a deletion it did %q", log)
	}
}
