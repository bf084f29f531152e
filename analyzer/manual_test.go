package analyzer_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const waysToOpenSSH = `heat_template_version: 2021-04-16
resources:
  plain: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: tcp, port_range_min: 22, port_range_max: 22, remote_ip_prefix: 0.0.0.0/0}]}}  # want error no-open-ssh
  no_remote: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: tcp, port_range_min: 22, port_range_max: 22}]}}  # want error no-open-ssh
  six: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: 6, ethertype: IPv6, port_range_min: 20, port_range_max: 25, remote_ip_prefix: "::/0"}]}}  # want error no-open-ssh
  no_ports: {type: OS::Neutron::SecurityGroup, properties: {rules: [{protocol: TCP, remote_ip_prefix: 0.0.0.0/1}]}}  # want error no-open-ssh
  no_protocol: {type: OS::Neutron::SecurityGroup, properties: {rules: [{remote_ip_prefix: 0.0.0.0/0}]}}  # want error no-open-ssh
  separate: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: g, port_range_min: 22, port_range_max: 22}}  # want error no-open-ssh-rule
  peers: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: g, remote_group: g}}
  office: {type: OS::Neutron::SecurityGroupRule, properties: {security_group: g, remote_ip_prefix: 198.51.100.0/24}}
  closed:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 22, port_range_max: 22, remote_ip_prefix: 10.0.0.0/8}
        - {protocol: tcp, port_range_min: 443, port_range_max: 443}
        - {protocol: icmp}
        - {remote_mode: remote_group_id}
        - {direction: egress}
`

func TestManualsPolicyFindsEachWayToOpenSSH(t *testing.T) {
	page, err := os.ReadFile("../docs/policies.md")
	if err != nil {
		t.Fatal(err)
	}
	var config string
	for block := range strings.SplitSeq(string(page), "```") {
		if strings.Contains(block, "name: no-open-ssh") {
			config = strings.TrimPrefix(block, "yaml\n")
		}
	}
	runCase(t, fixture{txtar.Parse([]byte("-- hotc.yaml --\n" + config + "-- main.yaml --\n" + waysToOpenSSH))})
}
