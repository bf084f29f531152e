package heat

import (
	"context"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/engine"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/internal/services"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/internal/state"
	"github.com/hotc-project/hotc/runtime/provider"
)

// Why a check says less of a resource than of the others.
const (
	uncheckedType   = "not checked: hotc does not read this type back"
	uncheckedPurged = "its values are not checked: Heat has purged the event that has them"
)

// check compares the resources with the objects that their services have. It does not use
// Heat's own check, which marks resources for replacement.
func (s *stack) check(ctx context.Context, shown []runtime.Resource, c *redactor, ignored runtime.IgnoreDrift) error {
	known, place := services.Providers(nil, nil), map[string]*runtime.Resource{}
	for i := range shown {
		place[(&resource{address: shown[i].Address}).mark()] = &shown[i]
	}
	rows := slices.DeleteFunc((&records{stack: s}).findRows(), func(r *row) bool {
		if r.unlisted || r.id == "" || place[r.mark()] == nil || isUnmade(r.status) || isDeleting(r.status) {
			return true
		}
		if known[r.typeName] == nil && !hasNoObject(r.typeName) && place[r.mark()].Reason == "" {
			place[r.mark()].Reason = uncheckedType
		}
		return known[r.typeName] == nil
	})
	err := s.readGiven(ctx, rows)
	if err != nil {
		return err
	}
	// Without the files, any of the values may be a hidden parameter's.
	blind := c.blind || c.learn(ctx) != nil
	have, secrets := state.New(len(rows)+1), new(secret.Index).With(c.secrets)
	have.Put(&state.Record{Mark: state.Root, Name: s.name, ID: s.id, Life: state.Ready, Stack: &state.Stack{}})
	for _, r := range rows {
		if r.given.IsNull() && place[r.mark()].Reason == "" {
			place[r.mark()].Reason = uncheckedPurged
		}
		if identity := types.Of(r.typeName).Identity; r.given.Len() == 0 && identity != nil && !identity.Named { // a link is known by its properties
			continue
		}
		properties := secrets.MarkSecrets(converted(s.catalog, r.typeName, r.given))
		have.Put(&state.Record{
			Mark: r.mark(), Parent: state.Root, Address: r.address, Type: r.typeName, Life: state.Ready, ID: r.id,
			Properties: state.Of(properties.MapChildren(func(v ir.Value) ir.Value { return v.SecretIf(blind && !v.IsNull()) })),
			Given:      fields.Compact(r.given).Keys(),
		})
	}
	err = engine.Check(ctx, engine.Config{User: s.cloud.UserID, Roles: s.cloud.Roles, Providers: func(stack provider.Stack) contract.Set {
		all := services.Providers(s.cloud.ForRun(), stack)
		return func(name string) (contract.Type, bool) { return contract.Type{Provider: all[name]}, all[name] != nil }
	}}, have, place, ignored)
	for _, r := range place {
		if r.Gone {
			r.Reason = "Heat does not notice that: have it made again with --replace"
		} else if r.Faulty && blind {
			r.Reason = "its service has it in error, for a reason that may quote a hidden parameter"
		}
	}
	return err
}

// hasNoObject reports whether a type's resources exist only in Heat.
func hasNoObject(name string) bool {
	return slices.Contains(engine.OwnTypes(), name) || software.IsDeployment(name) || software.IsHandle(name) || software.IsCondition(name)
}
