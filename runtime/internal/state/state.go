package state

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/ir"
)

// A State is the records of one stack. It is safe for concurrent use. Changes
// stay in memory until a [Journal] writes them.
type State struct {
	mu       sync.Mutex // held so briefly that the sleeps of an RWMutex cost more than its sharing gains
	records  map[string]*Record
	children map[string]map[string]struct{} // marks, by the mark of their stack
	current  map[slot]string                // the mark that is not superseded
	former   map[slot][]string              // those that are
	known    map[string][]string            // marks, by ID and by reference
	behind   map[slot]map[string]struct{}   // marks, by the barrier that they are behind

	dirty   []string // marks changed since the last write, some more than once
	version uint64   // counts the changes
}

// A slot is the name of a resource or a barrier in a stack.
type slot struct{ parent, name string }

func slotOf(r *Record) slot { return slot{r.Parent, r.Address.Name()} }

// New returns an empty state, with room for so many records.
func New(size int) *State {
	return &State{
		records: make(map[string]*Record, size), children: map[string]map[string]struct{}{},
		current: make(map[slot]string, size), former: map[slot][]string{},
		known: make(map[string][]string, size), behind: map[slot]map[string]struct{}{},
	}
}

// Reserve makes room for so many records in all, which costs less than to grow by one at a time.
func (s *State) Reserve(size int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > 2*len(s.records) {
		s.records, s.current, s.known = resized(s.records, size), resized(s.current, size), resized(s.known, size)
	}
}

func resized[K comparable, V any](m map[K]V, size int) map[K]V {
	larger := make(map[K]V, size)
	maps.Copy(larger, m)
	return larger
}

// Copy returns a state with the same records, which no journal writes.
func (s *State) Copy() *State {
	all := s.All()
	next := New(len(all))
	next.Put(all...)
	return next
}

// Lineage returns the stacks around a record, from the root inward, and then the record.
func (s *State) Lineage(record *Record) (line []*Record) {
	for ; record != nil; record = s.Get(record.Parent) {
		line = append(line, record)
	}
	slices.Reverse(line)
	return line
}

// Get returns the record with that mark, or nil.
func (s *State) Get(mark string) *Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.records[mark]
}

// Current returns the record that has a name in a stack and is not superseded, or nil.
func (s *State) Current(parent, name string) *Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.records[s.current[slot{parent, name}]]
}

// Former returns the superseded records that have a name in a stack, in the order of their marks.
func (s *State) Former(parent, name string) (list []*Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mark := range s.former[slot{parent, name}] {
		list = append(list, s.records[mark])
	}
	return Sort(list)
}

// Find returns the resource with that ID or reference, or nil. Of several, it
// prefers one that is neither superseded nor external.
func (s *State) Find(idOrReference string) (found *Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mark := range s.known[idOrReference] {
		if found = s.records[mark]; !found.Superseded() && !found.External {
			break
		}
	}
	return found
}

// Children returns the records of a stack, in no order.
func (s *State) Children(parent string) []*Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]*Record, 0, len(s.children[parent]))
	for mark := range s.children[parent] {
		list = append(list, s.records[mark])
	}
	return list
}

// All returns every record, in no order.
func (s *State) All() []*Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all()
}

func (s *State) all() []*Record {
	return slices.AppendSeq(make([]*Record, 0, len(s.records)), maps.Values(s.records))
}

// Sort orders records by address, and returns them.
func Sort(records []*Record) []*Record {
	type entry struct {
		address ir.Address // at hand, since the records of a large state do not fit in the processor's cache
		record  *Record
	}
	entries := collect.Map(records, func(r *Record) entry { return entry{r.Address, r} })
	slices.SortFunc(entries, func(a, b entry) int {
		if order := strings.Compare(string(a.address), string(b.address)); order != 0 {
			return order
		}
		return strings.Compare(a.record.Mark, b.record.Mark)
	})
	for i, e := range entries {
		records[i] = e.record
	}
	return records
}

// Put adds or replaces records, which reach the store together or not at all.
func (s *State) Put(records ...*Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range records {
		s.put(r)
	}
}

// Install puts a record at its address, and in the same step supersedes the one that had it.
func (s *State) Install(r *Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if holder := s.records[s.current[slotOf(r)]]; holder != nil && holder.Mark != r.Mark {
		old := *holder
		old.ReplacedBy = r.Mark
		s.put(&old)
	}
	r.ReplacedBy, r.Released = "", false
	s.put(r)
}

// EditStack is Edit for a change that reaches into Record.Stack.
func (s *State) EditStack(mark string, edit func(*Record)) {
	s.Edit(mark, func(r *Record) {
		own := *r.Stack
		r.Stack = &own
		edit(r)
	})
}

// Each visits the resources in a stack and below, while visit returns true.
func (s *State) Each(stack string, visit func(*Record) bool) bool {
	for _, r := range s.Children(stack) {
		if r.Stack == nil && !visit(r) || r.Stack != nil && !s.Each(r.Mark, visit) {
			return false
		}
	}
	return true
}

// Edit replaces a record, if there is one, with a changed copy, which it returns.
func (s *State) Edit(mark string, edit func(*Record)) *Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.records[mark] == nil {
		return nil
	}
	r := *s.records[mark]
	edit(&r)
	s.put(&r)
	return &r
}

// Drop removes a record.
func (s *State) Drop(mark string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unindex(mark)
	s.dirty = collect.Push(s.dirty, mark)
	s.version++
}

func (s *State) put(r *Record) {
	switch old := s.records[r.Mark]; {
	case old == nil:
		s.index(r)
	case old.Parent != r.Parent || old.Address != r.Address || old.Superseded() != r.Superseded() || !slices.Equal(old.Behind, r.Behind):
		s.unindex(r.Mark)
		s.index(r)
	case keys(old) != keys(r):
		s.forgetKeys(old)
		s.learnKeys(r)
		fallthrough
	default:
		s.records[r.Mark] = r
	}
	s.dirty = collect.Push(s.dirty, r.Mark)
	s.version++
}

// keys returns what Find knows a record by. Either may be empty.
func keys(r *Record) [2]string {
	switch reference := r.Reference.Text(); {
	case r.Stack != nil:
		return [2]string{}
	case reference != r.ID:
		return [2]string{r.ID, reference}
	}
	return [2]string{r.ID}
}

func (s *State) index(r *Record) {
	s.records[r.Mark] = r
	addTo(s.children, r.Parent, r.Mark)
	for _, barrier := range r.Behind {
		addTo(s.behind, slot{r.Parent, barrier}, r.Mark)
	}
	if at := slotOf(r); r.Superseded() {
		s.former[at] = append(s.former[at], r.Mark)
	} else {
		s.current[at] = r.Mark
	}
	s.learnKeys(r)
}

func addTo[K comparable](sets map[K]map[string]struct{}, key K, mark string) {
	if sets[key] == nil {
		sets[key] = map[string]struct{}{}
	}
	sets[key][mark] = struct{}{}
}

func (s *State) learnKeys(r *Record) {
	for _, key := range keys(r) {
		if key != "" {
			s.known[key] = append(s.known[key], r.Mark)
		}
	}
}

func (s *State) unindex(mark string) {
	r := s.records[mark]
	if r == nil {
		return
	}
	delete(s.records, mark)
	delete(s.children[r.Parent], mark)
	for _, barrier := range r.Behind {
		delete(s.behind[slot{r.Parent, barrier}], mark)
	}
	if at := slotOf(r); s.current[at] == mark {
		delete(s.current, at)
	} else if r.Superseded() {
		s.former[at] = slices.DeleteFunc(s.former[at], func(m string) bool { return m == mark })
	}
	s.forgetKeys(r)
}

func (s *State) forgetKeys(r *Record) {
	for _, key := range keys(r) {
		if rest := slices.DeleteFunc(s.known[key], func(m string) bool { return m == r.Mark }); len(rest) > 0 {
			s.known[key] = rest
		} else {
			delete(s.known, key)
		}
	}
}
