package signal

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/ir"
)

const (
	// hole stands in a command for a value that is not known.
	hole = "\x00"
	// maxCommand is how far a command is followed on each side of the handle.
	maxCommand = 2048
)

// A command is the line of shell text on which a handle is used.
type command struct {
	before, after string
	alone         bool // the handle is a value by itself, not part of a text
}

func commandAt(r guest.Read) command {
	parts := r.Whole.Parts()
	c := command{alone: len(parts) == 1}
	for i := r.Part - 1; i >= 0 && len(c.before) < maxCommand; i-- {
		text := textOf(parts[i])
		c.before = text[max(0, len(text)-maxCommand):] + c.before
	}
	for i := r.Part + 1; i < len(parts) && len(c.after) < maxCommand; i++ {
		text := textOf(parts[i])
		c.after += text[:min(len(text), maxCommand)]
	}
	c.before, c.after = strings.ReplaceAll(c.before, "\\\n", " "), strings.ReplaceAll(c.after, "\\\n", " ")
	c.before = c.before[strings.LastIndexByte(c.before, '\n')+1:]
	c.after, _, _ = strings.Cut(c.after, "\n")
	return c
}

func textOf(part ir.Value) string {
	if part.IsHole() {
		return hole
	}
	return part.Text()
}

// sends reports whether the line itself signals, rather than keeping the handle
// for later or being a comment.
func (c command) sends(attribute string) bool {
	before := strings.TrimRight(c.before, `"' `)
	if c.alone || strings.HasSuffix(before, "=") || strings.HasPrefix(strings.TrimSpace(before), "#") {
		return false
	}
	if attribute == "curl_cli" {
		return !guest.Mentions(before[strings.LastIndexAny(before, ";&|")+1:], "echo", "printf", "=")
	}
	return guest.Mentions(before, "curl", "cfn-signal")
}

// A field is a key of a signal's JSON body, with its value if that is a plain string.
type field struct {
	key, value string
	literal    bool
}

var (
	jsonToken   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[{}]|"(\w+)"\s*:\s*(?:"([^"]*)"|(\d+))?`) })
	repetitions = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[;&|(]|\bthen|\bdo)[ \t]*(?:for|while|until|function|def|trap)\b|\w[ \t]*\(\)|xargs|cron|systemctl enable|rc\.local`)
	})
)

// body returns the outermost keys of the JSON object on the line.
func (c command) body() (fields []field) {
	line := c.before + hole + c.after
	if !strings.Contains(line, "{") {
		return nil
	}
	depth := 0
	for _, m := range jsonToken().FindAllStringSubmatch(strings.ReplaceAll(line, `\"`, `"`), -1) {
		switch value := m[2] + m[3]; {
		case m[0] == "{":
			depth++
		case m[0] == "}":
			depth--
		case depth == 1:
			fields = append(fields, field{m[1], value, value != "" && !strings.ContainsAny(value, "$`'%"+hole)})
		}
	}
	return fields
}
