package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/hotc-project/hotc/ir"
)

// An Error is a request that failed. It holds no secret.
type Error struct {
	Service      Kind
	Method, Path string
	Status       int    // 0 if there was no reply
	Message      string // in the service's own words
	RequestID    string

	denied        bool // a good token may not do this
	foreign       bool // the reply is a proxy's, and says nothing of the object
	uncertain     bool // the request may have taken effect
	refusedForNow bool // it has not, and a later one may
	retryAfter    time.Duration
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("no answer from %s: %s (%s %s)", e.Service, e.Message, e.Method, e.Path)
	}
	text := fmt.Sprintf("%s: %s (HTTP %d for %s %s", e.Service, e.Message, e.Status, e.Method, e.Path)
	if e.RequestID != "" {
		text += ", request id " + e.RequestID
	}
	return text + ")"
}

// HasStatus reports whether err is a reply with one of the HTTP statuses.
func HasStatus(err error, statuses ...int) bool {
	var e *Error
	return errors.As(err, &e) && !e.foreign && slices.Contains(statuses, e.Status)
}

// Ignore returns err, or nil if it is a reply with one of the statuses.
func Ignore(err error, statuses ...int) error {
	if HasStatus(err, statuses...) {
		return nil
	}
	return err
}

// Denied reports whether a service has refused a request to this user. Ceph says
// that with a 401, which a new token does not cure.
func Denied(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.denied
}

// Uncertain reports whether a failed request may have taken effect all the same.
func Uncertain(err error) bool {
	var e *Error
	return errors.As(err, &e) && e.uncertain
}

func (c *Cloud) describe(kind Kind, r Request, err error) *Error {
	var (
		again   *gophercloud.ErrErrorAfterReauthentication
		renewal *gophercloud.ErrUnableToReauthenticate
		reply   gophercloud.ErrUnexpectedResponseCode
		failure *url.Error
	)
	path, _, _ := strings.Cut(r.Path, "?")
	e := &Error{Service: kind, Method: r.Method, Path: cmp.Or(path, "/")}
	if errors.As(err, &renewal) {
		// Keystone's status stays out: its 404 for a deleted credential would read as the object's.
		cause := renewal.ErrReauth
		e.Status, e.Message = http.StatusUnauthorized, "cannot renew the token: "+cause.Error()
		e.refusedForNow = errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) // it was another request's renewal
		return e
	}
	if errors.As(err, &again) {
		err = again.ErrOriginal
	}
	e.Message = err.Error()
	if errors.As(err, &reply) {
		header := reply.ResponseHeader
		e.Status, e.Message = reply.Actual, cmp.Or(messageOf(string(reply.Body)), "the reply gives no reason")
		e.RequestID = cmp.Or(header.Get("X-Openstack-Request-Id"), header.Get("X-Compute-Request-Id"), header.Get("X-Trans-Id"))
		e.classifyReply(header, string(reply.Body))
		e.denied = e.Status == http.StatusForbidden || e.Status == http.StatusUnauthorized && again != nil
		e.advise(header)
	} else {
		if errors.As(err, &failure) {
			e.Message = failure.Err.Error()
		}
		e.classify(err)
	}
	e.Message = oneLine(mask(e.Message, c.secrets(r)))
	return e
}

// advise explains the refusals for which Keystone and the services keep the reason to themselves.
func (e *Error) advise(header http.Header) {
	said := strings.TrimSuffix(e.Message, ".")
	switch {
	case e.Service == ObjectStore && e.denied:
		e.Message = said + "; the user may lack a role that the object store asks for, such as swiftoperator"
		if e.Status == http.StatusUnauthorized {
			e.Message += ", or an application credential's access rules may leave the request out"
		}
	case e.Status != http.StatusUnauthorized:
	case strings.HasPrefix(e.Path, federationPath):
		e.Message = said + "; the access token may have expired, or be for another client, identity_provider or protocol"
	case header.Get("Openstack-Auth-Receipt") != "":
		e.Message = "the account needs another factor: set OS_PASSCODE, or use an application credential"
	case e.Path == tokensPath:
		e.Message = said + "; check the credentials, the project and their domains, since repeated tries may lock the account"
	case e.denied:
		e.Message = said + "; it refuses a new token too, as it does if an application credential's access rules leave the request out"
	}
}

// messageOf finds the explanation in an error's body. Each service wraps it differently.
func messageOf(body string) string {
	document, err := ir.ParseJSON(body)
	if err != nil {
		return withoutMarkup(body)
	}
	for _, e := range document.Entries() {
		if message := e.Value.Get("message").Text(); message != "" {
			return message
		}
	}
	if message := document.Get("message").Text(); message != "" {
		return withoutMarkup(message)
	}
	if faults := document.Get("errors", "errors").Items(); len(faults) > 0 { // Designate's
		return cmp.Or(faults[0].Get("message").Text(), body)
	}
	return cmp.Or(document.Get("NeutronError").Text(), document.Get("explanation").Text(), document.Get("faultstring").Text(), document.Get("description").Text(), body)
}

func withoutMarkup(text string) string {
	if _, body, ok := strings.Cut(text, "</head>"); ok {
		text = body
	}
	if !strings.Contains(text, "</") && !strings.Contains(text, "/>") {
		return strings.TrimSpace(text)
	}
	parts := strings.Split(text, "<")
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(parts[i], ">")
	}
	return strings.TrimSpace(html.UnescapeString(strings.Join(parts, " ")))
}

// secrets lists what a reply must not echo: services quote the values that they refuse.
func (c *Cloud) secrets(r Request) []string {
	s := c.settings
	found := append([]string{c.client.Token()}, r.secrets...)
	for _, key := range secretKeys {
		found = append(found, s[key])
	}
	for _, text := range found { // as a form has them
		found = append(found, url.QueryEscape(text))
	}
	var collect func(ir.Value) ir.Value
	collect = func(v ir.Value) ir.Value {
		if !v.IsSecret() {
			return v
		}
		if text := v.Text(); text != "" {
			quoted := ir.List(v).PythonText()
			found = append(found, text, quoted[len("['"):len(quoted)-len("']")])
		}
		return v.MapChildren(collect)
	}
	collect(r.Body)
	return found
}

func mask(text string, secrets []string) string {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "******")
		}
	}
	return text
}

// oneLine makes a service's text fit for a terminal.
func oneLine(text string) string {
	const limit = 1000
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if text = strings.Join(words, " "); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return text
}
