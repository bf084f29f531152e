// Package yaql runs the query language of Heat's yaql function, as version 2.0
// of the Python library does with Heat's options.
//
// Text becomes tokens (lex.go), a flat parse (grammar.go) and a tree (tree.go).
// A machine walks the tree (machine.go) over Python's values (value.go). Every
// operator and function is a row in a table of overloads (signature.go), one
// table for each area of the library (lib_*.go), and dispatch.go picks the row.
//
// Evaluation stops by a panic with an *Error, or with undecided when it needs
// something that is not known yet. Both end in this file.
package yaql

import (
	"fmt"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

// The limits of one expression and of one evaluation. Heat's own lie far lower.
const (
	maxLength      = 64 << 10  // bytes of an expression
	maxNesting     = 200       // brackets inside brackets
	maxSteps       = 2_000_000 // nodes evaluated and items visited
	maxBytes       = 256 << 20 // bytes allocated for strings and collections, freed or not
	maxDepth       = 4000      // calls, iterators and data inside each other
	maxGenerators  = 5000      // iterators that are started and not finished
	maxIntegerBits = 1 << 17
	bytesPerStep   = 32   // of a string that is read
	maxCached      = 4096 // parsed expressions
)

// An Error says why an expression cannot be parsed or evaluated.
type Error struct {
	Message    string
	Start, End int  // bytes in the expression
	Limit      bool // a limit was reached, hotc's or the operator's

	mismatch bool // no overload fits, or an index is out of range: groupBy tries again after these
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Options says how to evaluate.
type Options struct {
	MaxItems int    // the operator's limit on the items of a collection; 0 for none
	Live     bool   // now, localtz and random may run; otherwise they give an unknown
	Cache    *Cache // may be nil
}

// An Expression is parsed YAQL. It is safe for concurrent use.
type Expression struct{ root *node }

var cache struct {
	sync.Mutex
	parsed map[string]*Expression
}

// Parse reads an expression. It is safe for concurrent use.
func Parse(expression string) (*Expression, *Error) {
	cache.Lock()
	e := cache.parsed[expression]
	cache.Unlock()
	if e != nil {
		return e, nil
	}
	e = &Expression{}
	if err := catch(func() { e.root = parse(expression) }); err != nil {
		return nil, err
	}
	cache.Lock()
	defer cache.Unlock()
	if cache.parsed == nil || len(cache.parsed) >= maxCached {
		cache.parsed = map[string]*Expression{}
	}
	cache.parsed[expression] = e
	return e, nil
}

// Evaluate runs the expression with data as $.data. Holes may pass through; if
// one has to be looked into, the whole result is unknown. If anything in data is
// secret, so is the result, and errors show no data.
func (e *Expression) Evaluate(data ir.Value, o Options) (result ir.Value, err *Error) {
	if data.IsPoisoned() {
		return ir.Poison(), nil
	}
	m := &machine{Options: o, library: standardLibrary(), secret: data.IsSecret(), at: e.root}
	defer m.close()
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case undecided:
			result = ir.Derived(e.resultType().Plain(), data)
		default:
			panic(stop)
		}
	}()
	err = catch(func() {
		input := m.newDict()
		m.put(input, text("data"), m.input(data))
		result = m.output(m.eval(e.root, &scope{positional: []value{input}})).SecretIf(m.secret)
	})
	return result, err
}

// undecided stops an evaluation that depends on something not known yet.
type undecided struct{}

// catch returns the error that stops run, if one does.
func catch(run func()) (err *Error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	run()
	return nil
}

// A span is a range of bytes in the expression.
type span struct{ start, end int }

func (s span) errorf(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Start: s.start, End: s.end}
}

func (s span) limitf(format string, args ...any) *Error {
	err := s.errorf(format, args...)
	err.Limit = true
	return err
}
