package driver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/sim"
)

const template = `heat_template_version: 2021-04-16
resources:
  old: {type: OS::Nova::Server, properties: {flavor: small, image: gone, networks: [network: n]}}
  new: {type: OS::Nova::Server, properties: {flavor: small, image: here, networks: [network: n]}}
  silenced: {type: OS::Nova::Server, properties: {flavor: odd, image: here, networks: [network: n]}} # hotc:ignore not-in-cloud
`

func previewOf(changes ...runtime.Change) runtime.Result { return runtime.Result{Changes: changes} }

func TestTheCloudIsAskedOnlyIfThereIsWork(t *testing.T) {
	inFolderWith(t, template)
	asked, cloud := 0, &catalog.Target{Quotas: map[string]int64{"instances": 0}}
	available := func(context.Context, Location, *ir.Graph) (*catalog.Target, error) { asked++; return cloud, nil }
	memory := sim.New(sim.Options{StateDir: t.TempDir()})
	open := func(context.Context, Location) (runtime.Backend, error) { return memory, nil }
	d := driverWith(t, Backend{Name: "b", Open: open, Available: available})
	apply := func() (runtime.Result, error) {
		run, err := d.Prepare(t.Context(), requestFor("b"))
		if err != nil {
			t.Fatal(err, run.Checked.Diagnostics)
		}
		return run.Apply(t.Context())
	}
	if result, err := apply(); !errors.Is(err, runtime.ErrFailed) || !ir.HasErrors(result.Diagnostics) || len(result.Changes) > 0 {
		t.Errorf("with no quota: %v, %+v", err, result)
	}
	cloud.Quotas = nil
	for range 2 {
		if result, err := apply(); err != nil || asked != 2 {
			t.Errorf("asked %d times: %v, %v", asked, err, result.Diagnostics)
		}
	}
}

func TestTheLiveCheckCountsWhatTheRunAsksFor(t *testing.T) {
	inFolderWith(t, template)
	for name, c := range map[string]struct {
		old       runtime.Change
		instances int64
		want      string // a part of the only finding
	}{
		"a kept server has outlived its image":  {runtime.Change{Action: runtime.Keep}, 2, ""},
		"an update looks up no image":           {runtime.Change{Action: runtime.Update, Because: []string{"name"}}, 2, ""},
		"nor does a resize":                     {runtime.Change{Action: runtime.Update, Because: []string{"flavor"}}, 2, ""},
		"a rebuild does":                        {runtime.Change{Action: runtime.Update, Because: []string{"user_data"}, Erases: true}, 2, "the cloud"},
		"a replacement may not be needed":       {runtime.Change{Action: runtime.Replace, Possible: true}, 2, ""},
		"a replacement needs the image":         {runtime.Change{Action: runtime.Replace}, 2, "the cloud"},
		"only new servers count against quotas": {runtime.Change{Action: runtime.Keep}, 1, "is 1, and this run needs at least 2"},
	} {
		c.old.Address = "old"
		cloud := &catalog.Target{Flavors: []catalog.Item{{Name: "small"}}, Images: []catalog.Item{{Name: "here"}}, Quotas: map[string]int64{"instances": c.instances}}
		available := func(context.Context, Location, *ir.Graph) (*catalog.Target, error) { return cloud, nil }
		run, err := driverWith(t, Backend{Name: "b", Available: available}).Prepare(t.Context(), requestFor("b"))
		if err != nil {
			t.Fatal(err, run.Checked.Diagnostics)
		}
		found := run.checkLive(t.Context(), previewOf(c.old, runtime.Change{Address: "new", Action: runtime.Create}, runtime.Change{Address: "silenced", Action: runtime.Create}))
		if len(found) != min(1, len(c.want)) {
			t.Errorf("%s: got %v", name, found)
		}
		for _, d := range found {
			if !strings.Contains(d.Message, c.want) || strings.Contains(d.Message+d.Effect+d.Help, "target") {
				t.Errorf("%s: got %q, with the help %q", name, d.Message, d.Help)
			}
		}
	}
}

func TestAServerOutlivesWhatItsNamesStoodFor(t *testing.T) {
	inFolderWith(t, `heat_template_version: 2021-04-16
parameters:
  image: {type: string, default: debian, constraints: [custom_constraint: glance.image]}
resources:
  vm: {type: OS::Nova::Server, properties: {flavor: small, image: {get_param: image}, networks: [network: n]}}
`)
	small, diskless := []catalog.Item{{Name: "small", RAM: 512}}, []catalog.Item{{Name: "small", Disk: new(0)}}
	resize, rename := runtime.Change{Action: runtime.Update, Because: []string{"flavor"}}, runtime.Change{Action: runtime.Update, Because: []string{"name"}}
	for name, c := range map[string]struct {
		cloud   catalog.Target
		quiet   runtime.Change
		finding string // for a create
	}{
		"withdrawn":   {catalog.Target{Flavors: small, Images: []catalog.Item{}}, resize, "not-in-cloud"},
		"now larger":  {catalog.Target{Flavors: small, Images: []catalog.Item{{Name: "debian", MinRAM: 1024}}}, resize, "image-too-large"},
		"has no disk": {catalog.Target{Flavors: diskless}, rename, "flavor-without-disk"},
	} {
		available := func(context.Context, Location, *ir.Graph) (*catalog.Target, error) { return &c.cloud, nil }
		run, err := driverWith(t, Backend{Name: "b", Available: available}).Prepare(t.Context(), requestFor("b"))
		if err != nil {
			t.Fatal(err, run.Checked.Diagnostics)
		}
		check := func(change runtime.Change) []ir.Diagnostic {
			change.Address = "vm"
			return run.checkLive(t.Context(), previewOf(change))
		}
		if kept, made := check(c.quiet), check(runtime.Change{Action: runtime.Create}); len(kept) != 0 || len(made) != 1 || made[0].Rule != c.finding {
			t.Errorf("%s: an update gets %v, and a create %v", name, kept, made)
		}
	}
}

func TestOnlyWhatIsToBeMadeNeedsItsService(t *testing.T) {
	inFolderWith(t, template)
	available := func(context.Context, Location, *ir.Graph) (*catalog.Target, error) {
		return &catalog.Target{Services: map[string]catalog.Availability{"nova": catalog.Absent}}, nil
	}
	run, err := driverWith(t, Backend{Name: "b", Available: available}).Prepare(t.Context(), requestFor("b"))
	if err != nil {
		t.Fatal(err, run.Checked.Diagnostics)
	}
	for action, refused := range map[runtime.Action]bool{runtime.Keep: false, runtime.Create: true, runtime.Replace: true} {
		found := run.checkLive(t.Context(), previewOf(runtime.Change{Address: "old", Action: action}))
		if ir.HasErrors(found) != refused || refused && !strings.Contains(found[0].Help, "set compute_region_name") {
			t.Errorf("%s: got %v", action, found)
		}
	}
}

func TestAPreviewSaysWhatItTakesOfTheQuota(t *testing.T) {
	inFolderWith(t, template)
	cloud := &catalog.Target{Flavors: []catalog.Item{{Name: "small", VCPUs: 2, RAM: 512}}, Quotas: map[string]int64{"instances": 5, "cores": 9, "ram": -1, "volumes": 3}}
	available := func(context.Context, Location, *ir.Graph) (*catalog.Target, error) { return cloud, nil }
	run, err := driverWith(t, Backend{Name: "b", Available: available}).Prepare(t.Context(), requestFor("b"))
	if err != nil {
		t.Fatal(err, run.Checked.Diagnostics)
	}
	preview := runtime.Result{Changes: []runtime.Change{{Address: "old", Action: runtime.Keep}, {Address: "new", Action: runtime.Create}}}
	run.checkLive(t.Context(), preview)
	run.Settings.Confirm = func(shown runtime.Result) bool {
		return slices.Equal(shown.Quota, []runtime.QuotaUse{{Name: "cores", Takes: 2, Left: 9}, {Name: "instances", Takes: 1, Left: 5}})
	}
	if !run.checkingFirst(func(runtime.Result) bool { return true }).Confirm(preview) {
		t.Errorf("the quota is %v", run.withQuota(preview).Quota)
	}
}

func TestWhichCreatesTakeQuota(t *testing.T) {
	for because, want := range map[string]bool{"(it was deleted outside hotc)": true, runtime.BecauseUnfinished: false} {
		if _, got := demandOf(runtime.Change{Action: runtime.Create, Because: []string{because}}, ""); got != want {
			t.Errorf("%s: got %v", because, got)
		}
	}
}
