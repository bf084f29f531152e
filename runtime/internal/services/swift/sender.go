package swift

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Even with versioning, Swift can lose one of two writes that reach an object at the same moment.
// So in all that a guest is given, a handle's URL leads to an object that only this guest writes.

// apartKey is set in the Data of a handle or a server that has been made that way. If neither has, the
// guest may have the shared URL already, and would take another for a change.
const apartKey = "apart"

// SetApart is for a new server or handle.
func SetApart(r *provider.Resource) { r.Data = r.Data.With(apartKey, ir.Bool(true)) }

// senderPrefix starts the name of such an object.
const senderPrefix = signalName + "."

const signedSignal = "/" + signalName + "?temp_url_sig="

var handleURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(boxPrefix + `[a-z0-9]+` + regexp.QuoteMeta(signedSignal) + `[0-9a-f]+`)
})

// ForGuest returns a value as a server's guest is to get it.
func ForGuest(c *cloud.Cloud, stack provider.Stack, server *provider.Resource, v ir.Value) ir.Value {
	if !strings.Contains(v.Text(), signedSignal) {
		return v.MapChildren(func(inner ir.Value) ir.Value { return ForGuest(c, stack, server, inner) })
	}
	sum := sha256.Sum256([]byte(server.Mark))
	return ir.String(handleURL().ReplaceAllStringFunc(v.Text(), func(shared string) string {
		name, _, _ := strings.Cut(shared, "/")
		handle, found := stack.Find(name)
		if !found || !handle.Data.Get(apartKey).Bool() && !server.Data.Get(apartKey).Bool() {
			return shared
		}
		b, _ := boxOf(c, handle)
		object := senderPrefix + hex.EncodeToString(sum[:8])
		signature, _, _ := strings.Cut(b.query(http.MethodPut, object, false), "&") // the rest is the same, and may be escaped
		return name + "/" + object + "?" + signature
	})).Secret()
}
