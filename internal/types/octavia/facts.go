package octavia

import (
	_ "embed"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows table.Table

// facts has each request's schema under its key, and Octavia's tables and patterns.
var facts = &jsonschema.Set{Table: rows, Formats: map[string]jsonschema.Format{"url": urlProblem, "url-path": pathProblem}}

func urlProblem(v ir.Value) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(v.Text()), "://")
	switch {
	case scheme != "http" && scheme != "https" || rest == "" || strings.ContainsAny(rest[:1], "/?#"):
		return "is not a URL that starts with http:// or https:// and a host"
	case strings.ContainsFunc(rest, func(r rune) bool { return r <= ' ' }):
		return "has white space"
	}
	return ""
}

func pathProblem(v ir.Value) string {
	switch path := v.Text(); {
	case !strings.HasPrefix(path, "/") || len(path) > 2 && path[1] == '/' && !strings.ContainsAny(path[2:3], "/?#"):
		return "is not a path that starts with one /"
	case strings.ContainsFunc(path, python.IsSpace):
		return "has white space"
	}
	return ""
}

const badCookieName = "is not a cookie's name"

// patterns puts each field's pattern into words.
var patterns = map[string]string{
	"expected_codes": "is not one status code, a list such as 200,204 or a range such as 200-299",
	"cookie_name":    badCookieName,
	"key":            "has a line break",
	"value":          "has a line break",
}

// fitsSchema returns the check that holds a request to its own schema, in which an id cannot be empty.
func fitsSchema(request *trait.Request) func(*accept.Check) {
	return func(c *accept.Check) {
		for _, e := range c.Entries() {
			if m := request.Fields[e.Key]; (m.Names != "" || m.Apart) && ir.Equal(e.Value, ir.String("")) {
				c.Refuse(c.Key(e.Key), "%s is empty, and Heat sends that to Octavia as an id", e.Key).Helpf("give it a value, or leave the property out")
			}
		}
		for _, fault := range facts.Check(request.Key, c.Sent(request)) {
			at := c.Source(request, fault.Path)
			if words := patterns[at.Label()]; fault.Keyword == "pattern" && words != "" {
				fault.Problem = words
			}
			c.Breaks(ir.Yes, at, fault)
		}
	}
}

// PoolsUnder returns the protocols that a listener's pools may have, if this pool's is sure not to be among them.
func PoolsUnder(listener, pool ir.Value) (allowed []string) {
	if key := "pool.under." + listener.Text(); facts.Has(key) && pool.Text() != "" {
		for _, fault := range facts.Check(key, pool) {
			return fault.Choices
		}
	}
	return nil
}
