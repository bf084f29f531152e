//go:build lab

package openstack_test

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestMain(m *testing.M) { labtest.Main(m) }

// eachScenario runs a test for the scenarios that cover every type, and for more.
func eachScenario(t *testing.T, test func(p *labtest.Project, name string, args ...string), more ...string) {
	for _, name := range append([]string{"networks", "servers", "storage"}, more...) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var args []string
			if name == "storage" {
				args = []string{"-P", "image_server=" + labtest.Serve(t, labtest.Scenario("image-build", "www"))}
			}
			test(labtest.NewProject(t), name, args...)
		})
	}
}

func TestScenariosMatchHeatsRecordings(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(p *labtest.Project, name string, args ...string) {
		p.Replay(name, labtest.Scenario(name), args...)
	})
}

func TestWhatHeatCannotDo(t *testing.T) {
	t.Parallel()
	p, ctx := labtest.NewProject(t), t.Context()
	stack, www := p.Stack("extras"), labtest.Serve(t, labtest.Scenario("image-build", "www"))
	apply := func(version string) ir.Value {
		args := []string{"apply", "extras.yaml", "--yes", "--format", "json", "--plain-state", "--show-secrets", "-P", "image_server=" + www, "-P", "version=" + version}
		return cloudtest.JSON(t, p.Hotc("testdata", append(args, stack...)...)).Get("outputs")
	}
	must := func(_ ir.Value, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	first := apply("1")
	if !strings.Contains(first.Get("private_key").Text(), "PRIVATE KEY") {
		t.Error("there is no private key")
	}
	must(p.Cloud.Service(cloud.ObjectStore).Put(ctx, cloud.Path("files é", "a", "b?"), ir.String("kept")))

	second, made := apply("2"), p.Snapshot()
	for _, key := range []string{"private_key", "server", "rule"} {
		p.Same(key, second.Get(key), first.Get(key))
	}
	p.Same("objects", second.Get("objects"), ir.String("1"))
	p.Same("image", ir.List(second.Get("image", "1"), second.Get("image", "2"), second.Get("image", "tags")), cloudtest.JSON(t, `[null, "set", []]`))
	p.Same("user data", made.Get("server extras", "user_data"), cloudtest.JSON(t, `["#!/bin/sh", "echo 2"]`))
	p.Same("container", made.Get("container files é", "x-container-meta-version"), ir.String("2"))
	p.Same("address pairs", ir.Int(int64(made.Get("port server-port-0", "allowed_address_pairs").Len())), ir.Int(1))
	p.Hotc("testdata", append([]string{"status", "--check"}, stack...)...)

	// Behind hotc's back, one resource is changed and another deleted.
	must(p.Cloud.Service(cloud.Compute).Put(ctx, cloud.Path("servers", second.Get("server").Text()), cloudtest.JSON(t, `{"server": {"name": "other"}}`)))
	must(ir.Null(), p.Cloud.Service(cloud.Network).Delete(ctx, cloud.Path("security-group-rules", second.Get("rule").Text())))
	if report, err := p.Command("testdata", append([]string{"status", "--check"}, stack...)...).CombinedOutput(); err == nil || !strings.Contains(string(report), "name") {
		t.Errorf("status --check gave %v:\n%s", err, report)
	}
	if third := apply("2"); ir.Equal(third.Get("rule"), second.Get("rule")) {
		t.Error("the deleted rule was not made again")
	}
	p.Hotc("testdata", append([]string{"destroy", "--yes"}, stack...)...)
	p.Same("after destroy", p.Snapshot(), ir.Map())
}

func TestRefusalsAreShownAtTheirLines(t *testing.T) {
	t.Parallel()
	p := labtest.NewProject(t)
	stack := p.Stack("refused")
	args := []string{"apply", "refused.yaml", "--yes", "--timeout", "3", "-P", "image_server=" + labtest.Serve(t, t.TempDir())}
	report, err := p.Command("testdata", append(args, stack...)...).CombinedOutput()
	for _, want := range []string{
		"refused.yaml:10:", "192.0.2.1", "request id req-", "refused.yaml:20:", `no flavor named "m1.vast"`, "refused.yaml:25:", "could not be imported",
	} {
		if err == nil || !strings.Contains(string(report), want) {
			t.Errorf("no %q after %v in:\n%s", want, err, report)
		}
	}
	p.Hotc("testdata", append([]string{"destroy", "--yes"}, stack...)...)
	p.Same("after destroy", p.Snapshot(), ir.Map())
}

func TestAVolumeGoesOnlyOnceItHasABackup(t *testing.T) {
	s := newSoftwareStack(t, "testdata/backup.yaml")
	id, ctx := s.apply().Get("id"), t.Context()
	admin, quota := s.Admin().Service(cloud.BlockStorage), cloud.Path("os-quota-sets", s.Cloud.ProjectID)
	if _, err := admin.Put(ctx, quota, cloudtest.JSON(t, `{"quota_set": {"backups": 0}}`)); err != nil {
		t.Fatal(err)
	}
	report, err := s.Command(".", append([]string{"destroy", "--yes", "--timeout", "2"}, s.flags...)...).CombinedOutput()
	if err == nil || !strings.Contains(string(report), "number of backups") {
		t.Errorf("destroy gave %v:\n%s", err, report)
	}
	s.Same("the volume", s.apply().Get("id"), id)

	if err := admin.Delete(ctx, quota); err != nil {
		t.Fatal(err)
	}
	s.destroyAll()
	cinder := s.Cloud.Service(cloud.BlockStorage)
	backups, err := cinder.List(ctx, "/backups/detail", "backups")
	if err != nil || len(backups) != 1 || backups[0].Get("status").Text() != "available" {
		t.Fatalf("the backups are %s (%v)", backups, err)
	}
	if err := cinder.Delete(ctx, cloud.Path("backups", backups[0].Get("id").Text())); err != nil {
		t.Error(err)
	}
}
