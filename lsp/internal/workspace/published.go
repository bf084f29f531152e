package workspace

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// published holds the diagnostics that the editor has on show.
type published struct {
	publish func(name string, version *int32, diagnostics []ir.Diagnostic)

	mutex sync.Mutex
	shown map[string]publication
}

// A publication is what was last published for a file.
type publication struct {
	version     *int32
	diagnostics []ir.Diagnostic
}

// edited returns the buffers whose present text has had no diagnostics yet.
func (b *published) edited(g *generation) []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return collect.Where(slices.Collect(maps.Keys(g.versions)), func(name string) bool { return b.isBehind(g, name) })
}

func (b *published) isBehind(g *generation, name string) bool {
	now, then := g.version(name), b.shown[name].version
	return now != nil && (then == nil || *then != *now)
}

// amend changes what is on show for one file, unless the check has come first.
func (b *published) amend(g *generation, name string, change func(shown []ir.Diagnostic) []ir.Diagnostic) (isDone bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if g.isStale() || !b.isBehind(g, name) {
		return false
	}
	b.show(g, name, change(b.shown[name].diagnostics))
	return true
}

// replace shows a generation's diagnostics: first those of the edited files, then
// those of the others that differ. No file is cleared on the way.
func (b *published) replace(g *generation, diagnostics map[string][]ir.Diagnostic) (isDone bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if g.isStale() {
		return false
	}
	names := slices.Concat(slices.Sorted(maps.Keys(diagnostics)), slices.Sorted(maps.Keys(b.shown)))
	for _, name := range names {
		if b.isBehind(g, name) {
			b.show(g, name, diagnostics[name])
		}
	}
	for _, name := range names {
		if shown := b.shown[name]; slices.EqualFunc(shown.diagnostics, diagnostics[name], isSame) {
			b.shown[name] = publication{shown.version, diagnostics[name]} // the old ones hold on to all of their check's
		} else {
			b.show(g, name, diagnostics[name])
		}
		if len(diagnostics[name]) == 0 && g.version(name) == nil {
			delete(b.shown, name)
		}
	}
	return true
}

func (b *published) show(g *generation, name string, diagnostics []ir.Diagnostic) {
	b.shown[name] = publication{g.version(name), diagnostics}
	b.publish(name, g.version(name), diagnostics)
}

func isSame(a, b ir.Diagnostic) bool {
	return a.Span == b.Span && a.Rule == b.Rule && a.Severity == b.Severity && a.Message == b.Message && a.Label == b.Label &&
		a.Help == b.Help && a.Effect == b.Effect && slices.Equal(a.Related, b.Related) && slices.Equal(a.Edits, b.Edits)
}
