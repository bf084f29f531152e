package baseline

import (
	"sort"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// A heading is a section or a declaration in it, such as resources.web. Deeper
// keys are left out, since they may be part of a secret.
type heading struct {
	offset int
	path   string
}

// outlines holds the headings of each file that has been asked about.
type outlines map[*ir.File][]heading

func (o outlines) declarationAt(s ir.Span) string {
	headings, ok := o[s.File]
	if !ok {
		headings = outline(s.File.Text())
		o[s.File] = headings
	}
	// A finding about the whole file stays so, whatever comes to stand first in it.
	if i := sort.Search(len(headings), func(i int) bool { return headings[i].offset > s.Start }); i > 0 && s.End > 0 {
		return headings[i-1].path
	}
	return ""
}

// outline goes by indentation, so it reads broken YAML and indented JSON too.
func outline(text string) []heading {
	var headings []heading
	section, outer, inner, offset := "", -1, -1, 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t")
		indent, start := len(line)-len(content), offset
		offset += len(line)
		word, _, _ := strings.Cut(strings.TrimSpace(content), " ")
		name, isKey := strings.CutSuffix(word, ":")
		if name = strings.Trim(name, `"'`); !isKey || strings.ContainsAny(name, "#{[") {
			continue
		}
		switch {
		case outer < 0 || indent <= outer:
			section, outer, inner = name, indent, -1
			headings = append(headings, heading{start, name})
		case inner < 0 || indent <= inner:
			inner = indent
			headings = append(headings, heading{start, section + "." + name})
		}
	}
	return headings
}
