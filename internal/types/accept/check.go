// Package accept says whether a service accepts a resource. Heat hands most values on
// unchecked, so each type's checks, which are defined beside its traits, repeat what its
// service does with the request. The analyzer runs them on what is known offline, and
// sim runs them again on the final values.
//
// A check objects only to what it is sure of. Any value may be unknown.
package accept

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// Rule is the analyzer's rule for an objection that names no other.
const Rule = "refused-request"

type definition struct {
	service string
	checks  []func(*Check)
}

var defined = map[string]definition{}

// Define adds checks to a type. service is its name in a message, such as Nova. The
// checks run in order until one objects, so a later one may rely on those before it.
// Define is meant for a package variable.
func Define(service, typeName string, checks ...func(*Check)) bool {
	defined[typeName] = definition{service, append(defined[typeName].checks, checks...)}
	return true
}

// Sees reports whether a type has checks, or may matter to those of another. Heat's own types ask nothing of a service.
func Sees(typeName string) bool {
	return defined[typeName].checks != nil || strings.HasPrefix(typeName, "OS::") && !strings.HasPrefix(typeName, "OS::Heat::")
}

// A Check is the look at one resource. Its Field is the resource's properties.
type Check struct {
	Field
	*Stack
	service    string
	objections []*Objection
}

// An Objection is a reason for which a service refuses a resource, or may.
type Objection struct {
	At      Field
	OfKey   bool // the last key of At's path is at fault, and not its value
	Message string
	Effect  string
	Help    string
	Rule    string
	// Was and Becomes are an edit, to be offered where the template has the value as the text Was.
	Was, Becomes string
	// Certain is not set if it hangs on the cloud's release, its drivers or its policy.
	Certain bool
	// Notes are the other values that it rests on. The analyzer lowers or drops an
	// objection if their resources are not sure to be made together with this one.
	Notes []Note
}

// A Note is another place that has a part in an objection.
type Note struct {
	At      Field
	Message string
}

// Objections runs a resource's checks.
func (s *Stack) Objections(r *Resource) []*Objection {
	d := defined[r.Type]
	c := &Check{Field: r.Field(), Stack: s, service: d.service}
	for _, check := range d.checks {
		if check(c); slices.ContainsFunc(c.objections, func(o *Objection) bool { return o.Certain }) {
			break
		}
	}
	return c.objections
}

// Refuse records that the service refuses a value on every cloud. Format a value with
// %s or %v, which mask a secret, and never by its text.
func (c *Check) Refuse(at Field, format string, args ...any) *Objection {
	return c.Object(ir.Yes, at, format, args...)
}

// Doubt records that the service refuses a value on some clouds.
func (c *Check) Doubt(at Field, format string, args ...any) *Objection {
	return c.Object(ir.Maybe, at, format, args...)
}

// Object is Refuse for Yes and Doubt for Maybe. For No it records nothing.
func (c *Check) Object(refused ir.Truth, at Field, format string, args ...any) *Objection {
	o := &Objection{At: at, Message: fmt.Sprintf(format, args...), Rule: Rule, Certain: refused == ir.Yes}
	if o.Effect = c.service + " may refuse the request"; o.Certain {
		o.Effect = c.service + " refuses the request, and the stack fails"
	}
	if refused != ir.No {
		c.objections = append(c.objections, o)
	}
	return o
}

// Helpf says what to do.
func (o *Objection) Helpf(format string, args ...any) *Objection {
	o.Help = fmt.Sprintf(format, args...)
	return o
}

// Also names another value that the objection rests on.
func (o *Objection) Also(at Field, format string, args ...any) *Objection {
	o.Notes = append(o.Notes, Note{at, fmt.Sprintf(format, args...)})
	return o
}

// Causes says what happens, where that is more than a refusal.
func (o *Objection) Causes(effect string) *Objection {
	o.Effect = effect
	return o
}

// Under has another of the analyzer's rules report the objection.
func (o *Objection) Under(rule string) *Objection {
	o.Rule = rule
	return o
}

// Rewrites offers an edit of the value.
func (o *Objection) Rewrites(was, becomes string) *Objection {
	o.Was, o.Becomes = was, becomes
	return o
}

// Both names an earlier resource and this one as the subject of a sentence. Members of one group have the same name.
func (c *Check) Both(earlier *Resource) string {
	first, second := c.Name(earlier), c.Name(c.Resource)
	if first == second {
		return first + " and another like it both"
	}
	return first + " and " + second + " both"
}
