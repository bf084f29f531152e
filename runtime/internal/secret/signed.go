package secret

import (
	"regexp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

var signature = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(temp_url_sig=|Signature=|X-Auth-Token: )[^&\s'"]+`)
})

// MaskSigned hides the signatures of URLs and the tokens in a text, whoever made them.
func MaskSigned(text string) string { return signature().ReplaceAllString(text, "${1}"+ir.Mask) }

// BeyondSignatures reports whether a value has a secret part that has no signed URL to account for that.
func BeyondSignatures(v ir.Value) bool {
	if !v.IsSecret() {
		return false
	}
	for s := range v.Scalars() {
		if s.IsSecret() && !slices.ContainsFunc(s.Parts(), func(part ir.Value) bool { return signature().MatchString(part.Text()) }) {
			return true
		}
	}
	return false
}
