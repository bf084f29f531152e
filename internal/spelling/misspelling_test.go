package spelling_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/ir"
)

func TestMisspellingsAndOtherNames(t *testing.T) {
	for _, c := range []struct {
		pairs         string // typed/meant
		keyword, name bool   // whether it is edited as a word of Heat's, and as an author's
	}{
		{`get_parm/get_param flavour/flavor db_pasword/db_password imgae/image gte_param/get_param get_atr/get_attr
			netwerk/network netwprk/network serverr/server passwor/password key_nme/key_name db-host/db_host
			dbhost/db_host DbHost/dbhost OS::Nova:Server/OS::Nova::Server KeyNmae/KeyName sevrer1/server1 adress/address`, true, true},
		{`resource/resources fixed_ip/fixed_ips get_paran/get_param sise/size nodea/nodeb server/servera serverb/server
			http_port/https_port dbhost/lbhost mydbhost/mylbhost mysql_host/mssql_host vlan_id/vxlan_id pod_cidr/prod_cidr
			node_name/mode_name db_dsn/db_dns xvdb/xvdc sync_url/async_url route_id/router_id`, true, false},
		{`vol2/vol1 eth0/eth1 server/server1 node12/node21 ipv6_cidr/ipv4_cidr net1_1/net11 lb_password/db_password
			LbPassword/DbPassword LBPassword/DBPassword web_a/web_b webA/webB webA/web web_a/web_aa link_ab/link_ba
			vip_address/ip_address disk_vdb/disk_vdc min_size/max_size dev_net/prod_net zone_i/zone_ii`, false, false},
	} {
		for pair := range strings.FieldsSeq(c.pairs) {
			typed, meant, _ := strings.Cut(pair, "/")
			d := ir.Errorf("rule", ir.NewFile("f", typed).Line(1), "unknown").Suggest(typed, []string{meant})
			if keyword, name := len(d.Edits) > 0, spelling.IsMisspelling(typed, meant); keyword != c.keyword || name != c.name {
				t.Errorf("%s: edited as a keyword: %v, as a name: %v", pair, keyword, name)
			}
		}
	}
}

func TestNearest(t *testing.T) {
	for _, c := range []struct {
		name, candidates, best string
		certain                bool
	}{
		{"flavour", "image flavor", "flavor", true},
		{"imgae", "image name", "image", true},
		{"IMAGE", "images image", "image", true},
		{"сервер", "сервис серверы", "серверы", true},
		{"netwrk", "network network", "network", true},
		{"scurity_grups", "security_groups", "security_groups", false},
		{"port3", "port2 port1", "port1", false},
		{"nat", "net", "net", false},
		{"a", "b", "", false},
		{"image", "image", "", false},
		{"volume", "network subnet", "", false},
		{strings.Repeat("a", 200), strings.Repeat("a", 201), "", false},
	} {
		candidates := strings.Fields(c.candidates)
		for range 2 { // their order does not count
			if best, certain := spelling.Nearest(c.name, candidates); best != c.best || certain != c.certain {
				t.Errorf("%s among %v: got %q, %v", c.name, candidates, best, certain)
			}
			slices.Reverse(candidates)
		}
	}
}
