package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/hotc-project/hotc/ir"
)

// randomSecret has a capital of "QWZ" between any two awkward pieces. The texts
// around it have none, so one that is left after masking is a leak.
func randomSecret(random *rand.Rand) string {
	pieces := []string{"'", "''", `"`, `\`, `\\`, `\n`, "$", "`", " ", "  ", "\t", "\n", "\x1b", "\x01", "!", "&", "&amp;", "<", "%", "%41",
		"+", "/", "#", ": ", "*", "(", ";", "~", "é", "п", "€", "😀", "n", "u", "7", "?>"}
	var s strings.Builder
	for i := range 3 + random.IntN(5) {
		if i > 0 {
			s.WriteString([]string{"QWZQ", "ZQWW", "WZZQ"}[random.IntN(3)])
		}
		for range random.IntN(3) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return s.String()
}

func singleQuoted(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// ansiQuoted is bash's $'...' in the C locale.
func ansiQuoted(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		switch i := strings.IndexByte("\x1b\t\n'\\", c); {
		case i >= 0:
			b.WriteString(`\` + `Etn'\`[i:i+1])
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

var (
	quoteRuns     = regexp.MustCompile(`'+`)
	shellSpecials = regexp.MustCompile("[] !\"#$&'()*,;<>?[\\\\^`{|}~]")
	fullLines     = regexp.MustCompile(`.{20}`)
)

func marshalled(marshal func(any) ([]byte, error)) func(string) string {
	return func(s string) string {
		text, _ := marshal(s)
		return string(text)
	}
}

var quotings = map[string]func(string) string{
	"bash -x":     singleQuoted,
	"bash $''":    ansiQuoted,
	"printf %q":   func(s string) string { return shellSpecials.ReplaceAllString(s, `\$0`) },
	"dash":        func(s string) string { return "'" + quoteRuns.ReplaceAllString(s, `'"$0"'`) + "'" },
	"shlex":       func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" },
	"JSON":        marshalled(json.Marshal),
	"ASCII JSON":  func(s string) string { return ir.String(s).PythonJSON() },
	"repr":        func(s string) string { return ir.List(ir.String(s)).PythonText() },
	"Go":          strconv.QuoteToASCII,
	"URL path":    url.PathEscape,
	"URL query":   url.QueryEscape,
	"HTML":        html.EscapeString,
	"YAML":        marshalled(yaml.Marshal),
	"YAML quotes": func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" },
}

func checkHidden(t *testing.T, how, secret, text string) {
	t.Helper()
	s := Set{secret}
	if got := s.Mask("said: " + text + ", and left"); strings.ContainsAny(got, "QWZ") || !strings.HasPrefix(got, "said:") || !strings.HasSuffix(got, " and left") {
		t.Fatalf("%s of %q is %q, and is masked as %q", how, secret, text, got)
	}
	if !s.MarkSecrets(ir.String(text)).IsSecret() {
		t.Fatalf("%s of %q is %q, and is not tainted", how, secret, text)
	}
}

func TestNoQuotingShowsASecret(t *testing.T) {
	random, names := rand.New(rand.NewPCG(1, 2)), slices.Sorted(maps.Keys(quotings))
	for range 500 {
		secret := randomSecret(random)
		for _, name := range names {
			quoted, outer := quotings[name](secret), names[random.IntN(len(names))]
			checkHidden(t, name, secret, quoted)
			checkHidden(t, outer+" of "+name, secret, quotings[outer](quoted))
		}
	}
}

func TestNoBase64ShowsASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		secret := randomSecret(random)
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			for _, data := range []string{secret, secret + "\n", "u" + secret, "u:" + secret + "\x00\x00\x00\x00", "pw=" + singleQuoted(secret)} {
				text := encoding.EncodeToString([]byte(data))
				wrapped := fullLines.ReplaceAllString(text, "$0\n")
				for _, form := range []string{text, wrapped, ir.String(wrapped).PythonJSON(), url.QueryEscape(text), encoding.EncodeToString([]byte(text))} {
					checkHidden(t, "base64", secret, form)
				}
			}
		}
	}
}

// The rules above are a model. This asks the shells themselves, where they are installed.
func TestNoShellShowsASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	secrets := make([]string, 200)
	for i := range secrets {
		secrets[i] = randomSecret(random)
	}
	for _, c := range []struct{ shell, locale, script string }{
		{"bash", "C", `(set -x; : "$s") 2>&1`}, {"bash", "C.UTF-8", `(set -x; : "--key=$s") 2>&1`},
		{"bash", "C", `printf %q "$s"`}, {"bash", "C.UTF-8", `printf %q "$s"`}, {"bash", "C.UTF-8", `declare -p s`},
		{"dash", "C", `(set -x; : "$s") 2>&1`}, {"dash", "C", `alias a="$s"; alias a`},
	} {
		t.Run(c.shell, func(t *testing.T) {
			if _, err := exec.LookPath(c.shell); err != nil {
				t.Skip(err)
			}
			cmd := exec.CommandContext(t.Context(), c.shell, append([]string{"-c", `for s; do ` + c.script + `; printf '\0'; done`, "sh"}, secrets...)...)
			cmd.Env = []string{"LC_ALL=" + c.locale}
			output, err := cmd.Output()
			texts := strings.Split(string(output), "\x00")
			if err != nil || len(texts) != len(secrets)+1 {
				t.Fatalf("%s: %v, with %d answers", c.script, err, len(texts))
			}
			for i, secret := range secrets {
				checkHidden(t, c.script, secret, texts[i])
			}
		})
	}
}
