package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAMissingRegionIsAFinding(t *testing.T) {
	keystone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Subject-Token", "token")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, strings.ReplaceAll(`{"token": {"project": {"id": "p"}, "catalog": [{"type": "compute", "endpoints": [
			{"interface": "public", "region_id": "north", "url": "HERE"}, {"interface": "public", "region_id": "south", "url": "HERE"}]}]}}`, "HERE", "http://"+r.Host))
	}))
	defer keystone.Close()
	dir := folderWith(t, map[string]string{
		"main.yaml":   "heat_template_version: 2021-04-16\nresources: {a: {type: OS::Heat::None}}",
		"clouds.yaml": fmt.Sprintf("clouds: {two: {auth: {auth_url: '%s/v3', user_id: u, password: p, project_id: p}}}", keystone.URL),
	})
	for _, command := range []string{"preview main.yaml --backend openstack", "apply main.yaml --existing --yes --backend heat", "destroy --yes --backend openstack"} {
		output, status := runHotc(t, dir, strings.Fields(command+" --stack s --os-cloud two --format json")...)
		// The regions are in the finding, in the field error, and on standard error.
		if status != exitFailed || !strings.Contains(output, `"rule": "login"`) || strings.Count(output, "south") != 3 {
			t.Errorf("%s exits %d:\n%s", command, status, output)
		}
	}
}
