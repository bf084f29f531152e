package nova

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/pem"
	"strings"

	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
)

var _ = accept.Define("Nova", KeyPair, accept.Schema(KeyPairRequest, facts, "keypair"), checkPublicKey)

// checkPublicKey never shows the value, which may be a private key.
func checkPublicKey(c *accept.Check) {
	key, kind := c.Key("public_key"), c.Get("type")
	switch {
	case !trait.IsSet(key.Value) && c.ByHeat == ir.Yes:
		needsOldNova(c, c.Field, "2.92", c.Name(c.Resource)+" has no public_key").Helpf("make the key with ssh-keygen, and give its public half")
	case !key.Truthy() || kind.IsHole():
	case kind.Text() == "x509":
		if !hasCertificate(key.Text()) {
			c.Refuse(key, "public_key is not a certificate in PEM form, which the type x509 needs").Helpf("for an SSH key, remove type")
		}
	default:
		if problem := sshKeyProblem(key.Text()); problem != "" {
			c.Refuse(key, "public_key %s", problem).Helpf("give the line of a .pub file, as in \"ssh-ed25519 AAAA… comment\"; get_file reads one")
		}
	}
}

func hasCertificate(text string) bool {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "CERTIFICATE") {
			return true
		}
	}
	return false
}

// keyFields counts the fields of each kind of key, its kind included (RFC 4253, 5656 and 8709).
var keyFields = map[string]int{
	"ssh-rsa": 3, "ssh-dss": 5, "ssh-ed25519": 2, "ecdsa-sha2-nistp256": 3, "ecdsa-sha2-nistp384": 3, "ecdsa-sha2-nistp521": 3,
}

// sshKeyProblem looks at the key's form, and not at its numbers.
func sshKeyProblem(text string) string {
	words := strings.Fields(text)
	switch {
	case strings.Contains(text, "PRIVATE KEY-----"):
		return "is a private key"
	case len(words) < 2:
		return "is not an OpenSSH public key"
	case !strings.HasPrefix(text, words[0]):
		return "starts with white space"
	case strings.HasSuffix(words[0], "@openssh.com"):
		return "" // a certificate or a security key, which newer releases take
	case keyFields[words[0]] == 0:
		return "does not start with a kind of key, such as ssh-ed25519"
	}
	fields := wireFields(words[1])
	switch {
	case len(fields) > 0 && fields[0] != words[0]:
		return "holds another kind of key than it starts with"
	case len(fields) != keyFields[words[0]]:
		return "is cut short or damaged"
	}
	return ""
}

// wireFields decodes a key into its fields, each of which follows its length. It gives nil if they do not fill it.
func wireFields(encoded string) (fields []string) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// Python passes over other characters, and over padding that is too long.
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune(alphabet, r) {
			return r
		}
		return -1
	}, encoded)
	data, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil || strings.Count(encoded, "=") < -len(digits)&3 {
		return nil
	}
	for len(data) > 0 {
		if len(data) < 4 || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-4) {
			return nil
		}
		end := 4 + int(binary.BigEndian.Uint32(data))
		fields, data = append(fields, string(data[4:end])), data[end:]
	}
	return fields
}
