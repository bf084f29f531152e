// Package bootdata builds a server's user data in Heat's three formats.
package bootdata

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// Input is what goes into a server's boot data.
type Input struct {
	// Format is RAW, HEAT_CFNTOOLS or SOFTWARE_CONFIG.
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

// Build returns the user data for Nova, not yet encoded.
func Build(in Input) (string, error) {
	switch in.Format {
	case "RAW":
		return in.UserData, nil
	case "SOFTWARE_CONFIG":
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
