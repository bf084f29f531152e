package boot

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hotc-project/hotc/analyzer/internal/cloudinit"
	"github.com/hotc-project/hotc/analyzer/internal/guest"
	"github.com/hotc-project/hotc/analyzer/internal/traced"
	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/spelling"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
)

// wholeProgram reads the user data under HEAT_CFNTOOLS, which is run as it is.
func (r *reader) wholeProgram(u use, t *traced.Text) {
	const effect = "it is not run, and the stack completes"
	if marked := cloudinit.Marked(t.String); marked != "" && marked != cloudinit.Script || r.cannotStart(u.node, t, effect) {
		return // the first is for user-data-ignored
	}
	// Packing drops the carriage returns of an ASCII text.
	if first := t.Line(0); strings.HasPrefix(t.String, "#!") && strings.HasSuffix(t.In(first), "\r") && !userdata.IsASCII(t.String) {
		r.wrongStart(u.node, t, "this script has carriage returns at its line ends", effect, "save it with LF line ends")
	}
	r.script(u, t)
}

// deployed reads a config that the script hook runs.
func (r *reader) deployed(u use) {
	config := u.node.Properties.Get("config")
	if !collect.IsNew(r.reached, u.node) && !u.dash {
		return
	}
	// A byte order mark is for script-encoding.
	if t := r.Text(config); !strings.HasPrefix(t.String, traced.BOM) && !r.cannotStart(u.node, t, "the server cannot run it, and the deployment fails") {
		r.script(u, t)
	}
}

// cannotStart reports a text that is to be executed, and does not start with #!.
func (r *reader) cannotStart(n *ir.Node, t *traced.Text, effect string) bool {
	if strings.HasPrefix(t.String, "#!") {
		return false
	}
	if strings.HasPrefix(strings.TrimLeftFunc(t.String, unicode.IsSpace), "#!") {
		r.wrongStart(n, t, "this script has white space before its #!", effect, "make #! its very first characters")
		return true
	}
	return r.lacksMark(n, t, effect, false)
}

// lacksMark reports a text without a type's mark that is plainly a script, or if asked a
// cloud-config. Any other may be for an appliance, or for a program that fetches it.
func (r *reader) lacksMark(n *ir.Node, t *traced.Text, effect string, orConfig bool) bool {
	text := strings.TrimLeftFunc(t.String, unicode.IsSpace)
	first, _, _ := strings.Cut(text, "\n")
	if strings.Contains(first, traced.Filler) || cloudinit.IsForWindows(text) || guest.Mentions(strings.ToLower(n.Properties.Get("image").Text()), "win") {
		return false
	}
	switch rest, hasBOM := strings.CutPrefix(text, traced.BOM); {
	case hasBOM && cloudinit.Marked(rest) != "":
		r.wrongStart(n, t, "this text starts with a byte order mark", effect, "save it as UTF-8 with no byte order mark")
	case isFileName(strings.TrimSpace(text)):
		r.wrongStart(n, t, "this is the name of a file, and not its content", effect, "read the file with get_file")
	case isEncoded(text):
		r.wrongStart(n, t, "this text is in base64, which nothing decodes", effect, "give the plain text: Heat encodes it for Nova")
	case orConfig && looksLikeConfig(text):
		r.wrongStart(n, t, "this cloud-config does not start with #cloud-config", effect, "make #cloud-config its first line, spelt just so")
	case looksLikeScript(text):
		r.wrongStart(n, t, "this script does not start with #!", effect, "make its first line one such as #!/bin/sh")
	default:
		return false
	}
	return true
}

func isFileName(text string) bool {
	return !strings.ContainsAny(text, " \n:=") && slices.Contains([]string{".sh", ".yaml", ".yml"}, path.Ext(text))
}

// isEncoded knows how #!/ and #cloud-config start in base64.
func isEncoded(text string) bool {
	return strings.HasPrefix(text, "IyEv") || strings.HasPrefix(text, "I2Nsb3VkLWNvbmZp")
}

func (r *reader) wrongStart(n *ir.Node, t *traced.Text, message, effect, help string) {
	start := len(t.String) - len(strings.TrimLeftFunc(t.String, unicode.IsSpace))
	line := traced.Range{Start: start, End: start + len(strings.TrimRight(t.String[start:t.Line(start).End], "\r"))}
	d := t.Place(line).Findingf("%s", message)
	d.Effect, d.Help = effect, help
	r.report(typeRule, n, d)
}

// looksLikeConfig goes by a header that is misspelt or misplaced, or else by the keys at the margin.
func looksLikeConfig(text string) bool {
	known, others := 0, 0
	for line := range strings.Lines(text) {
		key, _, isKey := strings.Cut(line, ":")
		switch word := strings.Trim(line, "#! \t\r\n"); {
		case known+others == 0 && (word == "cloud-config" || word == "cloud-init" || spelling.IsSlip(word, "cloud-config")):
			return true
		case word == "" || strings.ContainsAny(line[:1], "#- \t"):
		case isKey && cloudinit.IsKey(key):
			// An appliance's own settings may have the plainer of these names too.
			if known++; slices.Contains([]string{"runcmd", "bootcmd", "write_files", "ssh_authorized_keys", "package_update", "package_upgrade", "chpasswd"}, key) {
				return true
			}
		default:
			if others++; others > known+1 {
				return false
			}
		}
	}
	return known > 0 && others == 0
}

// looksLikeScript goes by a #! line that is misspelt or misplaced, or else by common commands.
func looksLikeScript(text string) bool {
	commands := []string{
		"apt", "apt-get", "chmod", "chown", "curl", "dnf", "echo", "export", "mkdir", "mount", "pip", "sed", "sudo", "systemctl", "touch", "useradd", "wget", "yum", "zypper",
	}
	lines, known := 0, 0
	for line := range strings.Lines(text) {
		switch bare := strings.TrimLeft(line, "#! "); {
		case strings.HasPrefix(line, traced.Filler) && lines == 0:
			return false
		case lines == 0 && bare != line && (strings.HasPrefix(bare, "/bin/") || strings.HasPrefix(bare, "/usr/bin/")):
			return true
		case strings.TrimSpace(line) == "" || line[0] == '#':
		default:
			name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			if lines++; slices.Contains(commands, name) {
				known++
			}
		}
	}
	return known > 0 && known*4 >= lines
}
