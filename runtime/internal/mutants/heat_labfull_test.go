//go:build labfull

package mutants_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/mutants"
)

// timeout ends a stack in which Heat retries a conflict that never clears. On a
// busy machine, a stack that deploys can take half of it.
const timeout = 3 * time.Minute

// A heatStack is a stack in the lab's Heat. It is driven with bare requests, so that no check of hotc's comes between.
type heatStack struct {
	login    *cloud.Cloud
	name, id string // no id, if Heat refused it
	verdict  mutants.Verdict
	reason   string
}

func (s *heatStack) api() cloud.Service { return s.login.Service(cloud.Orchestration) }
func (s *heatStack) path() string       { return cloud.Path("stacks", s.name, s.id) }

func (s *heatStack) create(ctx context.Context, template string, parameters fields.Map) error {
	made, err := s.api().Post(ctx, "/stacks", fields.Map{
		"stack_name": ir.String(s.name), "template": ir.String(template), "parameters": parameters.Value(),
		"timeout_mins": ir.Int(int64(timeout.Minutes())), "disable_rollback": ir.Bool(true),
	}.Value())
	var refusal *cloud.Error
	if errors.As(err, &refusal) && cloud.HasStatus(err, http.StatusBadRequest, http.StatusInternalServerError) {
		s.verdict, s.reason = mutants.Refused, refusal.Message
		return nil
	}
	if err != nil {
		return err
	}
	s.id = fields.ID(made.Get("stack"))
	return s.await(ctx)
}

// await polls rarely, since each poll costs the lab a twentieth of what a stack does.
func (s *heatStack) await(ctx context.Context) error {
	const pause = 3 * time.Second
	for range (timeout + time.Minute) / pause {
		time.Sleep(pause)
		listed, err := s.api().List(ctx, "/stacks", "stacks", "id", s.id)
		stack := fields.First(listed)
		switch status := stack.Get("stack_status").Text(); {
		case err != nil:
			return err
		case strings.HasSuffix(status, "_FAILED"):
			s.verdict, s.reason = mutants.Failed, stack.Get("stack_status_reason").Text()
			return nil
		case !strings.HasSuffix(status, "_IN_PROGRESS"):
			s.verdict, s.reason = mutants.Deployed, ""
			return nil
		}
	}
	s.verdict, s.reason = mutants.Failed, "Timed out, and Heat does not say so"
	return nil
}

func (s *heatStack) outputs(ctx context.Context) (fields.Map, error) {
	if s.verdict != mutants.Deployed {
		return nil, fmt.Errorf("stack %s %s: %s", s.name, s.verdict, s.reason)
	}
	stack, err := s.api().Show(ctx, s.path(), "stack")
	outputs := fields.Map{}
	for _, output := range stack.Get("outputs").Items() {
		outputs[output.Get("output_key").Text()] = output.Get("output_value")
	}
	return outputs, err
}

// remove deletes the stack. It works on a copy, so that the verdict stays.
func (s *heatStack) remove(ctx context.Context) error {
	if s.id == "" {
		return nil
	}
	if err := s.api().Delete(ctx, s.path()); err != nil {
		return err
	}
	deletion := *s
	if err := deletion.await(ctx); err != nil || deletion.verdict != mutants.Failed {
		return err
	}
	return fmt.Errorf("stack %s is left: %s", s.name, deletion.reason)
}
