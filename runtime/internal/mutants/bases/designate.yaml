zone:
  share: 24
  resources:
    zone: {type: OS::Designate::Zone, properties: {name: UNIQUE.example., email: admin@lab.example}}
record-in-zone:
  share: 20
  subjects: [record]
  resources:
    zone: {type: OS::Designate::Zone, properties: {name: UNIQUE.example., email: admin@lab.example}}
    record: {type: OS::Designate::RecordSet, properties: {zone: {get_resource: zone}, name: www.UNIQUE.example., type: A, records: [192.0.2.1]}}
  values: {email: []}
alias:
  share: 8
  subjects: [alias]
  resources:
    zone: {type: OS::Designate::Zone, properties: {name: UNIQUE.example., email: admin@lab.example}}
    record: {type: OS::Designate::RecordSet, properties: {zone: {get_resource: zone}, name: www.UNIQUE.example., type: A, records: [192.0.2.1]}}
    alias:
      type: OS::Designate::RecordSet
      depends_on: record
      properties: {zone: {get_resource: zone}, name: web.UNIQUE.example., type: CNAME, records: [www.UNIQUE.example.]}
  values:
    email: []
    name: [www.UNIQUE.example., WWW.UNIQUE.example., UNIQUE.example., "*.UNIQUE.example."]
    records: [[a.example., b.example.], [www], [192.0.2.1], [_a.example.], ["*.example."]]
a:
  share: 7
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: &name {list_join: [., [UNIQUE, {get_param: shared_domain}]]}, type: A, records: [192.0.2.1]}
  values:
    name: []
    records[]: [192.0.2.01, 192.0.2.256, 192.0.2, 192.0.2.0/24, 0.0.0.0, "2001:db8::1", www.example., "", "192.0.2.1,192.0.2.2", 1]
aaaa:
  share: 5
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: AAAA, records: ["2001:db8::1"]}
  values:
    name: []
    records[]: ["2001:DB8:0:0::1", "2001:db8::/64", "::ffff:192.0.2.1", 192.0.2.1, "[2001:db8::1]", "fe80::1%eth0", "2001:db8:::1"]
mx:
  share: 9
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: MX, records: [10 mail.example.]}
  values:
    name: []
    records[]: [mail.example., 10 mail, 0 ., 65535 mail.example., 65536 mail.example., -1 mail.example., ten mail.example.,
      10  mail.example., 10 192.0.2.1, 10 a.example. b.example., 10 a×64.example., 010 mail.example.]
srv:
  share: 9
  subjects: [record]
  resources:
    zone: {type: OS::Designate::Zone, properties: {name: UNIQUE.example., email: admin@lab.example}}
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_resource: zone}, name: _sip._tcp.UNIQUE.example., type: SRV, records: [10 5 5060 sip.example.]}
  values:
    email: []
    name: [sip.UNIQUE.example., _sip.UNIQUE.example., _sip.tcp.UNIQUE.example., _a-b._udp.UNIQUE.example.]
    records[]: [10 5060 sip.example., 10 5 5060 sip, 0 0 0 ., 10 5 65536 sip.example., 10 -5 5060 sip.example.,
      10 5 sip sip.example., 65536 5 5060 sip.example., 10 5 5060 _sip.example.]
txt:
  share: 11
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: TXT, records: ['"v=spf1 -all"']}
  values:
    name: []
    records[]: [word, two words, '"a" "b"', '"open', 'a"b', '"a"b"', '"a\"b"', 'end\', '', '""', a×255, a×256,
      '"a×254"', '"a×200" "b×200"', é, "a\tb", "a\nb", 7]
spf:
  share: 3
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: SPF, records: ['"v=spf1 -all"']}
  values:
    name: []
    records[]: [v=spf1 -all, v=spf1, '"v=spf1', a×256]
sshfp:
  share: 6
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: SSHFP, records: [1 1 a×40]}
  values:
    name: []
    records[]: [4 2 a×64, 5 1 a×40, 1 3 a×40, 0 0 a×40, 1 1 xyz, 1 1 a×39, 1 a×40, 1 1 A×40, -1 1 a×40]
ns:
  share: 4
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: NS, records: [ns1.example.]}
  values:
    name: []
    records[]: [ns1, 192.0.2.1, ns_1.example., -ns.example., ., a×64.example.]
ptr:
  share: 3
  resources:
    record:
      type: OS::Designate::RecordSet
      properties: {zone: {get_param: shared_zone}, name: *name, type: PTR, records: [host.example.]}
  values:
    name: []
    records[]: [host, 192.0.2.1, a b.example., example.]
