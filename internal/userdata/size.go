package userdata

import (
	"encoding/base64"
	"strings"
)

// Limit is the most that Nova takes, in bytes of base64.
const Limit = 65535

// Heat's own parts are longer than hotc's. These are their bytes in the releases from Zed on.
const (
	heatPreamble   = 2200
	heatRunner     = 2500
	heatRunnerMost = 4200
	// addresses is room for what only the cloud knows: endpoints, credentials, and the parts that hold them.
	addresses = 1200
)

func encodedSize(bytes int) int { return base64.StdEncoding.EncodedLen(bytes) }

// Size returns the least and the most that the user data takes of the Limit,
// when Heat packs it or else hotc.
func Size(in Input, onHeat bool) (least, most int) {
	if onHeat && in.Format != Raw && IsASCII(in.UserData) { // in the parts of a multipart message too
		in.UserData = lineFeeds(in.UserData)
	}
	text, _ := pack(in)
	size, open := len(text), addresses
	switch {
	case in.Format == Raw:
		open = 0
	case !onHeat || strings.HasPrefix(text, "{"): // an Ignition config gets no parts
	case in.Format == CFNTools:
		size, open = size+heatRunner-len(runner), open+heatRunnerMost-heatRunner
		fallthrough
	default:
		size += heatPreamble - len(cloudConfig+bootHook+partHandler)
	}
	return encodedSize(size), encodedSize(size + open)
}
