package state

import "slices"

// The order of deletion is kept among siblings. An entry of [Record.Requires] is the mark
// of one, or the name of a barrier, which stands for all that have it in [Record.Behind].

// Required returns the records that an entry of a record's Requires stands for, in no order.
func (s *State) Required(by *Record, entry string) (list []*Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if record := s.records[entry]; record != nil {
		return []*Record{record}
	}
	for mark := range s.behind[slot{by.Parent, entry}] {
		list = append(list, s.records[mark])
	}
	return list
}

// A Barrier makes each of some siblings go before each of some others.
type Barrier struct {
	Stack, Name     string
	Waiting, Behind []*Record
}

// Barriers returns those among the records of a stack.
func (s *State) Barriers(stack string) (all []*Barrier) {
	byName := map[string]*Barrier{}
	for _, record := range Sort(s.Children(stack)) {
		for _, entry := range record.Requires {
			if s.Get(entry) != nil {
				continue
			}
			if byName[entry] == nil {
				byName[entry] = &Barrier{Stack: stack, Name: entry, Behind: s.Required(record, entry)}
				all = append(all, byName[entry])
			}
			byName[entry].Waiting = append(byName[entry].Waiting, record)
		}
	}
	return slices.DeleteFunc(all, func(b *Barrier) bool { return b.Behind == nil }) // the mark of a record that is gone
}
