// Package project turns a folder of files into the units that the analyzer
// checks. It reads hotc.yaml and the target, finds templates and environments
// by their content, and works out how to check those that no stack reaches.
//
// All names are absolute, slash-separated paths, as the compiler's are. [Open]
// and [Project.Select] also take paths from the working directory.
package project

import (
	"path"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/internal/survey"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir/catalog"
)

// Find returns the folder of the project that a file or a folder belongs to: that
// of the nearest hotc.yaml in its repository, else the repository, else the
// working directory if it lies there, else its own.
func Find(source compiler.Source, name, workingDir string) string {
	if !survey.IsFolder(source, name) {
		name = path.Dir(name)
	}
	for dir := name; ; dir = path.Dir(dir) {
		if survey.Exists(source, path.Join(dir, input.ConfigName)) || survey.Exists(source, path.Join(dir, ".git")) {
			return dir
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	if _, inside := paths.Below(workingDir, name); inside && workingDir != "" {
		return workingDir
	}
	return name
}

// Options are what a project is told besides its hotc.yaml.
type Options struct {
	Target   string                         // the path of a target file, in place of that of hotc.yaml
	Backends []string                       // the names that hotc.yaml may give; nil for the stock ones
	Types    map[string]*catalog.TypeSchema // added to any target
}

// A Project is a folder with its hotc.yaml, if it has one. It reads each file
// when it is first needed, and once. It is safe for concurrent use.
type Project struct {
	dir      string
	source   compiler.Source
	options  Options
	compiler *compiler.Compiler

	mutex     sync.Mutex
	settings  *settings
	hadPlaces bool // the compiler has been told of a search path or of copies
	readings  int
	listing   *survey.Listing
	facts     map[string]*survey.Facts
	index     *index
	isIndexed bool // no file has changed since the index was last asked for
}

// Open returns the project in a folder. Folders are listed by the source's
// method ReadDir if it has one, and else on disk.
func Open(source compiler.Source, dir string, options Options) *Project {
	return &Project{dir: paths.Absolute(dir), source: source, options: options, compiler: compiler.New(source), facts: map[string]*survey.Facts{}}
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return p.dir }

// Compiler returns the compiler that holds the project's parsed files.
func (p *Project) Compiler() *compiler.Compiler {
	p.configured() // which tells it where they are
	return p.compiler
}

// Readings counts how often all files had to be read anew, since their links may lead
// elsewhere. It is for hotc's own language server, which keeps what it has read.
func (p *Project) Readings() int {
	p.configured()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.readings
}

// Forget drops what is known of a file that was changed, made or deleted.
func (p *Project) Forget(name string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.compiler.Forget(name)
	delete(p.facts, name)
	p.isIndexed = false
	if s := p.settings; s != nil && (name == path.Join(p.dir, input.ConfigName) || s.reads(name)) {
		p.settings, p.listing = nil, nil
	}
	// An edit leaves the list of files as it is, and anything else may change it.
	if p.listing != nil && (!survey.IsCandidate(name) || !slices.Contains(p.listing.Files, name) || !survey.Exists(p.source, name)) {
		if p.listing = nil; p.settings != nil && len(p.settings.Search) > 0 { // a link may lead elsewhere now
			p.place()
		}
	}
}
