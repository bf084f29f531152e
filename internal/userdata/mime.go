package userdata

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
)

// A part is one part of a MIME message, with its body as it is sent.
type part struct {
	header textproto.MIMEHeader
	body   string
}

// encoded leaves ASCII as it is, since Nova limits the size, but ends its lines with LF,
// as Heat does. cloud-init misreads other text unless it is in base64.
func encoded(text string) (charset, encoding, body string) {
	if IsASCII(text) {
		return "us-ascii", "7bit", lineFeeds(text)
	}
	return "utf-8", "base64", base64Lines(text)
}

func base64Lines(text string) string {
	const lineBytes = 57
	var lines strings.Builder
	for chunk := range slices.Chunk([]byte(text), lineBytes) {
		lines.WriteString(base64.StdEncoding.EncodeToString(chunk) + "\n")
	}
	return lines.String()
}

// Edit applies an edit to user data, and to the texts that its parts have in base64.
func Edit(text string, edit func(string) string) string {
	parts, _ := split(text) // Build reports that
	for _, p := range parts {
		if data, err := base64.StdEncoding.DecodeString(p.body); err == nil && strings.EqualFold(p.header.Get("Content-Transfer-Encoding"), "base64") {
			if edited := edit(string(data)); edited != string(data) {
				text = strings.Replace(text, p.body, base64Lines(edited), 1)
			}
		}
	}
	return edit(text)
}

func textPart(name, subtype, text string) part {
	charset, encoding, body := encoded(text)
	return part{textproto.MIMEHeader{
		"Content-Type":              {fmt.Sprintf("text/%s; charset=%q", subtype, charset)},
		"Content-Transfer-Encoding": {encoding},
		"Content-Disposition":       {fmt.Sprintf("attachment; filename=%q", name)},
	}, body}
}

// split returns the parts of multipart user data, and other text as one part,
// which cloud-init types by its first line.
func split(text string) ([]part, error) {
	whole := []part{textPart("", "plain", text)}
	message, err := mail.ReadMessage(strings.NewReader(text))
	if err != nil {
		return whole, nil
	}
	mediaType, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if !strings.HasPrefix(mediaType, "multipart/") {
		return whole, nil
	}
	var parts []part
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		next, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) && len(parts) > 0 {
			return parts, nil
		}
		if err != nil { // its text can quote the user data
			return nil, errors.New("it says that it is multipart, but a boundary or a part's header is wrong")
		}
		body, _ := io.ReadAll(next) // like cloud-init, do without the closing boundary
		parts = append(parts, part{next.Header, string(body)})
	}
}

// join returns a multipart message, the same for the same parts.
func join(parts []part) string {
	digest := sha256.New()
	for _, p := range parts {
		digest.Write([]byte(p.body))
	}
	boundary := fmt.Sprintf("==%x==", digest.Sum(nil)[:12])
	var message strings.Builder
	fmt.Fprintf(&message, "Content-Type: multipart/mixed; boundary=%q\nMIME-Version: 1.0\n", boundary)
	for _, p := range parts {
		fmt.Fprintf(&message, "\n--%s\n", boundary)
		for _, key := range slices.Sorted(maps.Keys(p.header)) {
			fmt.Fprintf(&message, "%s: %s\n", key, p.header.Get(key))
		}
		message.WriteString("\n" + p.body)
	}
	fmt.Fprintf(&message, "\n--%s--\n", boundary)
	return message.String()
}
