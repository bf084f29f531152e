package sim

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/internal/types/accept"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/provider"
)

// services refuse what the real ones would, by the checks that build runs on fewer values.
type services struct {
	records provider.Stack

	mu     sync.Mutex
	stack  *accept.Stack // of what exists, once a check has needed it
	byMark map[string]*accept.Resource
}

func newServices(records provider.Stack) engine.Checker { return &services{records: records} }

// Check holds the lock throughout, so that of two resources that clash one sees the other.
func (s *services) Check(r *provider.Resource, send func() error) error {
	if !matters(r) {
		return send()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stack == nil {
		s.load()
	}
	for _, o := range s.stack.Objections(resourceOf(r)) {
		if o.Certain {
			return &provider.Error{Path: o.At.Path, Err: errors.New(o.Message), Help: o.Help}
		}
	}
	err := send()
	if err == nil {
		s.enter(r)
	}
	return err
}

func (s *services) Forget(mark string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forget(mark)
}

func (s *services) load() {
	s.byMark = map[string]*accept.Resource{}
	s.stack = &accept.Stack{
		Cloud:    (*catalog.Target)(nil),
		Name:     func(r *accept.Resource) string { return strconv.Quote(string(r.Address)) },
		Together: func(_, _ *accept.Resource) ir.Truth { return ir.Yes },
	}
	for _, r := range s.records.All() {
		if r.Created && !r.External && matters(r) {
			s.enter(r)
		}
	}
}

func (s *services) enter(r *provider.Resource) {
	s.forget(r.Mark)
	s.byMark[r.Mark] = resourceOf(r)
	s.stack.Add(s.byMark[r.Mark])
	s.stack.Partial = s.stack.Partial || types.HidesParts(r.Type)
}

func (s *services) forget(mark string) {
	if old := s.byMark[mark]; old != nil {
		s.stack.Remove(old)
		delete(s.byMark, mark)
	}
}

func matters(r *provider.Resource) bool {
	return accept.Sees(schemas.Base(r.Type)) || types.HidesParts(r.Type)
}

func resourceOf(r *provider.Resource) *accept.Resource {
	return &accept.Resource{
		Type: schemas.Base(r.Type), Address: r.Address, Reference: or(r.Reference, ir.String(r.ID)),
		Properties: withoutDummies(r.Properties), Given: r.Given,
	}
}

// withoutDummies makes unknown what sim has made up, since a real value might have passed.
func withoutDummies(v ir.Value) ir.Value {
	if mayBeMadeUp(v.Text()) {
		return ir.Derived(ir.StringType.Plain(), v)
	}
	return v.MapChildren(withoutDummies)
}

func mayBeMadeUp(text string) bool {
	if address, err := netip.ParseAddr(text); err == nil && foreignRange.Contains(address) {
		return true
	}
	return slices.ContainsFunc([]string{dummyWord, dummyNetwork, dummyKeyComment}, func(mark string) bool { return strings.Contains(text, mark) })
}
