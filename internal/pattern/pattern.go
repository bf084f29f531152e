// Package pattern matches Python's regular expressions, as allowed_pattern and YAQL have them.
package pattern

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

const (
	// Timeout bounds one match.
	Timeout = time.Second
	// maxStack bounds the memory of one match, with room for a value of a megabyte.
	maxStack = 1 << 24
	// restTime is how long a pattern that ran out of time is not run again, so
	// that a thousand values do not cost a thousand timeouts.
	restTime = 5 * time.Second
)

var (
	// ErrUnsupported means that Python may accept the pattern, but it cannot be run here.
	ErrUnsupported = errors.New("the pattern cannot be checked")
	// ErrLimit means that a match took too much time or memory.
	ErrLimit = errors.New("the match takes too long")
)

type program struct {
	compiled func() (*Regexp, error)
	lastSlow atomic.Pointer[slowMatch]
}

type slowMatch struct {
	text string
	end  time.Time
}

var programs sync.Map // from a pattern to its *program

// Check returns why Python refuses the pattern, ErrUnsupported, or nil.
func Check(pattern string) error {
	_, err := translate(pattern)
	return err
}

// Match reports whether the first match that Python finds at the start of text
// reaches its end. It is safe for concurrent use, and compiles a pattern once.
func Match(pattern, text string) (bool, error) {
	stored, ok := programs.Load(pattern)
	if !ok {
		compile := func() (*Regexp, error) { return build(`\A(?:`, pattern, `)`) }
		stored, _ = programs.LoadOrStore(pattern, &program{compiled: sync.OnceValues(compile)})
	}
	p := stored.(*program)
	regexp, err := p.compiled()
	if err != nil {
		return false, err
	}
	switch slow := p.lastSlow.Load(); {
	case slow != nil && slow.text == text:
		return false, ErrLimit
	case slow != nil && time.Since(slow.end) < restTime:
		return false, ErrUnsupported
	}
	match, err := regexp.FindStringMatch(text)
	if err != nil {
		p.lastSlow.Store(&slowMatch{text, time.Now()})
		return false, ErrLimit
	}
	return match != nil && match.RuneLength == utf8.RuneCountInString(text), nil
}

// A Regexp is a compiled pattern. Its groups have Python's numbers, and no names.
type Regexp struct {
	*regexp2.Regexp
	Groups int            // how many there are, without the whole match
	Names  map[string]int // the numbers of the named groups
}

// Compile returns a pattern that matches anywhere, within Timeout. Its errors are those of Check.
func Compile(pattern string) (*Regexp, error) { return build("", pattern, "") }

// CompileAdvancing is Compile for a match that must end after the place where the
// search starts, which is what Python looks for after an empty match.
func CompileAdvancing(pattern string) (*Regexp, error) { return build(`(?:`, pattern, `)(?!\G)`) }

func build(before, pattern, after string) (*Regexp, error) {
	t, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	regexp, err := regexp2.Compile(before+string(t.out)+after, regexp2.OptionMaxBacktrackingStackSize(maxStack))
	if err != nil {
		return nil, ErrUnsupported
	}
	regexp.MatchTimeout = Timeout
	return &Regexp{regexp, t.groups, t.names}, nil
}
