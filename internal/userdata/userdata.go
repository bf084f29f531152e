// Package userdata puts a server's user data together, from its configs and in Heat's
// three formats. The runtime does that with final values, and an [Assembler] with a graph's.
package userdata

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// The values of user_data_format.
const (
	Raw            = "RAW"
	CFNTools       = "HEAT_CFNTOOLS"
	SoftwareConfig = "SOFTWARE_CONFIG"
)

// Configs gives the text of the config that has an id, and says whether there is one.
// The text of a structured config is a map.
type Configs func(id string) (ir.Value, bool)

// InputOf returns what a server with these properties and this metadata boots from.
func InputOf(properties, metadata ir.Value, configs Configs) Input {
	in := Input{Format: formatOf(properties).Text(), UserData: properties.Get(Property(properties)).Text(), Metadata: metadata}
	if config, ok := configs(in.UserData); ok && in.Format != CFNTools {
		in.UserData = textOf(config)
	}
	if in.Format == SoftwareConfig {
		in.Metadata = in.Metadata.With("deployments", ir.List())
	}
	return in
}

// Property returns the name that the user data has among a server's properties.
func Property(properties ir.Value) string {
	if _, capitalised := properties.Lookup("UserData"); capitalised {
		return "UserData"
	}
	return "user_data"
}

// formatOf knows that the types from CloudFormation have no choice.
func formatOf(properties ir.Value) ir.Value {
	if format := properties.Get("user_data_format"); !format.IsNull() {
		return format
	}
	return ir.String(CFNTools)
}

func textOf(config ir.Value) string {
	if config.Kind() == ir.MapKind {
		return config.PythonJSON()
	}
	return config.Text()
}

// Input is what goes into a server's boot data.
type Input struct {
	Format   string
	UserData string
	// Metadata is the document that the guest's agents start from.
	Metadata ir.Value
	// CFNEndpoint is the cloud's heat-api-cfn, or empty.
	CFNEndpoint string
}

// dataType is the subtype of the parts that are saved as files. Windows guests
// know it by themselves.
const dataType = "x-cfninitdata"

// Build returns the user data for Nova, not yet encoded, or says why Nova would not take it.
func Build(in Input) (string, error) {
	text, err := pack(in)
	if size := encodedSize(len(text)); size > Limit {
		err = fmt.Errorf("the user data takes %d bytes once it is packed and encoded, and Nova takes at most %d", size, Limit)
	}
	return text, err
}

func pack(in Input) (string, error) {
	switch in.Format {
	case Raw:
		return in.UserData, nil
	case SoftwareConfig:
		if config, err := ir.ParseJSON(in.UserData); err == nil && config.Get("ignition", "version").Truthy() {
			return ignition(config, in)
		}
		own, err := split(in.UserData)
		return join(slices.Concat(preamble(), own, metadataParts(in))), err
	}
	script := []part{textPart("cfn-userdata", dataType, in.UserData), textPart("loguserdata.py", "x-shellscript", runner)}
	return join(slices.Concat(preamble(), script, metadataParts(in), cfnParts(in.CFNEndpoint))), nil
}

func preamble() []part {
	return []part{
		textPart("cloud-config", "cloud-config", cloudConfig),
		textPart("boothook.sh", "cloud-boothook", bootHook),
		textPart("part-handler.py", "part-handler", partHandler),
	}
}

func metadataParts(in Input) []part {
	if !in.Metadata.Truthy() {
		return nil
	}
	return []part{textPart("cfn-init-data", dataType, in.Metadata.PythonJSON())}
}

// cfnParts tell heat-cfntools where heat-api-cfn is. Without it, or without
// credentials, cfn-init reads cfn-init-data.
func cfnParts(endpoint string) []part {
	address, err := url.Parse(endpoint)
	if err != nil || endpoint == "" {
		return nil
	}
	secure := 0
	if address.Scheme == "https" {
		secure = 1
	}
	return []part{
		textPart("cfn-metadata-server", dataType, endpoint+"/"),
		textPart("cfn-boto-cfg", dataType, fmt.Sprintf(botoConfig, secure, address.Hostname())),
	}
}

// ignition adds the metadata to an Ignition config, whose guest reads no MIME.
func ignition(config ir.Value, in Input) (string, error) {
	if !in.Metadata.Truthy() {
		return in.UserData, nil
	}
	storage, files := config.Get("storage"), config.Get("storage", "files")
	if !storage.IsNull() && storage.Kind() != ir.MapKind || !files.IsNull() && files.Kind() != ir.ListKind {
		return "", errors.New("in an Ignition config, storage must be a map and storage.files a list")
	}
	const ownerAndGroupMayRead = 0o640
	root := fields.Wrap("name", ir.String("root"))
	source := ir.String("data:," + url.PathEscape(in.Metadata.PythonJSON()))
	list := files.Items()
	for _, folder := range []string{"/var/lib/heat-cfntools", "/var/lib/cloud/data"} {
		list = append(list, fields.Map{
			"filesystem": ir.String("root"), "path": ir.String(folder + "/cfn-init-data"),
			"user": root, "group": root, "mode": ir.Int(ownerAndGroupMayRead),
			"contents": fields.Map{"source": source, "verification": ir.Map()}.Value(),
		}.Value())
	}
	return config.With("storage", storage.With("files", ir.List(list...))).PythonJSON(), nil
}
