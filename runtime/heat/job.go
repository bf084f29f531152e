package heat

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/ir/eval"
	"github.com/hotc-project/hotc/ir/plan/hot"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/orchestration"
)

// A job is a program made ready for one stack of Heat.
type job struct {
	runtime.ApplyRequest

	live    *stack
	options eval.Options
	graph   *ir.Graph
	bundle  *hot.Bundle
	faults  []ir.Diagnostic
	// sameFiles is set if Heat holds these very files, and same if that goes for
	// the root template and the environment too, as far as Heat shows it.
	sameFiles, same bool
}

func (b *backend) prepare(ctx context.Context, request runtime.ApplyRequest) (*job, error) {
	s, err := b.find(ctx, request.Stack)
	if err != nil {
		return nil, err
	}
	var template, files ir.Value
	if s.id != "" {
		if err := s.readAll(ctx,
			func() (err error) { template, err = b.api.Get(ctx, s.path+"/template"); return err },
			func() (err error) { files, err = b.api.Get(ctx, s.path+"/files"); return err },
		); err != nil {
			return nil, err
		}
	}
	target := catalog.Target{}
	if request.Target != nil {
		target = *request.Target
	}
	if target.Defaults = s.note().defaults(); target.Defaults == (catalog.Defaults{}) {
		if target.Defaults, err = orchestration.Defaults(ctx, b.cloud); err != nil {
			return nil, err
		}
	}
	j := &job{ApplyRequest: request, live: s}
	j.options = eval.Options{Target: &target, Catalog: catalog.For(&target), StackName: s.name, StackID: s.id, ProjectID: b.cloud.ProjectID}
	graph, found := eval.Instantiate(request.Program, j.options)
	j.graph = graph
	j.bundle, j.faults = hot.Request(graph, hot.Options{Defaults: target.Defaults, Held: files.Keys()})
	j.faults = slices.Concat(j.faults, j.overLimits(found), j.fetches())
	j.addNote(target.Defaults)

	j.sameFiles = files.Len() == len(j.bundle.Files) && !slices.ContainsFunc(files.Entries(), func(e ir.Entry) bool { return j.bundle.Files[e.Key] != e.Value.Text() })
	j.same = j.sameFiles && ir.Equal(template, j.bundle.Template) && sameEnvironment(s.environment, j.bundle.Environment)
	return j, nil
}

// overLimits holds the stack to the target's limits, of which Heat would meet some half way through.
func (j *job) overLimits(found []ir.Diagnostic) []ir.Diagnostic {
	faults := slices.DeleteFunc(found, func(d ir.Diagnostic) bool { return d.Rule != "limit" || d.Severity != ir.Error })
	limit := j.options.Target.Limits.TemplateSize
	if limit == nil {
		return faults
	}
	for s := range j.graph.Stacks() {
		if s.Module == nil || s.Exists() != ir.Yes {
			continue
		}
		size := len(j.bundle.Files[j.bundle.Names[s.Module.File.Name()]])
		if s.Parent == nil {
			size = len(j.bundle.Template.PythonJSON())
		}
		if size > *limit {
			faults = append(faults, ir.Errorf("template-size", s.Module.File.Line(1), "as Heat is sent it the template has %d bytes, and the target allows %d", size, *limit).
				Helpf("move resources to nested templates, and long scripts to get_file"))
		}
	}
	return faults
}

// fetches refuses the templates that Heat would download, which nobody has checked.
func (j *job) fetches() (faults []ir.Diagnostic) {
	for n := range j.graph.Nodes() {
		if n.Type == "AWS::CloudFormation::Stack" || n.Type == "" && n.Provider == nil && strings.Contains(n.Resource.Type, "://") {
			faults = append(faults, ir.Errorf("remote-file", n.Resource.TypeSpan.Or(n.Resource.NameSpan), "Heat would fetch the template of %q from a URL", n.Address).
				Helpf("keep a copy beside this template, and use its name as the type"))
		}
	}
	return faults
}

func sameEnvironment(held, wanted ir.Value) bool {
	for _, section := range []string{"parameters", "parameter_defaults"} {
		before, after := held.Get(section), wanted.Get(section)
		if before.Len() != after.Len() || slices.ContainsFunc(after.Entries(), func(e ir.Entry) bool {
			return before.Get(e.Key).Text() != heatMask && !ir.Equal(before.Get(e.Key), e.Value)
		}) {
			return false
		}
	}
	registry := wanted.Get("resource_registry")
	if registry.Get("resources").IsNull() { // Heat adds it
		registry = registry.With("resources", ir.Map())
	}
	return ir.Equal(held.Get("resource_registry"), registry)
}

// request returns the body of a create or an update.
func (j *job) request() ir.Value {
	files := make([]ir.Entry, 0, len(j.bundle.Files))
	for _, name := range slices.Sorted(maps.Keys(j.bundle.Files)) {
		files = append(files, ir.Entry{Key: name, Value: ir.String(j.bundle.Files[name])})
	}
	environment := j.bundle.Environment
	if sinks := j.live.environment.Get("event_sinks"); sinks.Len() > 0 {
		environment = environment.With("event_sinks", sinks)
	}
	body := ir.Map(
		ir.Entry{Key: "template", Value: j.bundle.Template},
		ir.Entry{Key: "environment", Value: environment},
		ir.Entry{Key: "files", Value: ir.Map(files...)},
		ir.Entry{Key: "disable_rollback", Value: ir.Bool(true)})
	if tags := j.live.body.Get("tags"); tags.Len() > 0 { // an update that omits them drops them
		names := make([]string, len(tags.Items()))
		for i, tag := range tags.Items() {
			names[i] = tag.Text()
		}
		body = body.With("tags", ir.String(strings.Join(names, ",")))
	}
	// Heat keeps a timeout for later updates, so a short one is left to hotc.
	const stockTimeout = 60
	if minutes := int64(math.Ceil(j.Timeout.Minutes())); minutes > stockTimeout {
		body = body.With("timeout_mins", ir.Int(minutes))
	}
	return body
}

// send starts the create or the update.
func (j *job) send(ctx context.Context) error {
	s, body := j.live, j.request()
	call := func(method, path string, body ir.Value) (ir.Value, error) {
		// Data is what is sent, in Python's JSON with its NaN. Body tells the secrets.
		reply, err := s.api.Do(ctx, cloud.Request{
			Method: method, Path: path, Body: body, Data: []byte(body.PythonJSON()), Header: map[string]string{"Content-Type": "application/json"}, Raw: method == http.MethodPut,
		})
		return reply.Body.Get("stack"), err
	}
	if s.id != "" {
		status, updated := s.status(), s.updated()
		if _, err := call(http.MethodPut, s.path, body); err != nil {
			return err
		}
		// Without convergence Heat answers before it begins, and the last operation's end
		// would pass for this one's. Two updates in one second look alike, so the wait is short.
		return s.await(ctx, 5*time.Second, func() bool { return s.status() != status || s.updated().After(updated) })
	}
	made, err := cloud.Ensure(ctx,
		func() (ir.Value, error) {
			return call(http.MethodPost, "/stacks", body.With("stack_name", ir.String(s.name)))
		},
		func() (ir.Value, error) {
			found, err := s.find(ctx, s.name)
			return found.body, err
		})
	if s.cloud.Delegated && cloud.HasStatus(err, http.StatusInternalServerError) { // Heat keeps Keystone's refusal to itself
		return fmt.Errorf("%w; Heat makes a trust for a new stack, which Keystone refuses to an application credential: log in with a password, or use --backend openstack", err)
	}
	if err != nil {
		return err
	}
	if s.adopt(made); s.id == "" {
		return errNoStackID
	}
	return nil
}

// secrets returns values that hold all the secrets which the program has by itself.
func (j *job) secrets() []ir.Value {
	var values []ir.Value
	for s := range j.graph.Stacks() {
		values = append(values, s.Parameters)
		for _, n := range s.Nodes {
			values = append(values, n.Given)
		}
	}
	return slices.DeleteFunc(values, func(v ir.Value) bool { return !v.IsSecret() })
}

func (j *job) newRun() *run {
	r := newRun(j.live, j.Controls)
	r.graph, r.censor = j.graph, &censor{stack: j.live, secrets: j.secrets()}
	return r
}
