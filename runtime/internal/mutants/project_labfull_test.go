//go:build labfull

package mutants_test

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/mutants"
)

// A project is where the stacks of one run are made.
type project struct {
	t             *testing.T
	member, admin *cloud.Cloud
	fixtures      fields.Map

	mu sync.Mutex
	// What is to be deleted at the end. Each layer stands on the ones before it.
	layers [4][]*heatStack
}

// The layers.
const (
	ofProject = iota
	ofFixtures
	ofBalancers
	ofTrials
)

func newProject(t *testing.T) *project {
	p, ctx := &project{t: t}, t.Context()
	if !*keep {
		t.Cleanup(p.empty)
	}
	operator := must(cloud.Connect(ctx, "lab-admin"))(t)
	name, password := "mutants-"+strings.ToLower(rand.Text()[:8]), rand.Text()
	must(p.furnish(ctx, operator, ofProject, "project", fields.Map{"name": ir.String(name), "password": ir.String(password)}))(t)
	login := func(role string) *cloud.Cloud {
		return must(cloud.Open(ctx, map[string]string{
			"auth_url": operator.AuthURL, "username": name + "-" + role, "password": password, "project_name": name,
			"user_domain_name": "Default", "project_domain_name": "Default",
		}))(t)
	}
	p.member, p.admin = login("member"), login("admin")

	pem := must(exec.Command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=lab.example", "-keyout", "-").Output())(t)
	const begin = "-----BEGIN CERTIFICATE"
	key, certificate, _ := strings.Cut(string(pem), begin)
	p.fixtures = must(p.furnish(ctx, p.member, ofFixtures, "fixtures", fields.Map{
		"domain": ir.String(name + ".example."), "key_pem": ir.String(key), "certificate_pem": ir.String(begin + certificate),
	}))(t)
	return p
}

// furnish makes a stack of testdata, and returns its outputs.
func (p *project) furnish(ctx context.Context, login *cloud.Cloud, layer int, name string, parameters fields.Map) (fields.Map, error) {
	template, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	if err != nil {
		return nil, err
	}
	s := &heatStack{login: login, name: name + "-" + rand.Text()[:8]}
	p.hold(layer, s)
	if err := s.create(ctx, string(template), parameters); err != nil {
		return nil, err
	}
	return s.outputs(ctx)
}

func (p *project) hold(layer int, s *heatStack) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.layers[layer] = append(p.layers[layer], s)
}

func (p *project) empty() {
	for _, layer := range slices.Backward(p.layers[:]) {
		var group errgroup.Group
		group.SetLimit(*workers)
		for _, s := range layer {
			group.Go(func() error { p.remove(s); return nil })
		}
		_ = group.Wait()
	}
}

// remove only logs a failure, since Heat cannot delete some stacks with wrong values.
func (p *project) remove(s *heatStack) {
	if err := s.remove(context.WithoutCancel(p.t.Context())); err != nil {
		p.t.Log(err)
	}
}

// A worker applies one stack at a time. It has a load balancer of its own, which takes one change at a time.
type worker struct {
	*project
	balancer fields.Map
	uses     int // that the balancer has left. Octavia gets slower with all that a balancer has.
}

func (w *worker) try(ctx context.Context, s mutants.Stack) (_ mutants.Verdict, reason string, err error) {
	if slices.Contains(s.Parameters, "shared_balancer") {
		if w.uses == 0 {
			w.uses = 8
			if w.balancer, err = w.furnish(ctx, w.member, ofBalancers, "balancer", fields.Only(w.fixtures.Value(), "shared_subnet")); err != nil {
				return "", "", err
			}
		}
		w.uses--
	}
	fixtures := maps.Clone(w.fixtures)
	maps.Copy(fixtures, w.balancer)
	stack := &heatStack{login: w.member, name: "m" + s.ID}
	if s.Admin {
		stack.login = w.admin
	}
	if s.Global {
		defer w.remove(stack)
	} else {
		w.hold(ofTrials, stack)
	}
	err = stack.create(ctx, s.Template, fields.Only(fixtures.Value(), s.Parameters...))
	if strings.Contains(stack.reason, "Timed out") {
		w.uses = 0 // in case the balancer itself is stuck
	}
	reason = stack.reason
	for name, value := range fixtures {
		reason = strings.ReplaceAll(reason, value.Text(), "<"+name+">")
	}
	return stack.verdict, reason, err
}
