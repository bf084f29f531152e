package heat

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

// `openstack stack update --existing` keeps a stack's note, and may change all that the
// note is about. So the note has a seal: a digest of each thing that was sent with it.

func digest(v ir.Value) ir.Value {
	sum := sha256.Sum256([]byte(v.Sorted().PythonJSON()))
	return ir.String(hex.EncodeToString(sum[:8]))
}

// seal returns that of a request. A secret has no digest, since one can be guessed from it.
func seal(template, files, parameters ir.Value, kept []string) ir.Value {
	given := parameters.MapChildren(func(v ir.Value) ir.Value {
		if v.IsSecret() {
			return ir.Null()
		}
		return digest(v)
	})
	given = given.WithAll(collect.Map(kept, func(name string) ir.Entry { return ir.Entry{Key: name} }))
	return fields.Map{"template": digest(template), "files": files.MapChildren(digest), "parameters": given}.Value()
}

// breaks reports whether the stack is no longer as a seal says. Heat may hold more files than were sent last.
func (s *stack) breaks(seal ir.Value) bool {
	otherFile := func(e ir.Entry) bool { return !ir.Equal(e.Value, digest(s.files.Get(e.Key))) }
	otherValue := func(e ir.Entry) bool {
		sent, was := seal.Get("parameters").Lookup(e.Key)
		return !was || !sent.IsNull() && e.Value.Text() != heatMask && !ir.Equal(sent, digest(e.Value))
	}
	return !ir.Equal(seal.Get("template"), digest(s.template)) ||
		slices.ContainsFunc(seal.Get("files").Entries(), otherFile) || slices.ContainsFunc(s.environment.Get("parameters").Entries(), otherValue)
}
