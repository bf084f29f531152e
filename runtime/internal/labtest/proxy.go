package labtest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// A Proxy stands between hotc and the lab. It has a loopback port for each of
// the lab's, and names those in the catalog, so that every call passes through it.
type Proxy struct {
	project *Project
	authURL string

	mu     sync.Mutex
	fronts map[string]string // its own URLs, by the lab's host and port
	login  *reply            // Keystone is slow to check a password, so it is asked once
	run    *proxiedRun
}

// A Request is a call that changes something. Forward sends it on to the lab.
type Request struct {
	Method, Path string
	Header       http.Header
	Body         []byte
	// Process is the hotc that sent it.
	Process *os.Process
	Forward func()
}

// An Interceptor sees each changing request, and says whether hotc gets the
// reply. If so, the request is forwarded unless it has been. If not, the
// connection is closed.
type Interceptor func(Request) (answer bool)

type proxiedRun struct {
	process   *os.Process
	intercept Interceptor
	requests  sync.WaitGroup
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// Proxy starts a proxy, which stops when the test ends.
func (p *Project) Proxy() *Proxy {
	x := &Proxy{project: p, fronts: map[string]string{}}
	front, err := x.front(p.Cloud.AuthURL)
	p.must(err)
	x.authURL = front
	return x
}

// Run runs a command of the project through the proxy, and returns all that it
// printed once the lab has answered its last request. Runs must take turns.
func (x *Proxy) Run(command *exec.Cmd, intercept Interceptor) (string, error) {
	var output bytes.Buffer
	command.Env = append(command.Environ(), "OS_AUTH_URL="+x.authURL)
	command.Stdout, command.Stderr = &output, &output
	x.mu.Lock()
	err := command.Start()
	run := &proxiedRun{process: command.Process, intercept: intercept}
	x.run = run
	x.mu.Unlock()
	if err == nil {
		err = command.Wait()
	}
	x.mu.Lock()
	x.run = nil
	x.mu.Unlock()
	run.requests.Wait()
	return output.String(), err
}

// front returns the proxy's URL for one of the lab's.
func (x *Proxy) front(address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if at, err := netip.ParseAddrPort(u.Host); err != nil || !at.Addr().IsLoopback() || u.Scheme != "http" {
		return "", fmt.Errorf("the proxy forwards only to HTTP on loopback, and not to %s", address)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.fronts[u.Host] == "" {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { x.serve(w, r, u.Host) }))
		x.project.t.Cleanup(server.Close)
		x.fronts[u.Host] = server.URL
	}
	return x.fronts[u.Host] + u.EscapedPath(), nil
}

func (x *Proxy) serve(w http.ResponseWriter, r *http.Request, host string) {
	body, err := io.ReadAll(r.Body)
	x.mu.Lock()
	run := x.run
	if run == nil || err != nil {
		x.mu.Unlock()
		panic(http.ErrAbortHandler)
	}
	run.requests.Add(1)
	x.mu.Unlock()
	defer run.requests.Done()

	forward := sync.OnceValue(func() *reply { return x.forward(r, host, body) })
	switch {
	case strings.HasSuffix(r.URL.Path, "/auth/tokens"):
		forward = func() *reply { return x.logIn(r, host, body) }
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
	case !run.intercept(Request{r.Method, r.URL.Path, r.Header, body, run.process, func() { forward() }}):
		panic(http.ErrAbortHandler)
	}
	answer := forward()
	maps.Copy(w.Header(), answer.header)
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // hotc may be dead by now
}

// forward sees a request through, even if its sender dies meanwhile.
func (x *Proxy) forward(r *http.Request, host string, body []byte) *reply {
	out := r.Clone(context.WithoutCancel(r.Context()))
	out.URL.Scheme, out.URL.Host, out.RequestURI, out.Close, out.Body = "http", host, "", true, http.NoBody
	if out.Header.Del("Accept-Encoding"); len(body) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := new(http.Transport).RoundTrip(out)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return &reply{status: http.StatusBadGateway, body: []byte(err.Error())}
	}
	return &reply{response.StatusCode, response.Header, body}
}

func (x *Proxy) logIn(r *http.Request, host string, body []byte) *reply {
	x.mu.Lock()
	known := x.login
	x.mu.Unlock()
	if known != nil {
		return known
	}
	answer := x.forward(r, host, body)
	if answer.status != http.StatusCreated {
		return answer
	}
	answer.header.Del("Content-Length")
	answer.body = regexp.MustCompile(`"url": *"[^"]*"`).ReplaceAllFunc(answer.body, func(entry []byte) []byte {
		parsed, _ := ir.ParseJSON("{" + string(entry) + "}") // a bad one has no URL, which front refuses
		front, err := x.front(parsed.Get("url").Text())
		if err != nil {
			x.project.t.Error(err)
		}
		return fmt.Appendf(nil, `"url": %q`, front)
	})
	x.mu.Lock()
	defer x.mu.Unlock()
	x.login = answer
	return answer
}
