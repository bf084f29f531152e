package state

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/hotc-project/hotc/internal/parallel"
)

const (
	formatVersion = 2
	// keyRounds is part of the format: it is how many rounds of PBKDF2-SHA-512
	// turn the user's key into one for AES-256-GCM.
	keyRounds = 210_000
)

// errDamaged marks the errors for which the advice is to restore a copy.
var errDamaged = errors.New("it is damaged")

// ErrElsewhere is for the state of a stack on another backend or cloud.
var ErrElsewhere = errors.New("use that backend and cloud, or another stack name or state folder")

var (
	errNoKey    = errors.New("it is encrypted; set HOTC_STATE_KEY to the key that it was written with")
	errWrongKey = errors.New("HOTC_STATE_KEY is not the key that it was encrypted with")
)

// An Identity says whose state it is. State is refused under any other.
type Identity struct {
	Stack   string `json:"stack"`
	Backend string `json:"backend"`
	Project string `json:"project"`
	Region  string `json:"region"`
}

func (id Identity) String() string {
	return fmt.Sprintf("stack %q on backend %q, project %q, region %q", id.Stack, id.Backend, id.Project, id.Region)
}

// A header is the part of a snapshot or a segment that is never encrypted.
type header struct {
	Format int `json:"format_version"`
	Identity
	Generation string `json:"generation"`
	Segment    int    `json:"segment,omitzero"` // 0 for the snapshot
	Salt       string `json:"salt,omitzero"`    // set if the content is encrypted
}

// A file is a snapshot or a segment. Its content is a batch, or a string that
// is the encrypted batch in base64.
type file struct {
	header
	Checksum string `json:"checksum"`
	Content  []byte `json:"-"`
}

// A batch is the records to put and the marks to drop.
type batch struct {
	Dropped []string  `json:"dropped,omitzero"`
	Records []*Record `json:"records"`
}

// A codec writes and reads the files of one stack.
type codec struct {
	identity Identity
	key      string
	encrypts bool
	salt     string
	cipher   cipher.AEAD // for salt; deriving it is slow on purpose
}

func (c *codec) useSalt(salt string) error {
	if c.cipher != nil && c.salt == salt {
		return nil
	}
	key, err := pbkdf2.Key(sha512.New, c.key, []byte(salt), keyRounds, 32)
	if err != nil {
		return err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	c.salt = salt
	c.cipher, err = cipher.NewGCMWithRandomNonce(block)
	return err
}

// bytes is what the checksum and the encryption bind the content to. It is in
// ASCII, since which other characters Go quotes changes with its Unicode tables.
func (h header) bytes() []byte {
	return fmt.Appendf(nil, "%d %+q %+q %+q %+q %+q %d %+q", h.Format, h.Stack, h.Backend, h.Project, h.Region, h.Generation, h.Segment, h.Salt)
}

func (h header) checksum(content ...[]byte) string {
	sum := sha256.New()
	sum.Write(h.bytes())
	// A checkout on Windows may have changed the line endings.
	for _, part := range content {
		for piece := range bytes.SplitSeq(part, []byte("\r")) {
			sum.Write(piece)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func (c *codec) encode(b batch, generation string, segment int) ([]byte, error) {
	h := header{Format: formatVersion, Identity: c.identity, Generation: generation, Segment: segment}
	content, err := b.encode()
	if err != nil {
		return nil, err
	}
	if c.encrypts {
		if c.cipher == nil {
			if err := c.useSalt(rand.Text()); err != nil {
				return nil, err
			}
		}
		h.Salt = c.salt
		sealed := c.cipher.Seal(nil, nil, bytes.Join(content, nil), h.bytes())
		content = [][]byte{append(base64.StdEncoding.AppendEncode([]byte(`"`), sealed), '"')}
	}
	head, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	head = fmt.Appendf(head[:len(head)-1], `,"checksum":%q,"content":`, h.checksum(content...))
	return bytes.Join(slices.Concat([][]byte{head}, content, [][]byte{[]byte("}\n")}), nil), nil
}

// encode returns the batch in parts, which it writes on all cores. Each record has a line, for people and their tools.
func (b batch) encode() ([][]byte, error) {
	const perPart = 512
	head := []byte("{")
	if len(b.Dropped) > 0 {
		dropped, err := json.Marshal(b.Dropped)
		if err != nil {
			return nil, err
		}
		head = fmt.Appendf(head, "\"dropped\":%s\n,", dropped)
	}
	chunks := slices.Collect(slices.Chunk(b.Records, perPart))
	lines := make([][]byte, len(chunks))
	err := parallel.Each(runtime.GOMAXPROCS(0), chunks, func(i int, records []*Record) (err error) {
		lines[i], err = encodeRecords(records, i == 0)
		return err
	})
	return slices.Concat([][]byte{head, []byte("\"records\":[\n")}, lines, [][]byte{[]byte("]}")}), err
}

// encodeRecords starts each line with a comma, but for the first of a batch.
func encodeRecords(records []*Record, first bool) ([]byte, error) {
	const smallRecord = 400 // bytes
	out := bytes.NewBuffer(make([]byte, 0, len(records)*smallRecord))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, r := range records {
		if i > 0 || !first {
			out.WriteByte(',')
		}
		if err := encoder.Encode(r); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Address, err)
		}
	}
	return out.Bytes(), nil
}

// parse reads a file as far as it can without the key.
func (c *codec) parse(data []byte) (file, error) {
	var f file
	// The content comes last, so it need not be scanned to get at the header.
	head, content, cut := bytes.Cut(data, []byte(`,"content":`))
	if cut {
		head = append(bytes.Clone(head), '}')
	}
	err := json.Unmarshal(head, &f)
	f.Content, cut = bytes.CutSuffix(bytes.TrimSpace(content), []byte("}"))
	switch {
	case f.Format > formatVersion:
		return f, fmt.Errorf("it has format %d, and this hotc reads up to format %d; use a newer hotc", f.Format, formatVersion)
	case err != nil || !cut || f.Format < 1:
		return f, fmt.Errorf("%w: it is cut short, or it is not hotc's state", errDamaged)
	case f.Checksum != f.checksum(f.Content):
		return f, fmt.Errorf("%w: it is cut short or edited, and does not match its checksum", errDamaged)
	case f.Identity != c.identity:
		return f, fmt.Errorf("it belongs to %s, and this is %s; %w", f.Identity, c.identity, ErrElsewhere)
	}
	return f, nil
}

func (c *codec) decode(f file) (b batch, err error) {
	content := f.Content
	if f.Salt != "" {
		if content, err = c.decrypt(f); err != nil {
			return b, err
		}
	}
	if f.Format == 1 {
		b, err = decodeFormat1(content)
	} else {
		err = json.Unmarshal(content, &b)
	}
	if err != nil {
		return b, fmt.Errorf("%w: its records cannot be read", errDamaged)
	}
	for _, r := range b.Records {
		if r == nil || r.Mark == "" {
			return b, fmt.Errorf("%w: a record has no mark", errDamaged)
		}
	}
	return b, nil
}

func (c *codec) decrypt(f file) ([]byte, error) {
	if c.key == "" {
		return nil, errNoKey
	}
	var sealed []byte
	if json.Unmarshal(f.Content, &sealed) != nil {
		return nil, fmt.Errorf("%w: its content is not base64", errDamaged)
	}
	if err := c.useSalt(f.Salt); err != nil {
		return nil, err
	}
	content, err := c.cipher.Open(nil, nil, sealed, f.bytes())
	if err != nil {
		return nil, errWrongKey
	}
	return content, nil
}
