// Package plan reads and writes plans. A plan is one JSON file with all that a
// stack is made from, but for its secrets.
//
// The same inputs give the same bytes, wherever they lie. The header
// (format_version, hotc_version, hash, required_parameters) is public and the
// body is private. Templates are kept with their text, for messages. Environments
// are kept without it, and the secrets that came from them or from flags must be given again. A secret
// that is written in a template, or in a file that a template reads, is read from there again.
package plan

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/check"
)

// formatVersion is the version of the files that Write makes, and the newest
// that Read accepts.
const formatVersion = 1

// A Plan is a program with what it was checked against.
type Plan struct {
	// Program has an unknown value for each secret that was left out. After
	// Read, its files are named relative to the root template, and an
	// environment's text is blank, with the lines and columns that it had.
	Program *ir.Program
	// Setup is kept without the places of settings.
	check.Setup
	// Stack names the only stack that the plan may be applied as, or is "" for any.
	Stack string
	// Required names the parameters that apply must be given, in order. It can do
	// without one that has a secret default, if it finds the template.
	Required    []string
	HotcVersion string

	secrets []ir.Span
	omitted omissions
}

// Mode returns the permissions for the files that are written of a plan that New
// made: only their owner may read them if the stack's own files have a secret.
func (p *Plan) Mode() fs.FileMode {
	if !p.omitted.isEmpty() {
		return 0o600
	}
	return 0o666
}

// header is the public part of the file. Body is kept as bytes for the hash.
type header struct {
	FormatVersion int             `json:"format_version"`
	HotcVersion   string          `json:"hotc_version"`
	Hash          string          `json:"hash"`
	Required      []string        `json:"required_parameters"`
	Body          json.RawMessage `json:"body,omitempty"`
}

// sum covers what changes the meaning of a plan, and not its white space. It is
// taken of the body as it was written, so a field that a later hotc adds to the
// types leaves an old plan's hash valid.
func (h *header) sum() (string, error) {
	covered, err := marshal([]any{h.Required, h.Body}, "")
	return fmt.Sprintf("sha256:%x", sha256.Sum256(covered)), err
}

// Write writes the plan: the header for people to read, then the body on one line.
func (p *Plan) Write(w io.Writer) error {
	h := header{FormatVersion: formatVersion, HotcVersion: p.HotcVersion, Required: append([]string{}, p.Required...)}
	body, err := marshal(encode(p), "")
	if err != nil {
		return err
	}
	h.Body = body
	if h.Hash, err = h.sum(); err != nil {
		return err
	}
	h.Body = nil
	head, err := marshal(h, "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s,\n  \"body\": %s\n}\n", bytes.TrimSuffix(head, []byte("\n}")), body)
	return err
}

func marshal(v any, indent string) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

const byteOrderMark = "\uFEFF"

// Read returns the plan in data. It refuses one that is damaged, or that needs
// a newer hotc. It takes the secrets that were left in the stack's files from the
// projects that have those files. It fails if they disagree, or if it cannot do without a secret.
func Read(data []byte, projects ...Project) (*Plan, error) {
	var h header
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &h)
	switch {
	case h.FormatVersion > formatVersion:
		return nil, fmt.Errorf("the plan has format %d, from hotc %q, and this hotc reads formats up to %d: upgrade hotc, or build the plan again",
			h.FormatVersion, h.HotcVersion, formatVersion)
	case err != nil:
		return nil, damaged(err)
	case h.FormatVersion < 1 || h.Body == nil:
		return nil, damaged(errors.New("it lacks format_version or body"))
	}
	if sum, err := h.sum(); err != nil || sum != h.Hash {
		return nil, damaged(errors.New("its content does not match its hash"))
	}

	// A newer hotc may add a field without a new format. To ignore it would be to
	// apply something other than what was built.
	var b body
	decoder := json.NewDecoder(bytes.NewReader(h.Body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&b); err != nil {
		return nil, fmt.Errorf("the plan, from hotc %q, holds something that this hotc cannot read (%w): upgrade hotc, or build the plan again",
			h.HotcVersion, err)
	}
	program, setup, lacking, err := decode(&b)
	if err != nil {
		return nil, damaged(err)
	}
	if err := lacking.close(program, setup.Folder, projects); err != nil {
		return nil, err
	}
	for _, m := range program.Modules { // terms and uses follow from the document, so they are not stored
		bind.Module(m)
	}
	program.Secrets = bind.Secrets(program)
	p := &Plan{Program: program, Setup: setup, Stack: string(b.Stack), Required: h.Required, HotcVersion: h.HotcVersion}
	if !lacking.isEmpty() {
		p.omitted = omissionsOf(program)
	}
	return p, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the plan is damaged: %w; build it again", cause)
}
