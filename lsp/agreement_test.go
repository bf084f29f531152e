package lsp

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/scribble"
)

// loose are files that no stack reaches, and that bear on each other from afar.
const loose = `
-- loose/alone.yaml --
heat_template_version: rocky
parameters:
  count: {type: number, default: 0, constraints: [range: {min: 0}]}
resources:
  a: {type: Loose::A}
  b: {type: Loose::B}
  c: {type: OS::Heat::RandomString, properties: {length: {get_param: count}}}
-- loose/user.yaml --
heat_template_version: rocky
resources:
  one: {type: alone.yaml}
-- loose/env.yaml --
resource_registry: {Loose::A: OS::Heat::None}
parameter_defaults: {other: 1}
-- loose/more.j2.yaml --
resource_registry:
  Loose::B: {{ name }}.yaml
`

// A swap changes one text into the other, or back.
type swap struct{ file, one, other string }

func swaps() []swap {
	return []swap{
		{"main.yaml", "condition: large", "condition: lrage"},
		{"main.yaml", "salt:", "pepper:"},
		{"main.yaml", "outputs:", "outputs: ["},
		{"lib/node.yaml", "address:", "location:"},
		{"lib/node.yaml", "heat_template_version", "# nothing"},
		{"lib/node.yaml", "image: cirros", "image: cirros # hotc:ignore cycle"},
		{"lib/boot.sh", "/bin/sh", "/bin/bash"},
		{"env.yaml", "Shop::Net:", "Shop::Other:"},
		{"env.yaml", "lib/node.yaml", "lib/gone.yaml"},
		{"hotc.yaml", "size: 3}", "size: 30}"},
		{"hotc.yaml", "stacks:", "rules: {unknown-type: warning}\nstacks:"},
		{"loose/alone.yaml", "  b: {", "  bb: {"},
		{"loose/user.yaml", "alone.yaml", "OS::Heat::None"},
		{"loose/env.yaml", "Loose::A", "Loose::C"},
		{"loose/env.yaml", "other", "count"},
		{"loose/more.j2.yaml", "Loose::B", "Loose::D"},
	}
}

// make changes a buffer, or the disk if the file is not open.
func (s swap) make(e *editor) {
	from, to := s.one, s.other
	if strings.Contains(e.text(s.file), to) {
		from, to = to, from
	}
	if _, isOpen := e.texts[s.file]; isOpen {
		e.replace(s.file, from, to)
		return
	}
	// The file grows, since a clock's tick may be too coarse to tell the change.
	write(e.t, filepath.Join(e.dir, s.file), strings.Replace(e.text(s.file), from, to, 1)+"# and another line, longer than any swap\n")
	e.tell("workspace/didChangeWatchedFiles", none{})
}

// An overlay is the disk with the editor's buffers over it.
type overlay struct{ *editor }

func (o overlay) ReadFile(name string) ([]byte, error) {
	if text, isOpen := o.texts[o.name(uriOf(name))]; isOpen {
		return []byte(text), nil
	}
	return compiler.Disk().ReadFile(name)
}

func (overlay) ReadDir(name string) ([]string, error) { return fs.Glob(os.DirFS(name), "*") }

// built returns what a build of some files, or of the whole project, finds in each file.
func (e *editor) built(names ...string) map[string][]string {
	paths := collect.Map(names, func(name string) string { return nameOf(e.id(name).URI) })
	units := project.Open(overlay{e}, nameOf(e.id("").URI), project.Options{}).Select(paths...).Units
	found := map[string][]string{}
	for _, d := range analyzer.Combine(analyzer.CheckAll(units, analyzer.Options{}), func(string) bool { return true }) {
		name := e.name(uriOf(d.Span.File.Name()))
		found[name] = append(found[name], fmt.Sprint((&server{client: &abilities{relatedPlaces: true}}).diagnosticOf(d)))
	}
	return found
}

func (e *editor) onShow(name string) (list []string) {
	if all := e.publications(name); len(all) > 0 {
		for _, d := range all[len(all)-1].Diagnostics {
			list = append(list, fmt.Sprint(d))
		}
	}
	return list
}

// Whatever was kept, previewed or cancelled on the way, the editor ends up with
// the findings of a build that starts afresh.
func TestAgreementWithBuild(t *testing.T) {
	slow := &rule.Rule{Name: "slow", Run: func(p *rule.Pass) {
		if len(p.Graph.Program.Environment.Files) > 0 {
			time.Sleep(30 * time.Millisecond)
		}
	}}
	for _, test := range []struct {
		steps int
		extra []*rule.Rule
	}{{300, nil}, {60, []*rule.Rule{slow}}} {
		e := connect(t, unpack(t, shop+loose), serveWith(Options{Check: analyzer.Options{Extra: test.extra}}))
		e.initialize(ableClient)
		random := rand.New(rand.NewPCG(1, uint64(test.steps)))
		for step := range test.steps {
			s := swaps()[random.IntN(len(swaps()))]
			switch _, isOpen := e.texts[s.file]; {
			case random.IntN(4) > 0:
				s.make(e)
			case isOpen:
				e.close(s.file)
			default:
				e.open(s.file)
			}
			if random.IntN(3) > 0 {
				continue
			}
			e.settle(s.file)
			built := e.built()
			for _, name := range slices.Sorted(maps.Keys(e.texts)) {
				if got := e.onShow(name); !slices.Equal(got, built[name]) {
					t.Fatalf("after step %d, %s shows\n%s\nbut a build finds\n%s", step, name, strings.Join(got, "\n"), strings.Join(built[name], "\n"))
				}
			}
		}
	}
}

// The same holds after any edit, though the server evaluates only what that can change.
func TestAgreementAfterRandomEdits(t *testing.T) {
	for _, w := range append(workloads(), workload{"production", "../examples/production", "{template: main.yaml, environments: [prod.yaml]}", "web.yaml"}) {
		t.Run(w.name+"/"+filepath.Base(w.file), func(t *testing.T) {
			e := connect(t, w.copy(t), serveWith(Options{}))
			e.initialize(ableClient)
			root := project.Open(overlay{e}, nameOf(e.id("").URI), project.Options{}).Stack("stack", compiler.Inputs{}).Path
			names, original := slices.Compact([]string{w.file, e.name(uriOf(root))}), map[string]string{}
			for _, name := range names {
				e.open(name)
				original[name] = e.text(name)
			}
			random := rand.New(rand.NewPCG(1, 2))
			for step := range 80 {
				name := names[random.IntN(len(names))]
				if e.splice(name, 0, len(e.text(name)), scribble.Edit(random, e.text(name), original[name])); random.IntN(3) == 0 {
					continue
				}
				e.settle(name)
				built := e.built(names...)
				for _, name := range slices.Concat(names, slices.Sorted(maps.Keys(built))) {
					if got := e.onShow(name); !slices.Equal(got, built[name]) {
						t.Fatalf("after step %d, %s shows\n%s\nbut a build finds\n%s", step, name, strings.Join(got, "\n"), strings.Join(built[name], "\n"))
					}
				}
			}
		})
	}
}
