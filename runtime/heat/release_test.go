package heat

import (
	"errors"
	"testing"

	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/takeover"
)

func TestAStackThatIsBeingTakenOverIsLeftAlone(t *testing.T) {
	const last = `{"description": "` + releaseNotice + `"}`
	for name, h := range map[string]held{
		"the root has its last template": {template: last},
		"a nested stack is gone":         {resources: []made{{address: "n", kind: "n.yaml", template: last}}},
	} {
		s, b := h.serve(t)
		sent := accept(s)
		applied, applyErr := b.Apply(s.Context(), request(t, ""))
		destroyed, destroyErr := b.Destroy(s.Context(), runtime.DestroyRequest{Stack: "s"})
		if !errors.Is(applyErr, runtime.ErrFailed) || !errors.Is(destroyErr, runtime.ErrFailed) || len(sent()) > 0 ||
			finding(applied, takeover.Rule) == "" || finding(destroyed, takeover.Rule) == "" {
			t.Errorf("%s: apply gave %v and destroy %v after %q", name, applyErr, destroyErr, sent())
		}
	}
}
