//go:build lab && labfull

package openstack_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

// three-tier is made by Heat, taken over, refactored and drifted, and nothing in it is ever made again.
func TestAStackOutlivesHeatARefactoringAndDrift(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(labtest.Scenario("three-tier"))); err != nil {
		t.Fatal(err)
	}
	h := madeByHeat(t, labtest.NewProject(t), folder, "three-tier", "main.yaml", "-e", "env.yaml")
	made := h.Snapshot()
	h.takeOver()
	h.Same("the cloud after the takeover", h.Snapshot(), made)

	before, moves := h.resources(), refactor(t, folder)
	var flags []string
	for from, to := range moves {
		flags = append(flags, "--move", from+"="+to)
	}
	for _, c := range h.run("apply", flags...).Get("changes").Items() {
		if c.Get("action").Text() != "keep" {
			t.Errorf("the refactoring has %s", c.PythonJSON())
		}
	}
	id := h.resources()
	for address, was := range before {
		outer, inner, _ := strings.Cut(address, "/")
		if to, moved := moves[outer]; moved {
			address = strings.TrimSuffix(to+"/"+inner, "/")
		}
		if id[address] != was {
			t.Errorf("%s has the id %q, and had %q", address, id[address], was)
		}
	}
	h.expectSettled(flags...)

	call(t, h.Project, cloud.Network, http.MethodPut, "/ports/"+id["web/0/port"], `{"port": {"security_groups": []}}`)
	call(t, h.Project, cloud.Network, http.MethodPost, "/security-group-rules",
		fmt.Sprintf(`{"security_group_rule": {"security_group_id": %q, "direction": "ingress", "protocol": "tcp"}}`, id["db_access"]))
	call(t, h.Project, cloud.Network, http.MethodPut, "/subnets/"+id["front/subnet"], `{"subnet": {"dns_nameservers": ["192.0.2.1"]}}`)
	call(t, h.Project, cloud.Network, http.MethodPut, "/floatingips/"+id["proxy_ip"], `{"floatingip": {"port_id": null}}`)
	call(t, h.Project, cloud.Compute, http.MethodPut, "/servers/"+id["database/server"], `{"server": {"name": "renamed"}}`)
	for _, command := range []string{"preview", "apply"} {
		var undone []string
		for _, c := range h.run(command).Get("changes").Items() {
			if action := c.Get("action").Text(); action != "keep" {
				undone = append(undone, action+" "+c.Get("address").Text())
			}
			if command == "preview" && slices.ContainsFunc(c.Get("diff").Items(), func(d ir.Value) bool { return !d.Get("drift").Bool() }) {
				t.Errorf("not all of this is drift: %s", c.PythonJSON())
			}
		}
		if want := "update database/server, update db_access, update front/subnet, update proxy_ip, update web/0/port"; strings.Join(undone, ", ") != want {
			t.Errorf("%s has %v, want %s", command, undone, want)
		}
	}
	h.expectTakenOver()
	h.Same("the cloud in the end", h.Snapshot(), made)
	h.destroy()
}

// resources returns the ids of the stack's resources, by address.
func (h *heir) resources() map[string]string {
	h.t.Helper()
	ids := map[string]string{}
	status := cloudtest.JSON(h.t, h.Hotc(h.folder, append([]string{"status", "--format", "json"}, h.stack...)...))
	for _, r := range status.Get("stacks").Items()[0].Get("resources").Items() {
		ids[r.Get("address").Text()] = r.Get("id").Text()
	}
	return ids
}

// refactor renames the database's node, moves the front network into a nested
// template and puts the proxy in a group. It returns the moves.
func refactor(t *testing.T, folder string) map[string]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, "main.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	cut := func(name, with string) (definition string) {
		whole := regexp.MustCompile(`(?m)^  ` + name + `:\n    type: .*\n(    .*\n)*`).FindString(text)
		_, definition, _ = strings.Cut(whole, "\n")
		text = strings.Replace(text, whole, strings.ReplaceAll(with, "DEFINITION", definition), 1)
		return definition
	}
	cut("db", "  database:\nDEFINITION")
	net, subnet := cut("front_net", "  front:\n    type: front.yaml\n"), cut("front_subnet", "")
	write(t, folder, "front.yaml", "heat_template_version: 2021-04-16\nresources:\n  net:\n"+net+"  subnet:\n"+strings.ReplaceAll(subnet, "front_net", "net")+
		"outputs:\n  net: {value: {get_resource: net}}\n  subnet: {value: {get_resource: subnet}}\n")
	proxy := cut("proxy", "  proxies:\n    type: OS::Heat::ResourceGroup\n    properties:\n      count: 1\n      resource_def:\nMEMBER")
	write(t, folder, "main.yaml", strings.NewReplacer(
		"MEMBER", regexp.MustCompile(`(?m)^ `).ReplaceAllString(proxy, "     "), "get_attr: [db, ", "get_attr: [database, ",
		"{get_resource: front_net}", "{get_attr: [front, net]}", "{get_resource: front_subnet}", "{get_attr: [front, subnet]}",
	).Replace(text))
	return map[string]string{"db": "database", "front_net": "front/net", "front_subnet": "front/subnet", "proxy": "proxies/0"}
}
