package heat

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/engine"
)

// A censor takes the secrets out of what Heat and the guests say.
type censor struct {
	stack   *stack
	secrets []ir.Value
	// blind is set if the stack has secrets that are not at hand, so that no text is safe.
	blind bool
	read  bool // the generated secrets are among the others
}

// blindCensor is for a command that has no program.
func (s *stack) blindCensor() *censor {
	given := slices.Concat(s.environment.Get("parameters").Entries(), s.environment.Get("parameter_defaults").Entries())
	return &censor{stack: s, blind: s.note().Get("secret_inputs").Truthy() || slices.ContainsFunc(given, func(e ir.Entry) bool { return e.Value.Text() == heatMask })}
}

const withheld = "the reason may quote a hidden parameter; `openstack stack failures list` shows it"

// show returns text that is fit to be shown.
func (c *censor) show(ctx context.Context, text string) string {
	if text == "" {
		return ""
	}
	if !c.read && !c.blind {
		c.read, c.blind = true, c.readGenerated(ctx) != nil
	}
	if c.blind {
		return withheld
	}
	return c.mask(text)
}

var signature = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(temp_url_sig=|Signature=|X-Auth-Token: )[^&\s'"]+`)
})

func (c *censor) mask(text string) string {
	return signature().ReplaceAllString(engine.Mask(text, c.secrets...), "${1}"+ir.Mask)
}

// readGenerated adds the passwords and keys that Heat has made for the stack.
func (c *censor) readGenerated(ctx context.Context) error {
	if err := c.stack.readResources(ctx); err != nil {
		return err
	}
	for _, r := range c.stack.leaves() {
		if name := catalog.SecretAttribute(r.kind); name != "" {
			value, _, err := c.stack.attribute(ctx, r, name)
			if err != nil {
				return err
			}
			c.secrets = append(c.secrets, value.Secret())
		}
	}
	return nil
}
