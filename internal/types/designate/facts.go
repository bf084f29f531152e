package designate

import (
	_ "embed"
	"net/netip"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows table.Table

// facts has the forms of names under name.KIND, and the fields of each type's data under data.TYPE.
var facts = &jsonschema.Set{Table: rows, Formats: map[string]jsonschema.Format{
	"ipv4": address(netip.Addr.Is4, "is not an IPv4 address"),
	"ipv6": address(netip.Addr.Is6, "is not an IPv6 address"),
}}

func address(fits func(netip.Addr) bool, problem string) jsonschema.Format {
	return func(v ir.Value) string {
		if ip, err := netip.ParseAddr(v.Text()); err != nil || !fits(ip) || ip.Zone() != "" {
			return problem
		}
		return ""
	}
}

const noFinalDot = "does not end with a dot"

// nameProblem says what is wrong with a name under one of the forms, or gives "".
func nameProblem(form string, name ir.Value) string {
	switch {
	case endsInDot(name) == ir.No:
		return noFinalDot
	case !name.IsKnown() || facts.Check(form, name) == nil:
		return ""
	}
	return whyNoName(name.Text())
}

// whyNoName puts into words why a name has failed its pattern.
func whyNoName(name string) string {
	const longestName, longestLabel = 254, 63
	labels := strings.Split(strings.TrimSuffix(name, "."), ".")
	switch {
	case !strings.HasSuffix(name, "."):
		return noFinalDot
	case len(name) > longestName:
		return "has more than 254 characters"
	case slices.Contains(labels, ""):
		return "has an empty label"
	case slices.ContainsFunc(labels, func(label string) bool { return len(label) > longestLabel }):
		return "has a label of more than 63 characters"
	case slices.ContainsFunc(labels, func(label string) bool { return strings.Trim(label, "-") != label }):
		return "has a label that starts or ends with a hyphen"
	case strings.Contains(name, "*"):
		return "has a * where none is allowed"
	}
	return "has a character other than letters, digits, - and _"
}
