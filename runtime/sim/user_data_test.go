package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/sim"
)

func TestUserDataThatGrowsTooLargeInTheRun(t *testing.T) {
	const most = 49149 // which is 65,532 in base64
	const resources = `
  random: {type: OS::Heat::RandomString, properties: {length: 100}}
  config:
    type: OS::Heat::SoftwareConfig
    properties: {config: {list_join: ['', [%s, {get_attr: [random, value]}]]}}
  server: %s
`
	const server = "{type: OS::Nova::Server, properties: {image: i, flavor: f, networks: [{network: private}], user_data_format: RAW, user_data: {get_resource: config}}}"
	const instance = "{type: AWS::EC2::Instance, properties: {ImageId: i, InstanceType: f, UserData: {get_attr: [config, config]}}}"
	for _, test := range []struct {
		size         int
		server, want string
	}{{most, server, ""}, {most + 1, server, "takes 65536 bytes"}, {most, instance, "Nova takes at most 65535"}} {
		got := applyText(t, sim.New(sim.Options{StateDir: t.TempDir()}), fmt.Sprintf(resources, strings.Repeat("x", test.size-100), test.server))
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%d bytes give %q, want %q", test.size, got, test.want)
		}
	}
}
