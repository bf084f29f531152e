package plan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/ir"
)

// A Project reads a file, both as a template and as get_file does. The name is
// a path inside the project's folder, or one of the Links of a template that it has read.
type Project func(name string) (template *ir.Module, data string, err error)

// A checkout finds a plan's files in a project. Anyone can write a plan, so it does not choose what
// is read: a file must be a template in the project, or be named by such a template as that is on disk.
type checkout struct {
	program *ir.Program
	folder  string // of the root template
	read    Project
	opened  map[string]opened
	links   map[string][]link // by the file that they lead to
}

type opened struct {
	template *ir.Module
	data     string
	err      error
}

// A link is where one of the plan's templates names a file.
type link struct{ from, text string }

func (c *checkout) open(name string) opened {
	if o, has := c.opened[name]; has {
		return o
	}
	file := path.Join(c.folder, name)
	unnamed := opened{err: fmt.Errorf("no template in the project names %s", file)}
	collect.Put(&c.opened, name, unnamed) // for a cycle
	var o opened
	if m := c.program.Modules[name]; m != nil && !m.Broken && filepath.IsLocal(file) {
		if o = c.readAs(name, file); o.err == nil && o.template.Broken {
			o.err = c.changed(name)
		}
	} else if at, err := c.follow(name); at != "" {
		o = c.readAs(name, at)
	} else {
		o.err = cmp.Or(err, unnamed.err)
	}
	c.opened[name] = o
	return o
}

func (c *checkout) readAs(name, at string) (o opened) {
	if o.template, o.data, o.err = c.read(at); o.err != nil {
		o.err = fmt.Errorf("%s cannot be read (%w)", path.Join(c.folder, name), paths.Cause(o.err))
	}
	return o
}

// follow returns where the project's own templates have a file, or "".
func (c *checkout) follow(name string) (at string, why error) {
	if c.links == nil {
		for _, from := range slices.Sorted(maps.Keys(c.program.Modules)) {
			for text, to := range c.program.Modules[from].Links {
				collect.Put(&c.links, to, append(c.links[to], link{from, text}))
			}
		}
	}
	for _, l := range c.links[name] {
		o := c.open(l.from)
		if o.err == nil && o.template.Links[l.text] != "" {
			return o.template.Links[l.text], nil
		}
		why = cmp.Or(why, o.err, c.changed(l.from))
	}
	return "", why
}

func (c *checkout) changed(name string) error {
	return fmt.Errorf("%s has changed since the plan was built", path.Join(c.folder, name))
}
