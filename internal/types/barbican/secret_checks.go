package barbican

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/jsonschema"
	"github.com/hotc-project/hotc/internal/python"
	"github.com/hotc-project/hotc/internal/table"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
)

//go:generate env PYTHONPATH=.. ./generate.py
//go:embed facts.tsv
var rows table.Table

// facts has the schemas of Barbican's requests, and under generates.TYPE the keys that its own plug-ins can make.
var facts = &jsonschema.Set{Table: rows}

const service = "Barbican"

var (
	_ = accept.Define(service, Secret, accept.Schema(SecretRequest, facts, "secret"), checkPayload)
	_ = accept.Define(service, Order, checkCertificateOrder, checkKeyOrder, checkKeyCanBeMade)
)

// A message never shows the payload.
func checkPayload(c *accept.Check) {
	const usualLimit = 20000
	payload := c.Key("payload")
	switch text := payload.Text(); {
	case payload.Kind() != ir.StringKind:
	case strings.TrimFunc(text, python.IsSpace) == "":
		c.Refuse(payload, "payload is empty").Helpf("give it a value, or leave it out to store one later")
	case c.Get("payload_content_encoding").Text() == "base64" && !decodes(text):
		c.Refuse(payload, "payload is not base64").Also(c.Key("payload_content_encoding"), "this says that it is").
			Causes("Heat refuses the stack").Helpf("encode it, or store it as text/plain with no encoding")
	case len(text) > usualLimit:
		c.Doubt(payload, "payload has more than %d bytes, which is the limit by default", usualLimit)
	}
}

// decodes follows Python's b64decode, which skips the ASCII characters that are not of the alphabet, and stops at a full padding.
func decodes(text string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	digits, pads := 0, 0 // in the current four
	for _, r := range text {
		switch {
		case r == '=' && digits >= 2:
			if pads++; digits+pads >= 4 {
				return true
			}
		case r == '+' || r == '/' || unicode.IsLetter(r) || unicode.IsDigit(r):
			digits, pads = (digits+1)%4, 0
		}
	}
	return digits == 0
}

// Before they were removed, such orders needed a plug-in for a certificate authority, and none was on by default.
func checkCertificateOrder(c *accept.Check) {
	if kind := c.Key("type"); kind.Text() == "certificate" {
		c.Object(max(c.Since("2024.1"), ir.Maybe), kind, "Barbican has no orders for certificates since 2024.1, and before that only with a plug-in").
			Helpf("get the certificate elsewhere, and store it in an %s", Secret)
	}
}

func ordersKey(c *accept.Check) bool { return facts.Has("generates." + c.Get("type").Text()) }

func checkKeyOrder(c *accept.Check) {
	if !ordersKey(c) {
		return
	}
	for _, fault := range facts.Check("secret", c.Sent(OrderRequest).Get("meta")) {
		c.Breaks(ir.Yes, c.Source(OrderRequest, fault.Path), fault)
	}
	if algorithm := c.Key("algorithm"); ir.Equal(algorithm.Value, ir.String("")) {
		c.Refuse(algorithm, "algorithm is empty")
	}
	if bits := c.Key("bit_length"); bits.Int() > 0 && bits.Int()%8 != 0 {
		c.Refuse(bits, "bit_length is %s, which is not a multiple of 8", bits)
	}
	if content := c.Key("payload_content_type"); content.Text() != "" {
		media, _, _ := strings.Cut(strings.ToLower(content.Text()), ";")
		for _, fault := range facts.Check("content-type", ir.String(strings.TrimSpace(media))) {
			fault.Value = content.Value
			c.Breaks(ir.Yes, content, fault)
		}
	}
}

// The secret store decides this, after the order has been taken.
func checkKeyCanBeMade(c *accept.Check) {
	const effect = "the order ends in an error, and the stack fails"
	kind, algorithm, bits := c.Key("type"), c.Key("algorithm"), c.Get("bit_length")
	if !ordersKey(c) || algorithm.Text() == "" {
		return
	}
	key := fields.Map{"algorithm": ir.String(strings.ToLower(algorithm.Text()))}
	if kind.Text() == "asymmetric" && facts.Check("generates.key", key.Value()) == nil {
		c.Refuse(algorithm, "%s makes one key, and an order of type asymmetric is for a pair", algorithm).
			Also(kind, "the type is set here").Causes(effect).Helpf("use the type key, or the algorithm rsa")
		return
	}
	if mode := c.Get("mode"); bits.IsNumber() && mode.IsKnown() {
		if key["bit_length"] = bits; strings.EqualFold(mode.Text(), "xts") {
			key["bit_length"] = ir.Int(bits.Int() / 2) // it takes two keys
		}
	}
	for _, fault := range facts.Check("generates."+kind.Text(), key.Value()) {
		at := c.Key(fault.Path[0])
		c.Doubt(at, "Barbican's own secret store cannot fill an order of type %s whose %s is %s", kind, at.Label(), at).
			Causes("unless the cloud has a store that can, "+effect).Helpf("use %s", strings.TrimPrefix(fault.Problem, "is not "))
		return
	}
}
