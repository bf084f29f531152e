package state

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/store"
	"github.com/hotc-project/hotc/runtime/internal/store/storetest"
)

func held(context.Context) error { return nil }

func at(s store.Store, key string) Location {
	return Location{Store: s, Key: key, Identity: Identity{Stack: "s", Backend: "sim", Project: "p", Region: "r"}}
}

func open(tb testing.TB, where Location) *Journal {
	tb.Helper()
	j, err := Open(tb.Context(), where, held)
	if err != nil {
		tb.Fatal(err)
	}
	return j
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func root() *Record { return &Record{Mark: Root, Stack: &Stack{}} }

func leaf(i int, v ir.Value) *Record {
	return &Record{Mark: fmt.Sprint("m", i), Parent: Root, Address: ir.Address(fmt.Sprint("r", i)), ID: fmt.Sprint("id", i), Properties: Of(v)}
}

func TestValuesSurvive(t *testing.T) {
	entry := func(key string, v ir.Value) ir.Value { return ir.Map(ir.Entry{Key: key, Value: v}) }
	for _, v := range []ir.Value{
		ir.Float(1), ir.Float(math.Inf(-1)), ir.Float(math.NaN()), ir.String("\xff\x00<é>\u2028"), ir.Null().Secret(),
		entry("$secret", ir.Int(1)), entry("$$", ir.String("$bytes")), entry("a", ir.List(ir.Int(1), ir.String("x").Secret())),
		entry("$float", ir.List(ir.Bool(true))).Secret(),
	} {
		s := &storetest.Memory{}
		j := open(t, at(s, ""))
		j.Put(root(), leaf(0, v))
		check(t, j.Close(t.Context()))
		got := open(t, at(s, "")).Get("m0").Properties
		if got.PythonText() != v.PythonText() || got.String() != v.String() || got.Kind() != v.Kind() {
			t.Errorf("%s came back as %s", v.PythonText(), got.PythonText())
		}
	}
}

// grow writes a state one record at a time, and does not close it.
func grow(tb testing.TB, s store.Store, count int) *Journal {
	tb.Helper()
	j := open(tb, at(s, ""))
	j.Put(root())
	for i := range count {
		j.Put(leaf(i, ir.String(strings.Repeat("x", 4_000))))
		if i%10 == 9 {
			j.Drop(fmt.Sprint("m", i-5))
		}
		check(tb, j.Sync(tb.Context()))
	}
	return j
}

func TestJournal(t *testing.T) {
	small, large := &storetest.Memory{}, &storetest.Memory{}
	grow(t, small, 100)
	want := grow(t, large, 600)
	if large.Written() > 8*small.Written() {
		t.Errorf("six times the records took %d bytes against %d", large.Written(), small.Written())
	}
	j := open(t, at(large, ""))
	if j.segments == 0 || !reflect.DeepEqual(Sort(j.All()), Sort(want.All())) || j.Find("id599") == nil || j.Find("id4") != nil {
		t.Fatalf("replaying %d segments gave %d records, want %d", j.segments, len(j.All()), len(want.All()))
	}
	if check(t, j.Close(t.Context())); len(large.Objects()) != 1 {
		t.Errorf("Close left %d objects", len(large.Objects()))
	}
	j = open(t, at(small, ""))
	for _, r := range j.All() {
		j.Drop(r.Mark)
	}
	if check(t, j.Close(t.Context())); len(small.Objects()) != 0 {
		t.Errorf("a destroyed stack left %d objects", len(small.Objects()))
	}
}

func TestRefusals(t *testing.T) {
	edit := func(name string, f func([]byte) []byte) func(*Location) {
		return func(l *Location) {
			data, _ := l.Store.Get(t.Context(), "s", name)
			check(t, l.Store.Put(t.Context(), "s", name, f(data)))
		}
	}
	swap := func(old, with string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(with), 1) }
	}
	remove := func(name string) func(*Location) {
		return func(l *Location) { check(t, l.Store.Delete(t.Context(), "s", name)) }
	}
	for _, test := range []struct {
		spoil func(*Location)
		want  string
	}{
		{edit(store.Snapshot, func([]byte) []byte { return nil }), "s/state.json: it is damaged"},
		{edit(store.Snapshot, func(data []byte) []byte { return data[:len(data)/2] }), "cut short"},
		{edit(store.Snapshot, swap("id1", "id2")), "checksum"},
		{edit("journal.2", swap("xx", "xy")), "s/journal.2: it is damaged"},
		{edit(store.Snapshot, swap(`"format_version":2`, `"format_version":3`)), "newer hotc"},
		{remove(store.Snapshot), "is missing"},
		{remove("journal.2"), "is missing"},
		{func(l *Location) { l.Region = "other" }, `region "r", and this is`},
		{func(l *Location) { l.Backend = "openstack" }, `belongs to stack "s" on backend "sim"`},
	} {
		where := at(&storetest.Memory{}, "")
		grow(t, where.Store, 45)
		test.spoil(&where)
		if _, err := Open(t.Context(), where, held); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestAPlainStateIsEncryptedOnlyOnRequest(t *testing.T) {
	s := &storetest.Memory{}
	grow(t, s, 45)
	check(t, open(t, at(s, "key")).Close(t.Context()))
	j := open(t, at(s, "key"))
	if j.Encrypted() {
		t.Error("a key alone has encrypted it")
	}
	j.Encrypt()
	check(t, j.Close(t.Context()))
	for name, data := range s.Objects() {
		if bytes.Contains(data, []byte("xxxxxxxxxx")) {
			t.Errorf("%s is plain", name)
		}
	}
	for key, want := range map[string]string{"": "set HOTC_STATE_KEY", "other": "is not the key"} {
		if _, err := Read(t.Context(), at(s, key)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("key %q: got %v, want %q", key, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	fixture, err := os.ReadFile("../../sim/testdata/format-1/plain/state.json")
	check(f, err)
	_, content, _ := bytes.Cut(bytes.TrimSpace(fixture), []byte(`"content":`))
	f.Add(fixture)
	f.Add(content[:len(content)-1])
	f.Add([]byte(`{"records":[{"mark":"root","stack":{}},{"mark":"a","parent":"a","stack":{}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		// As a whole file, and as the content of one whose checksum is right.
		h := header{Format: 1, Identity: at(nil, "").Identity, Generation: "g"}
		wrapped := fmt.Appendf(nil, `{"format_version":1,"stack":"s","backend":"sim","project":"p","region":"r","generation":"g","checksum":%q,"content":%s}`, h.checksum(data), data)
		for _, file := range [][]byte{data, wrapped} {
			where := at(&storetest.Memory{}, "")
			check(t, where.Store.Put(t.Context(), "s", store.Snapshot, file))
			j, err := Open(t.Context(), where, held)
			if err != nil {
				continue
			}
			check(t, j.write(t.Context(), true))
			if again := open(t, where); len(again.All()) != len(j.All()) {
				t.Errorf("%d records came back as %d", len(j.All()), len(again.All()))
			}
		}
	})
}
