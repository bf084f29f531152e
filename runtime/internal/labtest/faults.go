package labtest

import (
	"regexp"
	"strings"
	"sync"
)

// A Fault is what happens to one changing request.
type Fault string

// The faults. A kill is SIGKILL, for the hotc that sent the request.
const (
	NoFault    Fault = "none"
	KillBefore Fault = "kill before"
	KillAfter  Fault = "kill after"
	LoseReply  Fault = "lose the reply"
)

// A chain is the runs of one command, up to the first that succeeds.
type chain struct {
	choose func() Fault
	log    func(string, ...any)

	mu     sync.Mutex
	seen   map[string]bool
	struck int
	killed bool // the present run is being killed
}

// Chain repeats a command, each time in an empty folder, until it succeeds.
// Each changing request, to the state as well, meets the fault that choose gives
// when it is first seen. So a run dies one request further on than the last, and
// one create visits every point. A run that is not killed must succeed. Chain
// returns the number of faults.
func (x *Proxy) Chain(choose func() Fault, args ...string) int {
	const maxRuns = 300
	p := x.project
	p.t.Helper()
	c := &chain{choose: choose, log: p.t.Logf, seen: map[string]bool{}}
	for range maxRuns {
		c.killed = false
		output, err := x.Run(p.Command(p.t.TempDir(), args...), c.intercept)
		if c.killed {
			continue
		}
		if err != nil {
			p.t.Fatalf("%s after %d faults: %v\n%s", args[0], c.struck, err, output)
		}
		return c.struck
	}
	p.t.Fatalf("%s still makes new requests after %d runs", args[0], maxRuns)
	return c.struck
}

func (c *chain) intercept(r Request) (answer bool) {
	fault, dying := c.next(r)
	switch {
	case dying:
		return false
	case fault == NoFault:
		return true
	case fault != KillBefore:
		r.Forward()
	}
	if fault != LoseReply {
		_ = r.Process.Kill() // it may have ended by itself
	}
	return false
}

func (c *chain) next(r Request) (fault Fault, dying bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := identity(r)
	if c.killed || c.seen[key] {
		return NoFault, c.killed
	}
	c.seen[key] = true
	if fault = c.choose(); fault != NoFault {
		c.struck++
		c.killed = fault != LoseReply
		c.log("%s: %s %s", fault, r.Method, r.Path)
	}
	return fault, false
}

var (
	lockPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/hotc-state/[^/]+/lock\.?`) })
	// volatile matches what differs when a later run repeats a request.
	volatile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(generation|checksum|updated)":"[^"]*"|"uncertain":true,`)
	})
)

// identity is equal for a request and its repeats.
func identity(r Request) string {
	if lock := lockPath().FindString(r.Path); lock != "" {
		return strings.Join([]string{r.Method, lock, r.Header.Get("If-None-Match")}, " ")
	}
	return strings.Join([]string{r.Method, r.Path, volatile().ReplaceAllString(string(r.Body), "")}, " ")
}
