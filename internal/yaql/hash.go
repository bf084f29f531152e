package yaql

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"strconv"

	"github.com/hotc-project/hotc/ir"
)

// hash returns a string that is the same for equal values and for no others.
// A text is its own hash; the rest start with a byte that UTF-8 does not use.
func (m *machine) hash(v value) string {
	defer m.enter().leave()
	m.weigh(v)
	if t, ok := v.(text); ok {
		return string(t)
	}
	hash := "\xff" + m.identity(v)
	m.allocate(len(hash), 1)
	return hash
}

func (m *machine) identity(v value) string {
	switch v := v.(type) {
	case null:
		return "null"
	case gap:
		return "gap"
	case boolean, integer:
		return bigOf(v).Text(16)
	case float:
		if f := float64(v); f == math.Trunc(f) && !math.IsInf(f, 0) {
			return m.truncate(v).Text(16)
		}
		return "~" + m.repr(v)
	case datetime:
		return "@" + strconv.FormatInt(v.UnixMicro(), 10)
	case timespan:
		return "+" + v.micros.String()
	case *regex:
		return "/" + v.flags + "/" + v.source
	}
	if is(v, listKind|dictKind|setKind) {
		d := m.digest(v)
		return string(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64([]byte("#"), d[0]), d[1]))
	}
	m.hashed = append(m.hashed, v) // so that no other value takes its address
	return fmt.Sprintf("%p", v)
}

// A digest stands for a collection. Its 128 bits hang on seeds that are drawn anew
// in each process, so no two collections share one, by chance or by design.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf[T comparable](v T) digest {
	return digest{maphash.Comparable(seeds[0], v), maphash.Comparable(seeds[1], v)}
}

// then adds an item whose position counts.
func (d digest) then(item digest) digest { return digestOf([2]digest{d, item}) }

// plus adds one whose position does not.
func (d digest) plus(item digest) digest { return digest{d[0] + item[0], d[1] + item[1]} }

func (m *machine) digest(v value) digest {
	defer m.enter().leave()
	var hashable bool
	d := digest{uint64(v.kind())}
	switch v := v.(type) {
	case *list:
		for _, item := range v.items {
			d = d.then(m.digest(item))
		}
		hashable = !v.mutable
	case *set:
		for _, item := range v.items {
			d = d.plus(digest{}.then(m.digest(item)))
		}
		hashable = !v.view
	case *dict:
		if !v.data.IsNull() {
			if v.digest == (digest{}) {
				v.digest = m.digestOfData(v.data)
			}
			return v.digest
		}
		for i, key := range v.keys {
			d = d.plus(m.digest(key).then(m.digest(v.values[i])))
		}
		hashable = !v.mutable
	default:
		return digestOf(m.hash(v))
	}
	if !hashable {
		m.fail("%s that YAQL built in this way cannot be a key or a member of a set", v.kind())
	}
	return d
}

// digestOfData gives the digest that a value would have once it is converted.
func (m *machine) digestOfData(v ir.Value) (d digest) {
	defer m.enter().leave()
	switch v.Kind() {
	case ir.StringKind:
		m.step(len(v.Text()) / bytesPerStep)
		return digestOf(v.Text())
	case ir.ListKind:
		d = digest{uint64(listKind)}
		for _, item := range v.Items() {
			d = d.then(m.digestOfData(item))
		}
	case ir.MapKind:
		d = digest{uint64(dictKind)}
		for _, e := range v.Entries() {
			d = d.plus(digestOf(e.Key).then(m.digestOfData(e.Value)))
		}
	default:
		return m.digest(m.input(v))
	}
	return d
}
