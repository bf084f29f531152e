# Awkward values, some right and some wrong. A pool is named after a custom constraint, a field, or a type's field;
# "[]" stands for an item of a list. A field with an empty pool is left alone. a×9 is nine times a.
# No service connects to any of these, and each host name is a reserved one.
# None has a character of four bytes: Heat cannot store a reason that quotes one, and the stack then never ends.

# These mean the same in any stack, so a type gets each of them in one base only.
once:
  string: ["", " ", " a", "a ", a b, é, "a\nb", "a\tb", a/b, "a,b", a.b, "7", a×64, a×65, a×255, a×256, é×255, a×1025]
  integer: [-1, 0, 1, 255, 65536, 2147483647, 2147483648, 4294967296, 9223372036854775808]
  number: [-1, 0, 0.5, 1, 2.5, 2147483648, 1.0e+39]
  admin_state_up: [false]
  description: ["", é, "a\nb", a×160, a×255, a×256, é×255, a×1025, a×65536]
  tags: [[a, a], [a, A], [""], [" "], [a b], ["a,b"], [a/b], [é], [a×60], [a×61], [a×255], [a×256], [7]]
  metadata: &pairs
    - {a: b}
    - {"": b}
    - {a: ""}
    - {a b: c}
    - {a/b: c}
    - {"a:b.c-d_e": f}
    - {é: a}
    - {a: é}
    - {a: 1}
    - {a: true}
    - {a: null}
    - {a: [b]}
    - {a: {b: c}}
    - {a: b, A: c}
    - {a×255: b}
    - {a×256: b}
    - {a: b×255}
    - {a: b×256}
    - {a: b×1024}
    - {a: [b×200, c×200]}
  extra_specs: *pairs
  specs: *pairs
  Nova::Flavor.extra_specs:
    [{"hw:cpu_policy": dedicated}, {"hw:cpu_policy": pinned}, {"hw:numa_nodes": 0}, {a: 1}, {a: true}, {a: [b]}, {a/b: c}, {"": a}, {a×256: b}, {a: b×256}, {a: ""}]
  Nova::Flavor.flavorid: [id-UNIQUE, auto, a b UNIQUE, " UNIQUE", a/UNIQUE, éUNIQUE, a×256]
  Nova::KeyPair.name: [a b UNIQUE, a.UNIQUE, a@UNIQUE, a/UNIQUE, a_UNIQUE, éUNIQUE, " UNIQUE", "UNIQUE ", "a:UNIQUE", a+UNIQUE]
  public_key: ["", ssh-rsa, ssh-rsa AAAA, not a key, ~/.ssh/id_rsa.pub, "-----BEGIN PUBLIC KEY-----"]
  personality: [{/etc/a: b}, {/etc/a: ""}, {"": b}, {a×256: b}, {/etc/a: b×10241}, {/etc/a: 1}, {/etc/a: é}]
  user_data: ["", "#!/bin/sh\ntrue\n", "#a×49000", "#a×49200", "#é×25000", "#a×65536"]
  reservation_id: [r-1, ""]
  admin_pass: ["", a b, é]
  config_drive: [true]
  diskConfig: [AUTO, MANUAL]
  scheduler_hints:
    - {group: web}
    - {group: ""}
    - {group: [a]}
    - {same_host: web}
    - {different_host: [web]}
    - {different_host: []}
    - {local_to_instance: web}
    - {build_near_host_ip: nowhere}
    - {cidr: "24"}
    - {query: 7}
    - {target_cell: ""}
    - {anything: [1]}
  Neutron::Net.value_specs:
    [{mtu: 1400}, {mtu: "1400"}, {mtu: 0}, {mtu: 67}, {mtu: -1}, {mtu: big}, {mtu: 1400.5}, {description: a}, {description: a×256}, {description: 7},
      {id: a}, {status: ACTIVE}, {name: b}, {subnets: []}, {port_security_enabled: maybe}]
  Neutron::Subnet.value_specs: [{description: a}, {description: a×256}, {cidr: 10.3.0.0/24}, {id: a}, {dns_publish_fixed_ip: 2}, {enable_dhcp: "no"}]
  Neutron::Port.value_specs:
    - {description: a×256}
    - {status: ACTIVE}
    - {port_security_enabled: false}
    - {extra_dhcp_opts: [{opt_name: mtu, opt_value: "1400"}]}
    - {extra_dhcp_opts: [{opt_name: mtu, opt_value: 1400}]}
    - {extra_dhcp_opts: [{opt_name: mtu}]}
    - {extra_dhcp_opts: [{opt_name: mtu, opt_value: "1400", ip_version: 5}]}
    - {extra_dhcp_opts: {mtu: "1400"}}
  value_specs: [{description: a}, {description: a×256}, {status: ACTIVE}]
  device_id: [a, a×255, a×256]
  device_owner: [mine, "compute:nova", a×256]
  dns_domain: [UNIQUE.example., UNIQUE.Example., a×63.example., 7.example., a.7., example., a_b.example.]
  alarm_actions: &actions
    - ["http://hook.example/a"]
    - ["https://hook.example:8443/a?b=c"]
    - ["http://hook.example/a", "http://hook.example/a"]
    - ["trust+http://hook.example/a"]
    - ["HTTP://hook.example/"]
    - ["ftp://hook.example/"]
    - ["mailto:a@lab.example"]
    - [hook.example/a]
    - ["http://[hook.example/"]
    - [""]
    - [7]
    - [null]
    - [["http://hook.example/a"]]
    - [{url: "http://hook.example/a"}]
  ok_actions: [["http://hook.example/a"], [hook.example], [""]]
  insufficient_data_actions: [["http://hook.example/a"], [scale_down], [null]]
  enabled: [false]
  repeat_actions: [false]
  severity: [critical]
  ttl: [1, 2147483647]
  expiration: ["2099-01-01T00:00:00", "2099-01-01T00:00:00Z", "2099-01-01", "2099-01-01T00:00:00+02:00", "2099-01-01 00:00"]

# These may agree or clash with the rest of a stack.
always:
  boolean: [true, false]
  ip_addr: &addresses
    [10.1.0.0, 10.1.0.1, 10.1.0.2, 10.1.0.10, 10.1.0.50, 10.1.0.160, 10.1.0.254, 10.1.0.255, 10.1.1.1, 10.2.0.10, 0.0.0.0, 127.0.0.1, 224.0.0.1,
      255.255.255.255, "fd00:1::", "fd00:1::1", "fd00:1::10", "fd00:2::1", "fe80::1", "::ffff:10.1.0.10"]
  net_cidr: &ranges
    [10.1.0.0/24, 10.1.0.5/24, 10.1.0.0/25, 10.1.0.128/25, 10.1.0.0/16, 10.1.0.0/29, 10.1.0.0/30, 10.1.0.0/31, 10.1.0.10/32, 10.2.0.0/24, 10.0.0.0/8,
      0.0.0.0/0, 0.0.0.0/24, 127.0.0.0/24, 224.0.0.0/24, 240.0.0.0/24, 10.1.0.0/255.255.255.0, "fd00:1::/64", "fd00:1::5/64", "FD00:1:0::/64",
      "fd00:1::/48", "fd00:1::/80", "fd00:1::/127", "fd00:1::/128", "::/0", "fe80::/64", "ff00::/64"]
  ip_or_cidr: [10.0.0.5/24, 10.0.0.0/24, 0.0.0.0/0, 224.0.0.18, "fd00:1::5", "::/0", 10.0.0.5/32]
  mac_addr: ["fa:16:3e:00:00:01", "FA-16-3E-00-00-02", fa16.3e00.0003, fa163e000004, "00:00:00:00:00:00", "ff:ff:ff:ff:ff:ff", "01:00:5e:00:00:01", "a:b:c:d:e:f"]
  dns_name: [web, Web, web-1, "7", a.b, web.lab.example., web.other.example., a×63, a×63.b×63.c×63.d×55]
  rel_dns_name: [web, a.b]
  cron_expression: ["* * * * *", "0 0 30 2 *", "* * * * * *", "@daily"]
  timezone: [UTC, Europe/Paris, ""]
  glance.image: [cirros]

  gateway_ip: [10.1.0.0, 10.1.0.1, 10.1.0.50, 10.1.0.254, 10.1.0.255, 10.2.0.1, 0.0.0.0, 10.1.0.1/24, 10.1.0.01, "", none, "fd00:1::", "fd00:1::1", "fe80::1"]
  Neutron::ExtraRoute.nexthop: *addresses
  Neutron::ExtraRoute.destination: [10.9.0.5/24, 10.9.0.5, 10.1.0.0/24, 0.0.0.0/0, default, 10.9.0.0/33, 10.9/16, "fd00:9::/64", ""]
  allocation_pools:
    - [{start: 10.1.0.1, end: 10.1.0.254}]
    - [{start: 10.1.0.2, end: 10.1.0.254}]
    - [{start: 10.1.0.2, end: 10.1.0.255}]
    - [{start: 10.1.0.9, end: 10.1.0.9}]
    - [{start: 10.1.0.99, end: 10.1.0.9}]
    - [{start: 10.1.0.9, end: 10.1.0.50}, {start: 10.1.0.50, end: 10.1.0.99}]
    - [{start: "fd00:1::10", end: "fd00:1::ff"}]
    - [{start: "fd00:1::", end: "fd00:1::ff"}]
  host_routes:
    - [{destination: 0.0.0.0/0, nexthop: 10.1.0.2}]
    - [{destination: 10.9.0.0/24, nexthop: 10.8.0.1}]
    - [{destination: "fd00:9::/64", nexthop: "fd00:1::2"}]
  dns_nameservers: [[192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4, 192.0.2.5, 192.0.2.6]]
  dns_nameservers[]: [192.0.2.1, "2001:db8::53", ns.example, "", 192.0.2.0/24, "192.0.2.1,192.0.2.2", "192.0.2.1:53", 192.0.2, 0.0.0.0, 7]
  prefixes: [[10.1.0.0/16, "fd00:1::/48"], [10.1.0.0/16, 10.1.0.0/24]]
  prefixlen: &lengths [0, 7, 8, 16, 19, 20, 28, 29, 31, 32, 33, 64, 129]
  min_prefixlen: *lengths
  max_prefixlen: *lengths
  default_prefixlen: *lengths
  Neutron::SecurityGroup.name: [default, Default, "", a×255, a×256]
  Neutron::SecurityGroup.protocol: [tcp, TCP, udp, icmp, icmpv6, ipv6-icmp, sctp, dccp, udplite, gre, vrrp, esp, ipip, any, all, "*", "", http, 0, 1, 6, 58, 112, 255, 256, -1, ipv6-frag]
  Neutron::SecurityGroupRule.protocol: [tcp, icmp, icmpv6, sctp, gre, vrrp, ipv6-route, "0", "6", "47", "58"]
  port_range_min: &ports [0, 1, 85, 255, 256, 65535]
  port_range_max: *ports
  security_groups: [[], [default], [default, default], [{get_param: shared_group}], [{get_param: shared_group}, {get_param: shared_group}], [""]]
  allowed_address_pairs: [[{ip_address: 10.0.0.5}]]
  external_gateway_info: [{network: public}, {network: public, enable_snat: false}, {network: ""}]
  target_tenant: ["", a b, a×255, a×256]
  physical_network: [physnet1, physnet2, "", a×65]
  segmentation_id: [0, 1, 4094, 4095, 16777215, 16777216, -1]
  Neutron::ProviderNet.segmentation_id: ["0", "4094", "4095", "16777216", "-1", "", ten, "1.5", "100:200"]

  size: [-1, 0, 1, 3, 2147483648]
  volume_size: [-1, 0, 2, 2147483648]
  boot_index: [-2, -1, 0, 1, 2, 256]
  device_name: &devices [vda, vdb, /dev/vda, /dev/vdc, /dev/sdb, /dev/xvdb, /dev/vdb1, vd b, /mnt/data, VDB, "", data, /dev/disk/by-id/a, a×256]
  mountpoint: *devices
  tag: ["", a b, a/b, "a,b", é, a×60, a×61]
  policies: [[], [affinity], [soft-affinity], [soft-anti-affinity], [affinity, anti-affinity]]
  Nova::Server.port_extra_properties: [{port_security_enabled: false}, {no_fixed_ips: true}, {mac_address: "00:00:00:00:00:00"}, {allowed_address_pairs: [{ip_address: 10.0.0.5}, {ip_address: 10.0.0.5}]}]

  protocol_port: [1, 22, 1025, 65535]
  connection_limit: [0, 1, 1000000, 2147483647, 2147483648]
  allowed_cidrs[]: [10.0.0.0/8, 10.0.0.5/24, 0.0.0.0/0, "fd00:1::/64"]
  allowed_cidrs: [[10.0.0.0/8, 10.0.0.0/8]]
  default_tls_container_ref: [{get_param: shared_certificates}, "", my-certificate]
  sni_container_refs: [[{get_param: shared_certificates}], [{get_param: shared_certificates}, {get_param: shared_certificates}], [""], [7]]
  session_persistence: [{type: SOURCE_IP}, {type: HTTP_COOKIE}, {type: APP_COOKIE, cookie_name: a}]
  cookie_name: ["", a b, a;b, a=b, "a,b", é, a×255, a×256]
  delay: &seconds [0, 1, 3, 2147483, 2147484, 2147483648]
  timeout: *seconds
  url_path: [/, "", health, /a b, "/a?b=c", "/a#b", /é, /a%20b, "http://www.example/", //a, /a×255, /a×2048]
  expected_codes: ["200", "200,202", "200, 202", 200-204, 204-200, "200-204,301", 2xx, "20", "999", "", 200 202, "200,"]
  redirect_url: ["http://www.example", www.example, /login, "ftp://www.example/", "https://", "https://www.example/a b", "https://www.example/é", "", "https://www.example/a×255"]
  position: [1, 2, 1.5, 2147483647, 2147483648]
  Octavia::L7Rule.key: ["", a b, "a:", a_b, é, a×255, a×256]
  Octavia::L7Rule.value: ["", a b, '"a b"', "(", "*.jpg", "[a-", "(?<=a)b", '\p{L}', a;b, é, "a\nb", a×255, a×256]

  Designate::Zone.name:
    [UNIQUE.example, UNIQUE., ., UNIQUE.EXAMPLE., a_b.UNIQUE.example., _a.UNIQUE.example., -a.UNIQUE.example., a-.UNIQUE.example., a..UNIQUE.example.,
      .UNIQUE.example., "*.UNIQUE.example.", é.UNIQUE.example., xn--9ca.UNIQUE.example., a b.UNIQUE.example., a×63.UNIQUE.example., a×64.UNIQUE.example.,
      0/25.UNIQUE.example., 7.UNIQUE.example., a×63.b×63.c×63.d×40.UNIQUE.example.]
  Designate::RecordSet.name:
    [www, www., www.UNIQUE.example, UNIQUE.example., "@", "", "*.UNIQUE.example.", a.*.UNIQUE.example., "*a.UNIQUE.example.", _a.UNIQUE.example., -a.UNIQUE.example.,
      WWW.UNIQUE.EXAMPLE., wwwUNIQUE.example., www.other.example., a×64.UNIQUE.example., a.b.UNIQUE.example., é.UNIQUE.example.]
  email: ["", admin, admin@lab, admin@lab.example., a.b@lab.example, a+b@lab.example, a@b@lab.example, "@lab.example", a b@lab.example, é@lab.example, a×64@lab.example, a×250@lab.example]
  records: [[]]

  payload: ["", " ", é, d29yZHM, "d29y ZHM=", "!!!!", a×10001, a×20001]
  algorithm: [aes, AES, des, 3des, rsa, RSA, dsa, ec, hmacsha256, rot13, "", a×256]
  bit_length: [-8, 0, 7, 8, 56, 128, 192, 255, 512, 1024, 2048, 32768]
  mode: [cbc, xts, gcm, "", a×256]
  Barbican::Order.payload_content_type: [application/octet-stream, text/plain, application/pkcs8, ""]
  pass_phrase: [a, ""]

  aggregation_method: [mean, avg, Mean, last, 95pct, 100pct, "rate:max", "rate:", ""]
  granularity: &periods [-1, 0, 1, 2147483648]
  evaluation_periods: *periods
  metrics: [[], [7], [a×32, a×32], [[a]]]
  field: ["", state, traits.a.b, a b]
  Aodh::EventAlarm.value: ["", a, "1.5", "true", "2027-01-01T00:00:00"]
  duration: [0, 1, 2147483648]

  # These name what only a cloud knows, need a service or an agent that the lab lacks, would show in other
  # projects, or would make Designate ask other hosts.
  alarm_queues: []
  ok_queues: []
  insufficient_data_queues: []
  availability_zone: []
  availability_zone_hints: []
  ca_id: []
  deployment_swift_data: []
  dhcp_agent_ids: []
  distributed: []
  flavor: []
  floating_ip_address: []
  Nova::Server.floating_ip: []
  ha: []
  hosts: []
  is_default: []
  is_public: []
  key_name: []
  l3_agent_ids: []
  masters: []
  nova_network: []
  primaries: []
  projects: []
  propagate_uplink_status: []
  Octavia::LoadBalancer.provider: []
  router_external: []
  security_services[]: []
  shared: []
  software_config_transport: []
  tenant_id: []
  tenants: []
  Designate::Zone.type: []
  Nova::KeyPair.user: []
  policies[]: []
  # Heat refuses these in any order but one for a certificate, which Barbican no longer takes.
  profile: []
  request_data: []
  request_type: []
  source_container_ref: []
  subject_dn: []
  # These are Heat's own, and reach no service.
  flavor_update_policy: []
  image_update_policy: []
  user_data_format: []
  user_data_update_policy: []
