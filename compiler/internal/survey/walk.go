// Package survey finds the files of a project and tells them apart.
package survey

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/input"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/vendored"
)

// A Listing is what lies in a project's folder and is not ignored. Links and
// devices are left out.
type Listing struct {
	Files    []string // in order
	Projects []string // folders with a hotc.yaml of their own

	top     string
	ignored *gitignore.Matcher
	byName  func() map[string][]string
}

// Ignores reports whether git would ignore a file, which need not exist.
func (l *Listing) Ignores(name string) bool {
	below, inside := paths.Below(l.top, name)
	return inside && below != "" && l.ignored.Match(below)
}

// Namesake returns the file that has the same last name as a missing one, and
// shares the most folders with it. It is "" if there is none.
func (l *Listing) Namesake(missing string) string {
	namesakes := l.byName()[path.Base(missing)]
	for dir := path.Dir(missing); len(namesakes) > 0; dir = path.Dir(dir) {
		if i, _ := slices.BinarySearch(namesakes, dir+"/"); i < len(namesakes) && strings.HasPrefix(namesakes[i], dir+"/") {
			return namesakes[i]
		}
		if dir == path.Dir(dir) {
			return namesakes[0]
		}
	}
	return ""
}

// Names lists a folder through the source if it can, and else on disk.
func Names(source compiler.Source, dir string) ([]string, error) {
	if lister, ok := source.(interface {
		ReadDir(string) ([]string, error)
	}); ok {
		return lister.ReadDir(dir)
	}
	return paths.List(dir)
}

// Exists reports whether there is a file or a folder of that name.
func Exists(source compiler.Source, name string) bool {
	if _, err := paths.ReadText(source, name); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	return IsFolder(source, name)
}

// IsFolder reports whether name is a folder.
func IsFolder(source compiler.Source, name string) bool {
	if info, err := os.Stat(filepath.FromSlash(name)); err == nil {
		return info.IsDir()
	}
	names, _ := Names(source, name)
	return len(names) > 0
}

// Repository returns the top of the git work tree that dir is in, or "".
func Repository(source compiler.Source, dir string) string {
	for ; !Exists(source, path.Join(dir, ".git")); dir = path.Dir(dir) {
		if dir == path.Dir(dir) {
			return ""
		}
	}
	return dir
}

// Walk lists a project. Like git it follows no link and enters no other
// repository. exclude may be nil.
func Walk(source compiler.Source, dir string, exclude *gitignore.Matcher) *Listing {
	w := walker{Listing: &Listing{top: cmp.Or(Repository(source, dir), dir), ignored: gitignore.New("")}, source: source, project: dir, exclude: exclude}
	w.addPatterns(path.Join(w.gitFolder(), "info/exclude"), w.top)
	var above []string
	for up := dir; up != w.top; up = path.Dir(up) {
		above = append(above, path.Dir(up))
	}
	for _, up := range slices.Backward(above) {
		w.addPatterns(path.Join(up, ".gitignore"), up)
	}
	if w.isIgnored(dir, "/") { // then the repository has no say in it
		w.top, w.ignored = dir, gitignore.New("")
	}
	w.folder(dir)
	w.byName = sync.OnceValue(func() map[string][]string {
		all := map[string][]string{}
		for _, name := range slices.Sorted(slices.Values(w.Files)) {
			all[path.Base(name)] = append(all[path.Base(name)], name)
		}
		return all
	})
	return w.Listing
}

type walker struct {
	*Listing
	source  compiler.Source
	project string
	exclude *gitignore.Matcher
}

// gitFolder follows the file that stands for .git in a linked work tree.
func (w *walker) gitFolder() string {
	folder := path.Join(w.top, ".git")
	follow := func(from, file, prefix string) {
		if text, err := w.source.ReadFile(file); err == nil {
			if folder = strings.TrimSpace(strings.TrimPrefix(string(text), prefix)); !filepath.IsAbs(folder) {
				folder = path.Join(from, folder)
			}
		}
	}
	follow(w.top, folder, "gitdir:")
	follow(folder, path.Join(folder, "commondir"), "")
	return folder
}

func (w *walker) addPatterns(file, dir string) {
	if text, err := w.source.ReadFile(file); err == nil {
		scope, _ := paths.Below(w.top, dir)
		w.ignored.AddPatterns(bytes.TrimPrefix(text, []byte("\ufeff")), scope)
	}
}

// isIgnored takes the suffix "/" for a folder.
func (w *walker) isIgnored(name, suffix string) bool {
	inRepository, _ := paths.Below(w.top, name)
	inProject, _ := paths.Below(w.project, name)
	return inRepository != "" && w.ignored.Match(inRepository+suffix) ||
		inProject != "" && w.exclude != nil && w.exclude.Match(inProject+suffix)
}

func (w *walker) folder(dir string) {
	names, err := Names(w.source, dir)
	switch nested := dir != w.project; {
	case err != nil:
		return
	case nested && slices.Contains(names, ".git"):
		return
	case nested && slices.Contains(names, input.ConfigName):
		w.Projects = append(w.Projects, dir)
		return
	case slices.Contains(names, ".gitignore"):
		w.addPatterns(path.Join(dir, ".gitignore"), dir)
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if name != ".git" && name != ".hotc" && name != vendored.Folder {
			w.entry(path.Join(dir, name))
		}
	}
}

func (w *walker) entry(name string) {
	var mode fs.FileMode
	if info, err := os.Lstat(filepath.FromSlash(name)); err == nil {
		mode = info.Mode()
	} else if IsFolder(w.source, name) { // only the source has it
		mode = fs.ModeDir
	}
	switch {
	case mode.IsDir():
		if !w.isIgnored(name, "/") {
			w.folder(name)
		}
	case mode.IsRegular() && !w.isIgnored(name, ""):
		w.Files = append(w.Files, name)
	}
}
