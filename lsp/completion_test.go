package lsp

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestCompletion(t *testing.T) {
	e := start(t, shop)
	// In want, a label after < comes first, and one after - is not offered.
	for _, test := range []struct{ file, old, typed, want string }{
		{"main.yaml", "outputs:", "^\noutputs:", "parameter_groups -resources"},
		{"main.yaml", "2018-08-31", "^", "<2021-04-16 rocky"},
		{"main.yaml", "type: number", "type: n^", "number json"},
		{"main.yaml", "- range: {min: 1, max: 9}", "- custom_constraint: nova.^", "nova.flavor"},
		{"main.yaml", "type: Shop::Net", "type: OS::^", "OS::Nova::Server Shop::Web lib/node.yaml -main.yaml -OS::Nova::FloatingIP"},
		{"main.yaml", "type: Shop::Net", "type: OS::Heat::^", "OS::Heat::Server OS::Heat::PuppetSoftwareConfig"},
		{"main.yaml", "  farm:", "  site: {type: OS::Heat::PuppetSoftwareConfig, properties: {^}}\n  farm:", "hosted_on remove_config"},
		{"main.yaml", "name: {list_join", "po^\n      name: {list_join", "port_security_enabled -flavor"},
		{"main.yaml", "network: {get_resource: net}\n", "^\n", "<network flavor"},
		{"main.yaml", "salt: {get_param: seed}", "flavor: ^", "<small large get_param -Ref"},
		{"main.yaml", "properties: {network: {get_resource: net}}", "properties: {^", "<network flavor"},
		{"main.yaml", "properties: {network: {get_resource: net}}", "properties: {network: {get_resource: ^", "net web -farm"},
		{"main.yaml", "{get_param: token}", "{get_param: [^", "size token OS::stack_name -net"},
		{"main.yaml", "{get_param: token}", "{str_replace: {template: a, ^", "<params -template"},
		{"main.yaml", "{get_param: token}", "{if: [^", "<large"},
		{"main.yaml", "condition: large", "condition: ^", "<large not"},
		{"main.yaml", "condition: large", "depends_on:\n    - net\n    - ^", "web -farm"},
		{"main.yaml", "condition: large", "update_policy: {^", "rolling_update"},
		{"main.yaml", "[web, address]}}", "[web, ^", "<address resource.server"},
		{"main.yaml", "[web, address]}}", "[web, resource.server.^", "resource.server.networks"},
		{"main.yaml", "[web, address]}}", "[farm, ^", "refs address -resource.server"},
		{"main.yaml", "[web, address]}}", "[farm, resource.0.^", "resource.0.address"},
		{"main.yaml", "[web, address]}}", "[farm, attributes, '^", "address -refs"},
		{"lib/node.yaml", "flavor: {get_param: flavor}", "^", "<flavor key_name"},
		{"lib/node.yaml", "networks: [network: {get_param: network}]", "networks:\n        - port: a\n          ^", "fixed_ip -port -get_param"},
		{"lib/node.yaml", "networks: [network: {get_param: network}]", "networks: [{port_extra_properties: {^", "mac_address"},
		{"lib/node.yaml", "user_data_format: RAW", "user_data_format: S^", "SOFTWARE_CONFIG"},
		{"lib/node.yaml", "boot.sh}", "../^", "../main.yaml ../lib/"},
		{"lib/node.yaml", "image: cirros", "image: cirros # ^", "-get_param"},
		{"lib/node.yaml", "2018-08-31", "2013-05-23\noutputs: {a: {value: {^", "get_attr Ref -yaql"},
		{"env.yaml", "parameters:", "parameter_defaults:\n  ^\nparameters:", "size flavor"},
		{"env.yaml", "token: swordfish", "^", "size -flavor -password"},
		{"env.yaml", "Shop::Net: OS::Neutron::Net", "Sh^", "Shop::Net resources"},
		{"env.yaml", "lib/node.yaml", "^", "lib/node.yaml OS::Heat::None"},
		{"env.yaml", "parameters:", "  resources:\n    web: {hooks: [^\nparameters:", "pre-create"},
		{"hotc.yaml", "stacks:", "backend: ^\nstacks:", "sim heat"},
		{"hotc.yaml", "stacks:", "rules:\n  ^\nstacks:", "cycle"},
		{"hotc.yaml", "size: 3}}", "^", "size token"},
		{"hotc.yaml", "[env.yaml]", "[^]", "env.yaml -main.yaml"},
	} {
		before, after, _ := strings.Cut(e.text(test.file), test.old)
		typedBefore, typedAfter, _ := strings.Cut(test.typed, "^")
		e.openAs(test.file, before+typedBefore+typedAfter+after)
		got := labels(e.complete(e.atOffset(test.file, len(before+typedBefore))))
		for _, want := range strings.Fields(test.want) {
			at := slices.Index(got, strings.TrimLeft(want, "<-"))
			if want[0] == '<' && at != 0 || (want[0] == '-') != (at < 0) {
				t.Errorf("%q: want %s among %.12q", test.typed, want, got)
			}
		}
		e.close(test.file)
	}
}

func TestWhatCompletionInserts(t *testing.T) {
	for _, test := range []struct{ capabilities, old, typed, label, want string }{
		{ableClient, "salt: {get_param: seed}", "fla^", "flavor", "flavor: "},
		{ableClient, "salt: {get_param: seed}", "fl^ame: 1", "flavor", "flavor: 1"},
		{ableClient, "salt: {get_param: seed}", "flavor: y^", "yes", `flavor: "yes"`},
		{ableClient, "salt: {get_param: seed}", "flavor: 'y^'", "yes", "flavor: 'yes'"},
		{ableClient, "salt: {get_param: seed}", "salt: ^", "get_attr", "salt: {get_attr: [$1]}"},
		{"{}", "salt: {get_param: seed}", "salt: ^", "get_attr", "salt: {get_attr: ["},
		{ableClient, "type: Shop::Net", "type: OS::No^", "OS::Nova::Server", "type: OS::Nova::Server"},
		{ableClient, "farm:", "n^\n  farm:", "new OS::Nova::Server", "${1:server}:\n  type: OS::Nova::Server\n  properties:\n    flavor: $2\n  farm:"},
	} {
		e := startIn(t, unpack(t, shop), test.capabilities)
		before, after, _ := strings.Cut(e.text("main.yaml"), test.old)
		e.openAs("main.yaml", before+strings.Replace(test.typed, "^", "", 1)+after)
		items := e.complete(e.atOffset("main.yaml", len(before)+strings.Index(test.typed, "^")))
		at := slices.Index(labels(items), test.label)
		if at < 0 {
			t.Fatalf("%q does not offer %s", test.typed, test.label)
		}
		edit, text := items[at].TextEdit.(*protocol.TextEdit), e.text("main.yaml")
		if got := text[:offset(text, edit.Range.Start)] + edit.NewText + text[offset(text, edit.Range.End):]; got != before+test.want+after {
			t.Errorf("%q becomes %q", test.typed, strings.TrimSuffix(got[len(before):], after))
		}
	}
}

// Each word in «» must be offered before each of its characters is typed.
const (
	typedHead = `«heat_template_version»: «wallaby»
«parameters»:
  größe:
    «type»: «number»
    «constraints»:
    - «range»: {«min»: 1}
«conditions»:
  on_call: {«equals»: [{«get_param»: «größe»}, 2]}
«resources»:
  port:
    «type»: «OS::Neutron::Port»
    «properties»: {«network»: "😀"}
`
	typedMiddle = `  web:
    «type»: «Shop::Web»
    «properties»:
      «network»: {«get_attr»: [«port», «network_id»]}
      «flavor»: «large»
  server:
    «type»: «OS::Nova::Server»
    «depends_on»: [«web»]
    «condition»: «on_call»
    «properties»:
      «flavor»: m1.tiny
      «image»:
        «str_replace»:
          «template»: |
            a: {b
          «params»: {b: {«get_param»: «OS::stack_name»}}
      «networks»:
        - «port»: {«get_resource»: "«port»"}
`
	typedTail = `«outputs»:
  address:
    «value»:
      «get_attr»:
      - «port»
      - «fixed_ips»
`
)

func unmarked(text string) string { return strings.NewReplacer("«", "", "»", "").Replace(text) }

// The middle is typed last, so that there is text on both sides of the cursor.
func TestTypingATemplate(t *testing.T) {
	e := start(t, shop)
	const name = "new.yaml"
	e.openAs(name, "")
	typeAt := func(at int, script string) {
		want := ""
		for i, r := range script {
			switch r {
			case '«':
				want, _, _ = strings.Cut(script[i+len("«"):], "»")
				continue
			case '»':
				want = ""
				continue
			}
			here := e.atOffset(name, at)
			if got := labels(e.complete(here)); want != "" && !slices.Contains(got, want) {
				t.Fatalf("%s is not among %.12q after\n%s", want, got, e.text(name)[:at])
			}
			ask[protocol.LSPAny](e, "textDocument/hover", here)
			ask[protocol.LSPAny](e, "textDocument/documentSymbol", here)
			e.splice(name, at, at, string(r))
			at += len(string(r))
		}
	}
	typeAt(0, typedHead+"\n"+typedTail)
	typeAt(len(unmarked(typedHead)), typedMiddle)
	if want := unmarked(typedHead + typedMiddle + "\n" + typedTail); e.text(name) != want {
		t.Fatalf("the text is %s", e.text(name))
	}
	e.expect(name, "")
}

// A draft serves only while the cursor's line is all that has changed.
func TestCompletionSeesEveryChange(t *testing.T) {
	e := start(t, shop)
	e.open("main.yaml")
	e.open("lib/node.yaml")
	for _, test := range []struct{ file, old, with, at, want string }{
		{"main.yaml", "  seed:", "  grain:", "{get_param: ^token}", "grain"},
		{"main.yaml", "  token:", "  fresh: {type: string}\n  token:", "{get_param: ^token}", "fresh"},
		{"lib/node.yaml", "address:", "location:", "[web, ^address]", "location"},
		{"main.yaml", "[web, address]", "[net, address]", "[net, ^address]", "subnets"},
	} {
		e.settle("main.yaml")
		e.replace(test.file, test.old, test.with)
		if got := labels(e.complete(e.at("main.yaml", test.at))); !slices.Contains(got, test.want) {
			t.Errorf("after %q, %s is not among %.12q", test.with, test.want, got)
		}
	}
}
