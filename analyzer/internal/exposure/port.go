package exposure

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/neutron"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "open-port",
	Summary:  "an administrative or database port, or every port, that is open to the world",
	Severity: ir.Info,
	Run:      findOpenPorts,
})

// An opening is a rule that lets traffic in from addresses, and not from a group.
type opening struct {
	at        property.Field // the rule
	remote    property.Field // null for every address
	protocol  string         // "" for all
	low, high ir.Value
}

func findOpenPorts(pass *rule.Pass) {
	for p := range property.Made(pass, neutron.SecurityGroup, neutron.SecurityGroupRule) {
		for _, f := range neutron.Filters(property.ForChecks(p)) {
			if f.Get("direction").Text() == "ingress" && python.Truth(f.RemoteGroup.Value) == ir.No && f.Get("protocol").IsKnown() {
				low, high := f.Ports()
				at := property.FieldOf(p.Node, f.Field)
				report(pass, opening{at, at.Key("remote_ip_prefix"), neutron.Protocol(f.Value), low.Value, high.Value})
			}
		}
	}
	for p := range property.Made(pass, aws.SecurityGroup) {
		for _, r := range p.Key("SecurityGroupIngress").Elements() {
			if r.Key("SourceSecurityGroupId").Filled() == ir.No && r.Key("SourceSecurityGroupName").Filled() == ir.No && r.Get("IpProtocol").IsKnown() {
				report(pass, fromAWS(r))
			}
		}
	}
}

func fromAWS(r property.Field) opening {
	port := func(key string) ir.Value {
		v := r.Get(key)
		if n, isNumber := python.ParseInt(v.Text()); isNumber && n.Int() < 0 {
			return ir.Null()
		} else if isNumber {
			return n.Like(v)
		}
		return v
	}
	o := opening{r, r.Key("CidrIp"), neutron.Protocol(fields.Wrap("protocol", r.Get("IpProtocol"))), port("FromPort"), port("ToPort")}
	if r.Get("FromPort").IsNull() && r.Get("ToPort").IsNull() {
		o.remote = property.Field{} // Heat drops the range of a rule with no ports
	}
	return o
}

func report(pass *rule.Pass, o opening) {
	what := o.exposes()
	if what == "" || !o.remote.IsNull() && !isWorld(o.remote.Value) {
		return
	}
	d := o.at.Findingf("%s opens %s to the world", property.Name(o.at.Node), what)
	switch {
	case !o.remote.IsNull():
		d = o.remote.Note(d, "%s takes in the whole internet, or a large part of it", o.remote.Value)
	case o.at.Get("CidrIp").Truthy():
		d.Label = "Heat ignores CidrIp in a rule with no ports"
	default:
		d.Label = "a rule with no remote is for every address"
	}
	d.Effect = "anyone who has a route to a server in the group can connect"
	pass.Report(o.at.Node, d.Helpf("limit the rule to the addresses or the group that need it"))
}

var globalIPv6 = netip.PrefixFrom(netip.AddrFrom16([16]byte{0x20}), 3)

// isWorld reports whether a range is wider than any that one owner has. So the world in halves or quarters counts too.
func isWorld(remote ir.Value) bool {
	const widestIPv4, widestIPv6, firstMulticast = 8, 12, 224
	prefix, err := netip.ParsePrefix(remote.Text())
	switch prefix = prefix.Masked(); {
	case err != nil:
		return false
	case prefix.Addr().Is4():
		return prefix.Bits() < widestIPv4 && prefix.Addr().As4()[0] < firstMulticast
	}
	return prefix.Bits() < widestIPv6 && prefix.Overlaps(globalIPv6)
}

// exposes says what the rule lets in that should not be public, or gives "".
func (o opening) exposes() string {
	const highest = 65535
	switch o.protocol {
	case "", "0", "ip", "hopopt": // firewalls take protocol 0 for all
		return "every port"
	case "tcp", "udp":
	default:
		return ""
	}
	if o.low.IsNull() && o.high.IsNull() || o.low.IsNumber() && o.low.Int() <= 1 && o.high.Int() == highest {
		return "every " + strings.ToUpper(o.protocol) + " port"
	}
	var names []string
	for _, s := range services {
		if s.protocol == o.protocol && o.low.IsNumber() && o.low.Int() <= s.port && s.port <= o.high.Int() {
			names = append(names, fmt.Sprintf("%s (%d)", s.name, s.port))
		}
	}
	switch {
	case names == nil:
		return ""
	case o.low.IsSecret() || o.high.IsSecret():
		return "an administrative or database port"
	case len(names) > 3:
		names = append(names[:3], "more")
	}
	return phrase.Join(names, "and")
}

// services are those for running a machine or holding its data.
var services = []struct {
	protocol string
	port     int64
	name     string
}{
	{"tcp", 22, "SSH"}, {"tcp", 23, "Telnet"}, {"tcp", 135, "Windows RPC"}, {"tcp", 139, "NetBIOS"}, {"udp", 161, "SNMP"},
	{"tcp", 445, "SMB"}, {"udp", 623, "IPMI"}, {"tcp", 1433, "SQL Server"}, {"tcp", 1521, "Oracle"}, {"tcp", 2049, "NFS"},
	{"udp", 2049, "NFS"}, {"tcp", 2181, "ZooKeeper"}, {"tcp", 2375, "Docker"}, {"tcp", 2376, "Docker"}, {"tcp", 2379, "etcd"},
	{"tcp", 2380, "etcd"}, {"tcp", 3306, "MySQL"}, {"tcp", 3389, "RDP"}, {"udp", 3389, "RDP"}, {"tcp", 5432, "PostgreSQL"},
	{"tcp", 5900, "VNC"}, {"tcp", 5901, "VNC"}, {"tcp", 5984, "CouchDB"}, {"tcp", 5985, "WinRM"}, {"tcp", 5986, "WinRM"},
	{"tcp", 6379, "Redis"}, {"tcp", 6443, "the Kubernetes API"}, {"tcp", 9042, "Cassandra"}, {"tcp", 9200, "Elasticsearch"},
	{"tcp", 10250, "the kubelet"}, {"tcp", 11211, "memcached"}, {"udp", 11211, "memcached"}, {"tcp", 27017, "MongoDB"},
}
