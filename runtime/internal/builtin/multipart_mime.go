package builtin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/provider"
)

// multipartMime is OS::Heat::MultipartMime.
type multipartMime struct {
	config
	stack provider.Stack
}

// A Part is one text of a multipart message.
type Part struct {
	Text     string
	Subtype  string // "" for plain
	FileName string // may be empty
}

func (m multipartMime) Create(_ context.Context, r *provider.Resource) error {
	var parts []Part
	secret := r.Properties.IsSecret()
	for i, item := range r.Properties.Get("parts").Items() {
		text, ok := contract.ConfigText(m.stack, item.Get("config").Text())
		if !ok {
			text = item.Get("config")
		}
		if text.Kind() != ir.StringKind {
			return provider.At(errors.New("a part must be text, or the id of a config that is text"), "parts", strconv.Itoa(i), "config")
		}
		secret = secret || text.IsSecret()
		if item.Get("type").Text() == "multipart" {
			parts = append(parts, SplitMultipart(text.Text())...)
			continue
		}
		part := Part{Text: text.Text(), Subtype: item.Get("subtype").Text(), FileName: item.Get("filename").Text()}
		if part.Subtype == "" { // Heat takes the file's name without its extension
			part.Subtype = cmp.Or(strings.TrimSuffix(part.FileName, path.Ext(part.FileName)), part.FileName)
		}
		if strings.ContainsFunc(part.Subtype+part.FileName, unicode.IsControl) {
			return provider.At(errors.New("a part's filename and subtype must each be one line of text"), "parts", strconv.Itoa(i))
		}
		parts = append(parts, part)
	}
	m.publish(r, ir.String(JoinMultipart(parts)).SecretIf(secret))
	return nil
}

// JoinMultipart returns the message that Python's email package makes of the
// parts. Its boundary comes from their hash, so none of them contains it.
func JoinMultipart(parts []Part) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.encode()
	}
	sum := sha256.Sum256([]byte(strings.Join(texts, "")))
	boundary := fmt.Sprintf("===============%019d==", binary.BigEndian.Uint64(sum[:])>>1)
	return fmt.Sprintf("Content-Type: multipart/mixed; boundary=%q\nMIME-Version: 1.0\n\n--%s\n%s\n--%[2]s--\n",
		boundary, boundary, strings.Join(texts, "\n--"+boundary+"\n"))
}

func (p Part) encode() string {
	const lineLength = 76
	isASCII := func(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) }
	charset, encoding, body := "us-ascii", "7bit", strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.Text)
	if !isASCII(p.Text) {
		var lines strings.Builder
		for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(p.Text)), lineLength) {
			lines.WriteString(string(line) + "\n")
		}
		charset, encoding, body = "utf-8", "base64", lines.String()
	}
	head := fmt.Sprintf("Content-Type: text/%s; charset=%q\nMIME-Version: 1.0\nContent-Transfer-Encoding: %s\n", cmp.Or(p.Subtype, "plain"), charset, encoding)
	switch {
	case p.FileName == "":
	case isASCII(p.FileName):
		head += "Content-Disposition: attachment; filename=" + strconv.Quote(p.FileName) + "\n"
	default:
		head += "Content-Disposition: " + mime.FormatMediaType("attachment", map[string]string{"filename": p.FileName}) + "\n"
	}
	return head + "\n" + body
}

// SplitMultipart returns the parts of a multipart message, or nil for other text.
func SplitMultipart(text string) (parts []Part) {
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return nil
	}
	kind, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if !strings.HasPrefix(kind, "multipart/") {
		return nil
	}
	reader := multipart.NewReader(message.Body, parameters["boundary"])
	for {
		part, err := reader.NextPart()
		if err != nil {
			return parts
		}
		var body io.Reader = part
		if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
			body = base64.NewDecoder(base64.StdEncoding, part)
		}
		content, _ := io.ReadAll(body) // like Python, keep what there is of a part that is cut short
		kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
		_, subtype, _ := strings.Cut(strings.ToLower(strings.TrimSpace(kind)), "/")
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		parts = append(parts, Part{Text: string(content), Subtype: subtype, FileName: disposition["filename"]})
	}
}
