package userdata

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/pyyaml"
	"github.com/hotc-project/hotc/ir"
)

// CloudConfig returns the text of an OS::Heat::CloudConfig with these properties.
func CloudConfig(properties ir.Value) ir.Value {
	data := properties.Get("cloud_config")
	return ir.String("#cloud-config\n" + pyyaml.Dump(data)).SecretIf(data.IsSecret())
}

// A Part is one text of a multipart message.
type Part struct {
	Text     string
	Subtype  string // "" for plain
	FileName string // may be empty
}

// A Fault is a place in a config's properties from which no text can be made.
type Fault struct {
	Path    []string
	Message string
}

func (f *Fault) Error() string { return f.Message }

// Multipart returns the text of an OS::Heat::MultipartMime with these properties.
func Multipart(properties ir.Value, configs Configs) (ir.Value, *Fault) {
	var parts []Part
	secret := properties.IsSecret()
	for i, item := range properties.Get("parts").Items() {
		text, ok := configs(item.Get("config").Text())
		if !ok {
			text = item.Get("config")
		}
		if text.Kind() != ir.StringKind {
			return ir.Null(), &Fault{[]string{"parts", strconv.Itoa(i), "config"}, "a part must be text, or the id of a config that is text"}
		}
		secret = secret || text.IsSecret()
		if isSpliced(item) {
			parts = append(parts, SplitMultipart(text.Text())...)
			continue
		}
		part := Part{Text: text.Text(), Subtype: subtypeOf(item), FileName: item.Get("filename").Text()}
		if strings.ContainsFunc(part.Subtype+part.FileName, unicode.IsControl) {
			return ir.Null(), &Fault{[]string{"parts", strconv.Itoa(i)}, "a part's filename and subtype must each be one line of text"}
		}
		parts = append(parts, part)
	}
	return ir.String(joinMultipart(parts)).SecretIf(secret), nil
}

// isSpliced reports whether an item of parts stands for the parts of another message.
func isSpliced(item ir.Value) bool { return item.Get("type").Text() == "multipart" }

// subtypeOf follows Heat, which takes the file's name without its extension if there is no subtype.
func subtypeOf(item ir.Value) string {
	name := item.Get("filename").Text()
	return cmp.Or(item.Get("subtype").Text(), strings.TrimSuffix(name, path.Ext(name)), name)
}

// IsASCII reports whether a text goes into a message as it is. Any other goes as base64.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// lineFeeds ends each line as Python's email package does.
func lineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// joinMultipart returns the message that Python's email package makes of the
// parts. Its boundary comes from their hash, so none of them contains it.
func joinMultipart(parts []Part) string {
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
	charset, encoding, body := encoded(p.Text)
	head := fmt.Sprintf("Content-Type: text/%s; charset=%q\nMIME-Version: 1.0\nContent-Transfer-Encoding: %s\n", cmp.Or(p.Subtype, "plain"), charset, encoding)
	switch {
	case p.FileName == "":
	case IsASCII(p.FileName):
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
