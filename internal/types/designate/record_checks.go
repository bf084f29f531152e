package designate

import (
	"net/netip"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/phrase"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

// A form is the data of a type of record: its fields in order, with one space between them.
type form struct {
	fields  []string
	example string
	target  bool // the last field is a host's name
}

var forms = map[string]form{
	"A":     {fields: []string{"address"}, example: "192.0.2.1"},
	"AAAA":  {fields: []string{"address"}, example: "2001:db8::1"},
	"CNAME": {fields: []string{"cname"}, example: "www.example.org.", target: true},
	"NS":    {fields: []string{"nsdname"}, example: "ns1.example.org.", target: true},
	"PTR":   {fields: []string{"ptrdname"}, example: "www.example.org.", target: true},
	"MX":    {fields: []string{"priority", "exchange"}, example: "10 mail.example.org.", target: true},
	"SRV":   {fields: []string{"priority", "weight", "port", "target"}, example: "10 0 5060 sip.example.org.", target: true},
	"SSHFP": {fields: []string{"algorithm", "fp_type", "fingerprint"}, example: "4 2 FINGERPRINT"},
}

// Target returns the host that a record of some type names, or "".
func Target(kind string, record ir.Value) string {
	if words := strings.Split(record.Text(), " "); forms[kind].target && len(words) == len(forms[kind].fields) {
		return words[len(words)-1]
	}
	return ""
}

// IsAddress reports whether a host's name is an IP address, with or without a final dot.
func IsAddress(host string) bool {
	_, err := netip.ParseAddr(strings.TrimSuffix(host, "."))
	return err == nil
}

func checkRecords(c *accept.Check) {
	records, kind := c.Key("records"), c.Get("type").Text()
	if records.Kind() == ir.ListKind && records.Len() == 0 {
		c.Refuse(records, "records is empty").Causes("Heat leaves it out of its call to Designate's client, and the stack fails")
	}
	if known := distinct(records); kind == "CNAME" && len(known) > 1 {
		c.Refuse(known[1], "a CNAME record set can have only one record").Helpf("use A records for a name with several hosts")
		return
	}
	for _, record := range records.Elements() {
		if problem, help := recordProblem(kind, record.Value); problem != "" {
			subject := "the record"
			if !record.IsHole() {
				subject += " " + record.String()
			}
			c.Refuse(record, "%s %s", subject, problem).Helpf("%s", help)
		}
	}
}

func recordProblem(kind string, record ir.Value) (problem, help string) {
	f, hasForm := forms[kind]
	switch shape := record.Type().Kind; {
	case shape == ir.ListType:
		return "is a list", "give the list itself as records, or pick one of its items"
	case shape == ir.MapType || record.IsKnown() && record.Kind() != ir.StringKind:
		return "is not a string", "write each record as one text, in quotes"
	case kind == "TXT" || kind == "SPF":
		return textProblem(kind, record), `write it in double quotes that YAML keeps, as in '"v=spf1 mx -all"', and a long one as '"PART" "PART"'`
	case kind == "CAA" && record.IsKnown():
		return authorityProblem(record.Text()), "write it as 0 issue ca.example.org, with no double quotes"
	case !hasForm:
		return "", ""
	case f.target && len(f.fields) == 1 && (record.Type() == trait.Address || IsAddress(record.Text()) && endsInDot(record) == ir.No):
		return "is an address, where the name of a host is needed", "use an A or an AAAA record"
	case f.target && record.Referent() != "":
		return "is an id, where the name of a host is needed", "write it as " + f.example
	}
	return f.problem(kind, record), "write it as " + f.example
}

func (f form) problem(kind string, record ir.Value) string {
	words, data := strings.Split(record.Text(), " "), fields.Map{}
	switch {
	case record.IsKnown() && len(words) != len(f.fields) && len(f.fields) > 1:
		return "does not have the parts " + strings.Join(f.fields, ", ") + ", with one space between them"
	case f.target && endsInDot(record) == ir.No:
		return noFinalDot
	case !record.IsKnown():
		return ""
	}
	last := len(f.fields) - 1
	data[f.fields[last]] = ir.String(strings.Join(words[last:], " "))
	for i, word := range words[:last] {
		// Only an SRV record may spell a number in another way, such as 05.
		if data[f.fields[i]], _ = python.ParseInt(word); data[f.fields[i]].Kind() != ir.IntKind || kind != "SRV" && data[f.fields[i]].PythonText() != word {
			data[f.fields[i]] = ir.String(word)
		}
	}
	faults := facts.Check("data."+kind, data.Value())
	if faults == nil {
		return ""
	}
	problem := faults[0].Problem
	if faults[0].Keyword == "pattern" {
		if problem = "is not 10 to 40, or 64, hexadecimal digits"; f.target {
			problem = whyNoName(faults[0].Value.Text())
		}
	}
	if last == 0 {
		return problem
	}
	return "has " + phrase.A(faults[0].Path[0]) + " that " + problem
}

func authorityProblem(text string) string {
	words := strings.SplitN(text, " ", 3)
	if len(words) < 3 || !slices.Contains([]string{"issue", "issuewild", "iodef"}, words[1]) {
		return "is not a number, one of issue, issuewild and iodef, and a value"
	}
	issuer, _, _ := strings.Cut(words[2], ";")
	if problem := nameProblem("name.zone", ir.String(issuer+".")); words[1] != "iodef" && problem != "" {
		return "has an issuer that " + problem
	}
	return ""
}

// longestString is that of one quoted string in a TXT record, with its quotes.
const longestString = 255

func textProblem(kind string, record ir.Value) string {
	const unquoted = "has white space, and is not in double quotes"
	text, parts := record.Text(), record.Parts()
	opens, closes := strings.HasPrefix(text, `"`), strings.HasSuffix(text, `"`)
	switch {
	case !record.IsKnown():
		start := parts[0].Text()
		if kind == "TXT" && start != "" && start[0] != '"' && slices.ContainsFunc(parts, func(part ir.Value) bool { return strings.ContainsFunc(part.Text(), python.IsSpace) }) {
			return unquoted
		}
		return ""
	case kind == "TXT" && strings.HasSuffix(text, `\`):
		return "ends with a backslash"
	case kind == "TXT" && utf8.RuneCountInString(text) > longestString:
		return longTextProblem(text, opens && closes)
	case kind == "TXT" && opens != closes:
		return "has a double quote at only one end"
	case opens || closes:
		return quoteProblem(text)
	case strings.ContainsFunc(text, python.IsSpace):
		return unquoted
	}
	return ""
}

func longTextProblem(text string, quoted bool) string {
	parts := strings.Split(strings.Trim(text, `"`), `" "`)
	for _, part := range parts {
		if !quoted && len(parts) == 1 || utf8.RuneCountInString(part)+len(`""`) > longestString {
			return "is not split into quoted strings of at most 253 characters"
		}
		if problem := quoteProblem(part); problem != "" {
			return problem
		}
	}
	return ""
}

func quoteProblem(text string) string {
	if inner := strings.Trim(text, `"`); strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return "has a double quote inside it with no backslash"
	}
	return ""
}
