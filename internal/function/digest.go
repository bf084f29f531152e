package function

import (
	"cmp"
	"crypto/md5"  //nolint:gosec // the template chooses the algorithm
	"crypto/sha1" //nolint:gosec // the template chooses the algorithm
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
	"golang.org/x/crypto/ripemd160" //nolint:gosec,staticcheck // the template chooses the algorithm

	"github.com/hotc-project/hotc/ir"
)

var _ = define(Function{
	Names: []string{"digest"}, Usage: "[algorithm, string]", Result: ir.StringType,
	Doc:   "The hash of a text, in hexadecimal.",
	Words: []string{"md5", "sha1", "sha224", "sha256", "sha384", "sha512"}, run: digest,
})

// An algorithm is one of hashlib's that Heat can use. The two SHAKEs are not,
// since Heat gives them no length.
type algorithm struct {
	hashes []func() hash.Hash // their sums are joined; none if hotc cannot compute it
	// Whether capitals will do depends on the names that OpenSSL has for it.
	upperCase, mixedCase bool
}

var algorithms = sync.OnceValue(func() map[string]algorithm {
	anyCase := func(hashes ...func() hash.Hash) algorithm { return algorithm{hashes, true, true} }
	oneCase := func(hashes ...func() hash.Hash) algorithm { return algorithm{hashes, true, false} }
	lower := func(hashes ...func() hash.Hash) algorithm { return algorithm{hashes, false, false} }
	return map[string]algorithm{
		"md5": anyCase(md5.New), "sha1": anyCase(sha1.New), "md5-sha1": anyCase(md5.New, sha1.New),
		"sha224": anyCase(sha256.New224), "sha256": anyCase(sha256.New),
		"sha384": anyCase(sha512.New384), "sha512": anyCase(sha512.New),
		"ripemd160": anyCase(ripemd160.New), "sm3": anyCase(),
		"sha512_224": oneCase(sha512.New512_224), "sha512_256": oneCase(sha512.New512_256),
		"sha3_224": lower(asHash(sha3.New224)), "sha3_256": lower(asHash(sha3.New256)),
		"sha3_384": lower(asHash(sha3.New384)), "sha3_512": lower(asHash(sha3.New512)),
		"blake2b": lower(unkeyed(blake2b.New512)), "blake2s": lower(unkeyed(blake2s.New256)),
	}
})

func asHash(create func() *sha3.SHA3) func() hash.Hash {
	return func() hash.Hash { return create() }
}

func unkeyed(create func(key []byte) (hash.Hash, error)) func() hash.Hash {
	return func() hash.Hash {
		h, _ := create(nil) // only a key can be refused
		return h
	}
}

func digest(a arg) (ir.Value, *Fault) {
	if fault := a.want("the arguments", aList); fault != nil || a.IsHole() {
		return unknown(ir.StringType, a.Value), fault
	}
	name, text := a.item(0), a.item(1)
	chosen, unusable := findAlgorithm(name)
	data, unencodable := latin1(text)
	if fault := cmp.Or(
		checkPair(a), name.want("the algorithm", aString), text.want("the text", aString), unusable, unencodable,
	); fault != nil || !a.IsKnown() || chosen.hashes == nil {
		return unknown(ir.StringType, a.Value), fault
	}
	var sum []byte
	for _, create := range chosen.hashes {
		h := create()
		h.Write(data)
		sum = h.Sum(sum)
	}
	return ir.String(hex.EncodeToString(sum)).SecretIf(a.IsSecret()), nil
}

func findAlgorithm(name arg) (algorithm, *Fault) {
	text := name.Text()
	found, ok := algorithms()[strings.ToLower(text)]
	if name.IsHole() || ok && text == strings.ToLower(text) || found.upperCase && text == strings.ToUpper(text) || found.mixedCase {
		return found, nil
	}
	return found, name.faultf("%s cannot use the algorithm %s", name.fn, name.Value).
		helpf("use one of %s", strings.Join(slices.Sorted(maps.Keys(algorithms())), ", "))
}

// latin1 encodes the known parts of text as Heat does before it hashes.
func latin1(text arg) ([]byte, *Fault) {
	var data []byte
	for _, part := range text.Parts() {
		for _, r := range part.Text() {
			if r > unicode.MaxLatin1 {
				return nil, text.faultf("%s takes only Latin-1 text, which %s is not", text.fn, ir.String(string(r)).Like(text.Value)).
					helpf("remove the character, or compute the digest outside the template")
			}
			data = append(data, byte(r))
		}
	}
	return data, nil
}
