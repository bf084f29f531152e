package swift

import "strings"

// An Audience is whom an access list lets in.
type Audience uint8

// The audiences, from the smallest.
const (
	Named    Audience = iota // the users and projects that it names
	LoggedIn                 // every user of the cloud
	Anyone                   // with no login
)

// AudienceOf reads the access list of X-Container-Read or X-Container-Write. A referrer
// keeps nobody out, since a client may claim any.
func AudienceOf(list string) (widest Audience) {
	for entry := range strings.SplitSeq(accessList(list), ",") {
		if strings.HasPrefix(entry, ".r:") && !strings.HasPrefix(entry, ".r:-") {
			return Anyone
		}
		if entry == "*:*" {
			widest = LoggedIn
		}
	}
	return widest
}
