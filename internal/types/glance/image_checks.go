package glance

import (
	_ "embed"
	"net/url"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows string

var facts = &jsonschema.Set{Table: table.Table(rows)}

var _ = accept.Define("Glance", WebImage, checkReserved, accept.Schema(ImageRequest, facts, "image"), checkID, checkMembers, checkLocation)

func checkReserved(c *accept.Check) {
	extra := c.Key("extra_properties")
	for _, key := range extra.Keys() {
		if facts.Check("reserved", ir.String(key)) == nil || strings.HasPrefix(key, "os_glance") {
			c.Refuse(extra.Key(key), "%s is a property that only Glance sets", extra.Key(key).Label()).Helpf("remove it, or choose another key").OfKey = true
		}
	}
}

var imagesByID = accept.By(WebImage, "id")

func checkID(c *accept.Check) {
	if id := c.Key("id"); !id.Truthy() {
		return
	} else if facts.Check("id", id.Value) != nil {
		c.Refuse(id, "id has the value %s, which is not a UUID", id).Helpf("use name, and let Glance choose the id")
	} else if other, taken := c.Taken(imagesByID, accept.KeyOf(id.Value)); taken {
		c.Refuse(id, "two images have the id %s", id).Also(other, "%s has it too", c.Name(other.Resource)).Helpf("let Glance choose the ids")
	}
}

func checkMembers(c *accept.Check) {
	for again, first := range accept.Repeats(c.Key("members").Elements(), accept.ValueKey) {
		c.Object(c.ByHeat, again, "members has a project twice").Also(first, "it is listed here too").Helpf("list each project once")
	}
}

// checkLocation does not show the URL, which may have a password.
func checkLocation(c *accept.Check) {
	const filtered = "Glance refuses the import, unless its import_filtering_opts allow more"
	location := c.Key("location")
	switch u, err := url.Parse(strings.TrimSpace(location.Text())); {
	case location.IsHole() || err != nil: // Python's parser takes more than Go's
	case u.Scheme == "" || u.Host == "":
		c.Refuse(location, "location is not a URL with a host, and Glance downloads the image itself").Helpf("put the file on a web server, and give its https URL")
	case u.Scheme != "http" && u.Scheme != "https":
		c.Doubt(location, "by default Glance downloads only over http and https").Causes(filtered)
	case !slices.Contains([]string{"", "80", "443"}, u.Port()):
		c.Doubt(location, "by default Glance downloads only from the ports 80 and 443").Causes(filtered)
	}
}

// Usable returns the image that a value refers to, if the stack makes it. It objects to one that nothing can be made from.
func Usable(c *accept.Check, reference accept.Field) (image accept.Field, made bool) {
	image, made = c.Linked(reference, WebImage, Image)
	if active := image.Key("active"); made && active.Kind() == ir.BoolKind && !active.Bool() {
		// What was made from it before it was deactivated lives on.
		c.Doubt(reference, "the image %s is deactivated", c.Name(image.Resource)).Also(active, "it is deactivated here").
			Causes("nothing new can be made from it").Helpf("remove active: false")
	}
	return image, made
}

// CheckFits objects if a value gives less than an image's min_ram or min_disk.
func CheckFits(c *accept.Check, least, at accept.Field, has int64) *accept.Objection {
	return c.Object(ir.TruthOf(has < least.Int()), at, "the image %s has a %s of %s, and %s gives less", c.Name(least.Resource), least.Label(), least, at.Label()).
		Also(least, "the image's need is set here").Helpf("choose a larger %s", at.Label())
}
