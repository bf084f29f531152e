package function

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/ir"
)

// hostSchemes are those after which urllib writes "//" even with no host.
const hostSchemes = "file ftp git git+ssh gopher http https imap mms nfs nntp prospero rsync rtsp rtspu " +
	"sftp shttp snews svn svn+ssh telnet wais ws wss"

// urlKeys is in the order in which Heat checks them.
var urlKeys = []string{"scheme", "username", "password", "host", "port", "path", "query", "fragment"}

var _ = define(Function{
	Names: []string{"make_url"}, Usage: "{scheme, username, password, host, port, path, query, fragment}, each optional", Result: ir.StringType,
	Doc:  "A URL made of its parts, each escaped.",
	Keys: urlKeys, check: checkURL, run: makeURL,
})

func checkURL(a arg) *Fault {
	a.stage = Validated
	return cmp.Or(a.wantWritten("the arguments", aMap), a.wantOnly(urlKeys...), checkURLParts(a))
}

func checkURLParts(a arg) *Fault {
	for _, key := range urlKeys {
		var fault *Fault
		switch part := a.field(key); {
		case !a.has(key):
		case key == "port":
			fault = checkPort(part)
		case key == "query":
			fault = part.want("the query", aMap)
		case key == "fragment" && a.stage != Evaluated && a.has("query"): // Heat's validation ends at the query
		default:
			fault = part.want("the "+key, aString)
		}
		if fault != nil {
			return fault
		}
	}
	return nil
}

func checkPort(port arg) *Fault {
	if n, ok := toInt(port.Value); ok && (n < 1 || n > math.MaxUint16) {
		return port.mismatch("the port", "from 1 to 65535").helpf("leave the port out to use the scheme's own")
	}
	return port.wantInt("the port")
}

func makeURL(a arg) (ir.Value, *Fault) {
	if fault := checkURLParts(a); fault != nil {
		return fail(fault)
	}
	scheme := a.field("scheme")
	if slices.ContainsFunc(scheme.Parts(), func(part ir.Value) bool { return strings.Contains(part.Text(), ":") }) {
		return fail(scheme.faultf("the scheme of %s must not contain a colon", a.fn).helpf(`write only its name, such as "https"`))
	}
	if a.IsHole() {
		return unknown(ir.StringType, a.Value), nil
	}
	authority := concat(credentials(a), host(a.Get("host")), prefixed(":", Inserted(a.Get("port"))))
	var b builder
	b.add(
		suffixed(Inserted(scheme.Value), ":"),
		location(Inserted(scheme.Value), authority, quote(a.Get("path"), "/")),
		query(a.field("query")),
		prefixed("#", quote(a.Get("fragment"), "/")),
	)
	result, fault := b.result(a)
	return result.SecretIf(a.IsSecret()), fault
}

// concat is ir.Concat without the empty parts.
func concat(parts ...ir.Value) ir.Value {
	return ir.Concat(slices.DeleteFunc(parts, func(part ir.Value) bool { return python.Truth(part) == ir.No })...)
}

// ifAny returns the text if v has anything in it, and else nothing.
func ifAny(v, text ir.Value) ir.Value {
	if python.Truth(v) == ir.Maybe {
		return unknown(ir.StringType, text)
	}
	if python.Truth(v) == ir.No {
		return v
	}
	return text
}

func prefixed(prefix string, v ir.Value) ir.Value { return ifAny(v, concat(ir.String(prefix), v)) }

func suffixed(v ir.Value, suffix string) ir.Value { return ifAny(v, concat(v, ir.String(suffix))) }

func credentials(a arg) ir.Value {
	return suffixed(concat(quote(a.Get("username"), ""), prefixed(":", quote(a.Get("password"), ""))), "@")
}

// host puts an IPv6 address in brackets, whether or not it came with them.
func host(v ir.Value) ir.Value {
	if v.IsHole() {
		return unknown(ir.StringType, v)
	}
	name := v.Text()
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		name = name[1 : len(name)-1]
	}
	if name = escape(name, ":"); strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	return ir.String(name).Like(v)
}

// location joins the authority and the path as Python 3.11's urlunsplit does.
func location(scheme, authority, path ir.Value) ir.Value {
	start := path.Parts()[0].Text()
	if python.Truth(authority) != ir.Yes {
		hasHost := slices.Contains(strings.Fields(hostSchemes), scheme.Text()) && !strings.HasPrefix(start, "//")
		switch {
		case scheme.IsHole() || path.IsHole() || authority.IsHole() && !hasHost:
			return unknown(ir.StringType, scheme, authority, path)
		case !hasHost:
			return path
		}
	}
	switch {
	case start == "" && path.IsHole():
		path = unknown(ir.StringType, path)
	case !strings.HasPrefix(start, "/"):
		path = prefixed("/", path)
	}
	return concat(ir.String("//"), authority, path)
}

// query is urllib's urlencode after its question mark, but slashes stay.
func query(q arg) ir.Value {
	if q.IsHole() {
		return unknown(ir.StringType, q.Value)
	}
	var parts []ir.Value
	separator := "?"
	for _, e := range q.Entries() {
		value := e.Value
		if value.IsKnown() {
			value = ir.String(value.PythonText()).Like(value)
		}
		parts = append(parts, ir.String(separator), quote(q.key(e.Key), "/ "), ir.String("="), quote(value, "/ "))
		separator = "&"
	}
	return concat(parts...)
}

// quote escapes the known parts of a string. Null gives nothing.
func quote(v ir.Value, safe string) ir.Value {
	var parts []ir.Value
	for _, part := range Inserted(v).Parts() {
		switch part.Kind() {
		case ir.StringKind:
			part = ir.String(escape(part.Text(), safe)).Like(part)
		case ir.UnknownKind:
			part = unknown(ir.StringType, part).Like(part)
		default: // an id needs no escapes
		}
		parts = append(parts, part.SecretIf(v.IsSecret()))
	}
	return concat(parts...)
}

// escape is urllib's quote. A space that is safe becomes a plus, as in a query.
func escape(text, safe string) string {
	escaped := url.QueryEscape(text)
	if escaped == text {
		return text
	}
	text = escaped
	for _, c := range strings.ReplaceAll(safe, " ", "") {
		text = strings.ReplaceAll(text, url.QueryEscape(string(c)), string(c))
	}
	if strings.Contains(safe, " ") {
		return text
	}
	return strings.ReplaceAll(text, "+", "%20")
}
