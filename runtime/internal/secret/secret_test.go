package secret

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

func TestMaskKnowsHowServicesQuote(t *testing.T) {
	s := Set{`canary 'é"/`}
	for _, quoted := range []string{`canary 'é"/`, `canary 'Ã©"/`, `canary \'é"/`, `canary '\u00e9\"/`, "canary%20%27%C3%A9%22%2F", "canary+%27%C3%A9%22%2F"} {
		if got := s.Mask("no " + quoted + " here"); got != "no "+ir.Mask+" here" {
			t.Errorf("got %s", got)
		}
	}
}

func TestTaintHidesAKeyThatIsSecret(t *testing.T) {
	networks := ir.Map(ir.Entry{Key: "canary", Value: ir.String("10.0.0.1")})
	if shown := (Set{"canary"}).MarkSecrets(ir.List(ir.String("open"), networks)).String(); strings.Contains(shown, "canary") || !strings.Contains(shown, "open") {
		t.Errorf("got %s", shown)
	}
}

func hidden(t *testing.T, json string) Set {
	t.Helper()
	v, err := ir.ParseJSON(json)
	if err != nil {
		t.Fatal(err)
	}
	return In(v.Secret())
}

func TestMask(t *testing.T) {
	for _, c := range []struct{ secrets, message, want string }{
		{`4821`, "pin=4821 -p4821 4821.0, not 148213 or c4821f", "pin=* -p* *, not 148213 or c4821f"},
		{`4821.0`, "4821 and 4821.0", "* and *"},
		{`12.5`, "12.5, not 112.55", "*, not 112.55"},
		{`42`, "42 or 42.0, not 10.0.42.1, 420 or m42", "* or *, not 10.0.42.1, 420 or m42"},
		{`1`, "exited with code 1: pin=1 '1' 10.0.0.1", "exited with code 1: pin=* '*' 10.0.0.1"},
		{`{"db": {"users": ["alice", 90210], "on": true}}`, "db: alice 90210 True", "db: * * True"},
		{`"{\"token\": \"hunter22\"}"`, "the token hunter22", "the token *"},
		{`["abcdef", "defghi", "cde"]`, "<abcdefghi>", "<*>"},
		{`"abab"`, "<ababab>", "<*>"},
		{`"it's"`, `its + echo 'it'\''s' 'it'"'"'s' it\'s 'it''s' it&#39;s`, "its + echo '*' '*' * '*' *"},
		{`"$ecret'"`, `say '$ecret'\''' now`, "say * now"},
		{`"test"`, "the state stays", "the state stays"},
		{`"nested"`, `HOST\nested`, `HOST\*`},
		{`"first line\nsecond line"`, "then second line", "then *"},
		{`"hunter22"`, "got aHVudGVyMjIK\nnext, and aHVudGVyMjI= too", "got *\nnext, and * too"},
	} {
		if got := strings.ReplaceAll(hidden(t, c.secrets).Mask(c.message), ir.Mask, "*"); got != c.want {
			t.Errorf("with %s: got %s, want %s", c.secrets, got, c.want)
		}
	}
}

func TestTaint(t *testing.T) {
	s := hidden(t, `[4821, 7, "admin", "#!/bin/sh\ndone\nlogin hunter22"]`)
	for json, want := range map[string]bool{
		`4821`: true, `4821.0`: true, `"4821"`: true, `"{\"pin\": 4821}"`: true, `7`: true, `"7"`: true, `"+ login hunter22"`: true, `{"4821": 1}`: true,
		`48210`: false, `"10.0.0.7"`: false, `"7 files"`: false, `"done"`: false, `{"admin_state_up": true}`: false, `null`: false,
	} {
		if v, _ := ir.ParseJSON(json); s.MarkSecrets(v).IsSecret() != want {
			t.Errorf("%s: want secret to be %v", json, want)
		}
	}
}

func manySecrets(n int) (x *Index, text string) {
	x = &Index{}
	var all strings.Builder
	for i := range n {
		secret := fmt.Sprintf("shared start's %d.", i)
		x.Add(Set{secret})
		fmt.Fprintf(&all, "%s,%s\n", singleQuoted(secret), base64.StdEncoding.EncodeToString([]byte(secret)))
	}
	return x, all.String()
}

func TestThousandsOfSecrets(t *testing.T) {
	const n = 5000
	if x, text := manySecrets(n); x.Mask(text) != strings.Repeat("'"+ir.Mask+"',"+ir.Mask+"\n", n) {
		t.Errorf("got %.200s", x.Mask(text))
	}
}

func BenchmarkMask(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		x, text := manySecrets(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				x.Mask(text)
			}
		})
	}
}
