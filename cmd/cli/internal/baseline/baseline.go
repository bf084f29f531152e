// Package baseline records the findings that a project already has, so that only
// new ones fail a build.
// Package fingerprint says when two findings are the same.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/fingerprint"
	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/rulename"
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
	fingerprint.Key

	Severity string `json:"severity"`
}

type entry struct {
	key
	Count int `json:"count"`
}

// New returns the baseline of the errors and warnings. Mistakes in hotc's own
// files are left out, since they keep other things from being checked.
func New(dir string, f report.Findings) *Baseline {
	b := &Baseline{dir, map[key]int{}}
	for i, k := range fingerprint.Keys(dir, f) {
		if d := f.List[i]; d.Severity != ir.Info && d.Rule != rulename.Config {
			b.counts[key{k, d.Severity.String()}]++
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

// Split returns the findings that the baseline lacks, and those that it has. An
// error that has become a warning is known, while a warning that has become an error is not.
func (b *Baseline) Split(f report.Findings) (fresh, known []ir.Diagnostic) {
	findings, left, keys := f.List, maps.Clone(b.counts), fingerprint.Keys(b.dir, f)
	isKnown := make([]bool, len(findings))
	for _, pass := range [][2]ir.Severity{{ir.Error, ir.Error}, {ir.Warning, ir.Warning}, {ir.Warning, ir.Error}} {
		now, recorded := pass[0], pass[1]
		for i, d := range findings {
			if k := (key{keys[i], recorded.String()}); !isKnown[i] && d.Severity == now && left[k] > 0 {
				left[k]--
				isKnown[i] = true
			}
		}
	}
	for i, d := range findings {
		if isKnown[i] {
			known = append(known, d)
		} else {
			fresh = append(fresh, d)
		}
	}
	return fresh, known
}

// Write gives each finding a line, in order, so that changes merge well.
func (b *Baseline) Write(w io.Writer) error {
	keys := slices.SortedFunc(maps.Keys(b.counts), func(x, y key) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Path, y.Path), cmp.Compare(x.Rule, y.Rule),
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
		if e.Rule == "" || e.Severity == "" || e.Count < 1 {
			return nil, fmt.Errorf("finding %d lacks its rule, severity or count", i+1)
		}
		b.counts[e.key] += e.Count
	}
	return b, nil
}
