package nova

import (
	_ "embed"
	"net/netip"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows string

var facts = &jsonschema.Set{Table: table.Table(rows), Formats: map[string]jsonschema.Format{
	"uuid": accept.UUID, "name": nameFormat, "az_name": zoneFormat, "keypair_name_292": keyNameFormat,
	"ipv4": addressFormat, "ipv6": addressFormat, // each place allows both
	"boolean": booleanFormat, "positive": positiveFormat,
}}

func nameFormat(v ir.Value) string {
	if text := strings.TrimSuffix(v.Text(), "\n"); strings.TrimFunc(text, unicode.IsSpace) != text {
		return "starts or ends with white space"
	}
	return accept.Printable(v)
}

func zoneFormat(v ir.Value) string {
	if strings.Contains(v.Text(), ":") {
		return "has a colon"
	}
	return nameFormat(v)
}

func keyNameFormat(v ir.Value) string {
	allowed := func(r rune) bool {
		return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || strings.ContainsRune("@._- ", r)
	}
	// What is no name at all has its fault already.
	if nameFormat(v) == "" && strings.TrimFunc(v.Text(), allowed) != "" {
		return "has a character other than ASCII letters, digits, space and @._-"
	}
	return ""
}

func addressFormat(v ir.Value) string {
	if _, err := netip.ParseAddr(v.Text()); err != nil {
		return "is not an IP address"
	}
	return ""
}

func booleanFormat(v ir.Value) string {
	if accept.Flag(v) == ir.Maybe {
		return "is not true or false"
	}
	return ""
}

func positiveFormat(v ir.Value) string {
	if v.Float() <= 0 {
		return "is not above 0"
	}
	return ""
}
