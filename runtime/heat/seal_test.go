package heat

import (
	"strings"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
)

func TestASealShowsAnUpdateWithoutHotc(t *testing.T) {
	template, files := fields.Wrap("description", ir.String("a")), fields.Wrap("n.yaml", ir.String("a"))
	sealed := seal(template, files, fields.Map{"size": ir.Int(1), "pw": ir.String("canary").Secret()}.Value(), []string{"kept"})
	if strings.Contains(sealed.PythonJSON(), digest(ir.String("canary")).Text()) {
		t.Errorf("the seal has the digest of a secret: %s", sealed.PythonJSON())
	}
	held := fields.Map{"size": ir.Int(1), "pw": ir.String(heatMask), "kept": ir.String(heatMask)}.Value()
	for name, c := range map[string]struct {
		template, files, parameters ir.Value
		broken                      bool
	}{
		"as it was sent":       {template, files, held, false},
		"with an earlier file": {template, files.With("old.yaml", ir.String("a")), held, false},
		"another template":     {template.With("description", ir.String("b")), files, held, true},
		"another file":         {template, files.With("n.yaml", ir.String("b")), held, true},
		"another value":        {template, files, held.With("size", ir.Int(2)), true},
		"one more value":       {template, files, held.With("count", ir.Int(2)), true},
	} {
		s := &stack{template: c.template, files: c.files, environment: fields.Wrap("parameters", c.parameters)}
		if s.breaks(sealed) != c.broken {
			t.Errorf("%s: broken is not %t", name, c.broken)
		}
	}
}
