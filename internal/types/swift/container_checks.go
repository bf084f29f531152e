package swift

import (
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define("Swift", Container, checkName, checkAccess, checkMetadata)

// These are the defaults of swift.conf, in bytes but for the count.
const (
	longestName, longestKey, longestValue = 256, 128, 256
	mostKeys, mostMetadata                = 90, 4096
)

var containers = accept.By(Container, "name")

func checkName(c *accept.Check) {
	name := c.Key("name")
	if len(name.Text()) > longestName {
		c.Doubt(name, "name is longer than the %d bytes that Swift allows by default", longestName)
	}
	// What follows a slash names an object, which can be made in a container that exists.
	container, object, _ := strings.Cut(name.Text(), "/")
	if object == "" || c.IsFiled(containers, accept.KeyOf(ir.String(container)), "") {
		return
	}
	c.Refuse(name, "name has the value %s, and a container's name cannot have a slash", name).Helpf("use a hyphen; folders are a part of the objects' names")
}

// checkAccess follows clean_acl in Swift's middleware.
func checkAccess(c *accept.Check) {
	for _, key := range []string{"X-Container-Read", "X-Container-Write"} {
		list := c.Key(key)
		checkHeader(c, list)
		for entry := range strings.SplitSeq(list.Text(), ",") {
			shown := ir.String(strings.TrimSpace(entry)).Like(list.Value)
			designator, host, found := strings.Cut(shown.Text(), ":")
			switch host = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(host), "-")); {
			case !found || !strings.HasPrefix(designator, "."):
			case !slices.Contains([]string{".r", ".ref", ".referer", ".referrer"}, strings.TrimSpace(designator)):
				c.Refuse(list, "%s has the entry %s, which Swift does not know", key, shown).Helpf("write .r:HOST, .rlistings or PROJECT:USER, with commas between them")
			case key == "X-Container-Write":
				c.Refuse(list, "%s has the entry %s, and a referrer can only be allowed to read", key, shown).Helpf("name who may write as PROJECT:USER")
			case host == "" || host == "." || host == "*.":
				c.Refuse(list, "%s has the entry %s, which names no host", key, shown).Helpf("write .r:* for any")
			}
		}
	}
}

func checkMetadata(c *accept.Check) {
	for _, property := range []string{"X-Container-Meta", "X-Account-Meta"} {
		metadata, size := c.Key(property), 0
		for _, key := range metadata.Keys() {
			value := metadata.Key(key)
			size += len(key) + len(value.Text())
			switch {
			case key == "" || strings.ContainsAny(key, ":\r\n"):
				c.Refuse(value, "a key in %s is empty or has a colon, so it cannot name a header", property).OfKey = true
			case len(key) > longestKey:
				c.Doubt(value, "a key in %s is longer than the %d bytes that Swift allows by default", property, longestKey).OfKey = true
			case len(value.Text()) > longestValue:
				c.Doubt(value, "%s is longer than the %d bytes that Swift allows by default", value.Label(), longestValue)
			default:
				checkHeader(c, value)
			}
		}
		if metadata.Len() > mostKeys || size > mostMetadata {
			c.Doubt(metadata, "%s has more than the %d keys or %d bytes that Swift allows by default", property, mostKeys, mostMetadata)
		}
	}
}

func checkHeader(c *accept.Check, value accept.Field) {
	const unsent = "the request cannot be sent, and the stack fails"
	switch text := value.Text(); {
	case strings.ContainsAny(text, "\r\n"):
		c.Refuse(value, "%s is sent as a header, which cannot have a line break", value.Label()).Causes(unsent).Helpf("write it on one line, or as a block with >-")
	case strings.TrimLeft(text, " \t") != text:
		c.Object(c.ByHeat, value, "%s is sent as a header, which cannot start with white space", value.Label()).Causes(unsent)
	case value.Kind() == ir.ListKind || value.Kind() == ir.MapKind:
		c.Object(c.ByHeat, value, "%s is sent as a header, which cannot be a list or a map", value.Label()).Causes(unsent).Helpf("write it as a string")
	}
}
