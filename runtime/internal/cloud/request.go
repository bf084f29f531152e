package cloud

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/hotc-project/hotc/ir"
)

// A Request is one call to a service.
type Request struct {
	Method, Path string
	Body         ir.Value // sent as JSON, unless it is null
	Data         []byte   // sent as it is, in place of Body
	Header       map[string]string
	Version      Version // if set, the highest microversion to ask for
	Repeatable   bool    // a POST or PATCH that does no harm if it arrives twice
	Once         bool    // a PUT or DELETE that does harm if it arrives twice
	Raw          bool    // leave the reply's data unparsed

	secrets []string // those of a login that are not among the settings
}

// A Reply is a service's answer to a request that succeeded.
type Reply struct {
	Status int
	Header http.Header
	Data   []byte
	Body   ir.Value // Data parsed, if it is JSON
	Resent bool     // an earlier attempt may have arrived too
}

const (
	maxAttempts   = 7
	firstBackoff  = 250 * time.Millisecond
	maxRetryAfter = 2 * time.Minute
	maxReplySize  = 1 << 30
	// statusRateLimited is Swift's own code for too many requests.
	statusRateLimited = 498
)

type attemptsKey struct{}

// WithAttempts returns a context in which a request is sent at most so many times.
func WithAttempts(ctx context.Context, attempts int) context.Context {
	return context.WithValue(ctx, attemptsKey{}, attempts)
}

func attemptsIn(ctx context.Context) int {
	attempts, _ := ctx.Value(attemptsKey{}).(int)
	return cmp.Or(attempts, maxAttempts)
}

func (c *Cloud) send(ctx context.Context, client *gophercloud.ProviderClient, kind Kind, endpoint string, r Request) (Reply, error) {
	return c.repeat(ctx, kind, r, func() (Reply, error) { return exchange(ctx, client, endpoint, r) })
}

// repeat tries a request again while that is safe and may help.
func (c *Cloud) repeat(ctx context.Context, kind Kind, r Request, try func() (Reply, error)) (Reply, error) {
	repeatable := r.Repeatable || r.Method != http.MethodPost && r.Method != http.MethodPatch && !r.Once
	for attempt := 1; ; attempt++ {
		reply, err := try()
		if err == nil {
			reply.Resent = attempt > 1
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, context.Cause(ctx)
		}
		failure := c.describe(kind, r, err)
		again := failure.refusedForNow || failure.uncertain && repeatable
		if !again || attempt == attemptsIn(ctx) {
			return Reply{}, failure
		}
		if err := Sleep(ctx, max(failure.retryAfter, backoff(attempt))); err != nil {
			return Reply{}, fmt.Errorf("%w, after: %w", err, failure)
		}
	}
}

// exchange sends a request once, or twice if the token must be renewed.
func exchange(ctx context.Context, client *gophercloud.ProviderClient, endpoint string, r Request) (Reply, error) {
	options := &gophercloud.RequestOpts{
		MoreHeaders:      r.Header,
		KeepResponseBody: true,
		OkCodes:          []int{http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNonAuthoritativeInfo, http.StatusNoContent, http.StatusMultipleChoices},
	}
	if r.Data != nil {
		options.RawBody = bytes.NewReader(r.Data)
	} else if !r.Body.IsNull() {
		options.JSONBody = r.Body
	}
	response, err := client.Request(ctx, r.Method, endpoint+r.Path, options)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	reply := Reply{Status: response.StatusCode, Header: response.Header}
	if reply.Data, err = io.ReadAll(io.LimitReader(response.Body, maxReplySize)); err != nil {
		return Reply{}, err
	}
	if !r.Raw && len(reply.Data) > 0 && strings.Contains(response.Header.Get("Content-Type"), "json") {
		if reply.Body, err = ir.ParseJSON(string(reply.Data)); err != nil {
			return Reply{}, errors.New("the reply is not valid JSON")
		}
	}
	return reply, nil
}

// classify says what a failure with no reply means for a repeat.
func (e *Error) classify(err error) {
	var (
		operation   *net.OpError
		certificate *tls.CertificateVerificationError
		record      tls.RecordHeaderError
		name        *net.DNSError
	)
	isOperation := errors.As(err, &operation)
	switch {
	case errors.As(err, &certificate):
		e.Message += "; if the cloud has its own CA, set cacert or OS_CACERT"
	case errors.As(err, &record), errors.Is(err, errRedirect), errors.Is(err, http.ErrSchemeMismatch):
	case errors.As(err, &name) && name.IsNotFound:
	case isOperation && operation.Op == "remote error": // a TLS alert
	case isOperation && operation.Op == "dial":
		e.refusedForNow = true
	default:
		e.uncertain = true
	}
}

// classifyReply says what an error reply means for a repeat.
func (e *Error) classifyReply(header http.Header, body string) {
	e.retryAfter = retryAfter(header.Get("Retry-After"))
	switch e.Status {
	case http.StatusTooManyRequests, statusRateLimited, http.StatusRequestTimeout:
		e.refusedForNow = true
	case http.StatusRequestEntityTooLarge: // a rate limit in older releases
		e.refusedForNow = e.retryAfter > 0
	case http.StatusNotFound:
		// A proxy with no route says this too, and all would seem deleted.
		if e.foreign = e.RequestID == "" && !e.Service.saysAbsent(body); e.foreign {
			e.Message += "; this reply is not the service's own, so check its endpoint or try again later"
		}
	case http.StatusNotImplemented:
	default:
		e.uncertain = e.Status >= http.StatusInternalServerError
	}
}

func retryAfter(text string) time.Duration {
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(text); err == nil {
		return min(time.Until(date), maxRetryAfter)
	}
	return 0
}

// backoff doubles with each attempt. Its jitter keeps parallel calls apart.
func backoff(attempt int) time.Duration {
	pause := firstBackoff << (attempt - 1)
	return pause + rand.N(pause/2)
}
