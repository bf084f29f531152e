// Package baseline records the findings that a project already has, so that only
// new ones fail a build.
//
// A finding is known by its file, its rule, the declaration that it is in and a
// digest of its message. None of these changes when lines move, and none holds a
// value.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// Name is that of the baseline in a project's folder.
const Name = ".hotc-baseline.json"

const version = 1

// A Baseline counts findings. Its paths are relative to its folder.
type Baseline struct {
	dir    string
	counts map[key]int
}

type key struct {
	File     string `json:"file"`
	In       string `json:"in"`
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Digest   string `json:"digest"`
}

type entry struct {
	key
	Count int `json:"count"`
}

// New returns the baseline of the errors and warnings. Mistakes in hotc's own
// files are left out, since they keep other things from being checked.
func New(dir string, findings []ir.Diagnostic) *Baseline {
	b, places := &Baseline{dir, map[key]int{}}, outlines{}
	for _, d := range findings {
		if d.Severity != ir.Info && d.Rule != "config" {
			b.counts[b.keyOf(d, places)]++
		}
	}
	return b
}

// Len returns the number of findings.
func (b *Baseline) Len() int {
	n := 0
	for _, count := range b.counts {
		n += count
	}
	return n
}

// Split returns the findings that the baseline lacks, and those that it has.
func (b *Baseline) Split(findings []ir.Diagnostic) (fresh, known []ir.Diagnostic) {
	left, places := maps.Clone(b.counts), outlines{}
	for _, d := range findings {
		if k := b.keyOf(d, places); left[k] > 0 {
			left[k]--
			known = append(known, d)
		} else {
			fresh = append(fresh, d)
		}
	}
	return fresh, known
}

var lineNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(line|column) \d+|:\d+:\d+`) })

func (b *Baseline) keyOf(d ir.Diagnostic, places outlines) key {
	sum := sha256.Sum256([]byte(lineNumbers().ReplaceAllString(d.Message, "")))
	k := key{Rule: d.Rule, Severity: d.Severity.String(), Digest: fmt.Sprintf("%x", sum[:8])}
	if d.Span.IsValid() {
		k.File, k.In = d.Span.File.Name(), places.declarationAt(d.Span)
		if relative, err := filepath.Rel(b.dir, filepath.FromSlash(k.File)); err == nil {
			k.File = filepath.ToSlash(relative)
		}
		k.File = strings.ToValidUTF8(k.File, "\ufffd") // as JSON will have it
	}
	return k
}

// Write gives each finding a line, in order, so that changes merge well.
func (b *Baseline) Write(w io.Writer) error {
	keys := slices.SortedFunc(maps.Keys(b.counts), func(x, y key) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.In, y.In), cmp.Compare(x.Rule, y.Rule),
			cmp.Compare(x.Severity, y.Severity), cmp.Compare(x.Digest, y.Digest))
	})
	lines := make([]string, len(keys))
	for i, k := range keys {
		line, err := json.Marshal(entry{k, b.counts[k]})
		if err != nil {
			return err
		}
		lines[i] = "\n    " + string(line)
	}
	_, err := fmt.Fprintf(w, "{\n  \"version\": %d,\n  \"findings\": [%s\n  ]\n}\n", version, strings.Join(lines, ","))
	return err
}

// Read returns the baseline in a file of the folder dir.
func Read(dir string, data []byte) (*Baseline, error) {
	var stored struct {
		Version  int     `json:"version"`
		Findings []entry `json:"findings"`
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	err := json.Unmarshal(data, &stored)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case stored.Version > version:
		return nil, fmt.Errorf("it has version %d, which needs a newer hotc", stored.Version)
	case err != nil || stored.Version != version || stored.Findings == nil:
		return nil, errors.New("it must be an object with a version and a list of findings")
	}
	b := &Baseline{dir, map[key]int{}}
	for i, e := range stored.Findings {
		if e.Rule == "" || e.Digest == "" || e.Count < 1 {
			return nil, fmt.Errorf("finding %d lacks its rule, digest or count", i+1)
		}
		b.counts[e.key] += e.Count
	}
	return b, nil
}
