// Package fingerprint says what makes a finding the same one in a later check.
//
// That is its rule, its file, the keys that lead to its place and the scalar that
// stands there. It is not its line, and not its message, which a later hotc may word
// differently. Baselines are stored by these keys, so they must never change.
package fingerprint

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/rulename"
	"github.com/hotc-project/hotc/ir"
)

// A Key is shared by the findings of one rule at one place.
type Key struct {
	File string `json:"file"`
	Path string `json:"path"` // as in resources.web.properties.flavor; a list adds nothing to it
	Rule string `json:"rule"`
	// Digest is that of the scalar at the place, if it has one line and is neither a secret nor a parameter's value.
	Digest string `json:"digest,omitempty"`
}

// Keys returns the key of each finding, with files named from the folder dir.
func Keys(dir string, findings report.Findings) []Key {
	keys, outlines, isSecret := make([]Key, len(findings.List)), map[*ir.File]outline{}, findings.Secrecy()
	for i, d := range findings.List {
		keys[i].Rule = d.Rule
		file := d.Span.File
		if file == nil {
			continue
		}
		keys[i].File = strings.ToValidUTF8(paths.Relative(dir, file.Name()), "\ufffd") // as JSON will have it
		if _, ok := outlines[file]; !ok {
			outlines[file] = newOutline(file)
		}
		if at := outlines[file].find(d.Span); at != nil {
			keys[i].Path = at.outside(file, isSecret).path()
			if at.scalar != "" && d.Rule != rulename.Syntax && !isSecret(ir.Span{File: file, Start: at.start, End: at.end}) { // in a broken file any scalar may be a parameter's
				keys[i].Digest = digest(at.scalar)[:8]
			}
		}
	}
	return keys
}

// Sum returns the key as one short word.
func (k Key) Sum() string {
	return digest(fmt.Sprintf("%q", []string{k.File, k.Path, k.Rule, k.Digest}))[:16]
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
