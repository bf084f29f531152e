package cinder

import (
	"slices"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

var (
	_ = accept.Define("Cinder", VolumeType, accept.Schema(typeRequest, facts, "volume_type"), checkNotCached)
	_ = accept.Define("Cinder", EncryptedVolumeType, accept.Schema(encryptionRequest, facts, "encryption"), checkOneEncryption)
	_ = accept.Define("Cinder", QoSSpecs, checkSpecs)
)

func checkNotCached(c *accept.Check) {
	const on = "<is> True"
	if specs := c.Key("metadata"); specs.Get("multiattach").Text() == on && specs.Get("cacheable").Text() == on {
		c.Refuse(specs.Key("cacheable"), "a volume type cannot be both cacheable and multiattach").Helpf("remove one of them")
	}
}

var encryptions = accept.By(EncryptedVolumeType, "volume_type")

func checkOneEncryption(c *accept.Check) {
	volumeType := c.Key("volume_type")
	if other, taken := c.Taken(encryptions, accept.KeyOf(volumeType.Value)); taken {
		c.Refuse(volumeType, "%s and %s both encrypt one volume type", c.Name(other.Resource), c.Name(c.Resource)).
			Also(other, "the first names it here").Helpf("keep one")
	}
}

func checkSpecs(c *accept.Check) {
	specs := c.Key("specs")
	for _, key := range specs.Keys() {
		switch spec := specs.Key(key); {
		case spec.IsHole() || spec.IsNull():
		case spec.Kind() != ir.StringKind:
			c.Refuse(spec, "%s has the value %s, which is not a string", spec.Label(), spec).Helpf("put it in quotes")
		case key == "consumer" && spec.Truthy() && !slices.Contains([]string{"front-end", "back-end", "both"}, spec.Text()):
			c.Refuse(spec, "consumer has the value %s", spec).Helpf("use front-end, back-end or both")
		}
	}
}
