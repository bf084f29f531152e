// Package cloudinit knows how cloud-init reads user data: how it tells a part's type,
// what it takes in a cloud-config, and how it merges several.
package cloudinit

import (
	"strings"
	"unicode"
)

// The subtypes of the parts that matter here.
const (
	Plain       = "plain"
	Script      = "x-shellscript"
	Config      = "cloud-config"
	BootHook    = "cloud-boothook"
	PartHandler = "part-handler"
	HeatData    = "x-cfninitdata" // which Heat's own part handler saves as a file
)

// HookMark is the first line of a boot hook, which is taken off before the rest is run.
const HookMark = "#cloud-boothook"

// marks are the starts by which a text's type is told, a longer one before its own start.
var marks = [...]struct{ start, subtype string }{
	{"#!", Script},
	{"#cloud-config-archive", "cloud-config-archive"},
	{"#cloud-config-jsonp", "cloud-config-jsonp"},
	{"#cloud-config", Config},
	{HookMark, BootHook},
	{"#include-once", "x-include-once-url"},
	{"#include", "x-include-url"},
	{"#part-handler", PartHandler},
	{"## template: jinja", "jinja2"},
}

func hasStart(text, start string) bool {
	return len(text) >= len(start) && strings.EqualFold(text[:len(start)], start)
}

// Marked returns the subtype that a text's start gives it, or "". White space and case do not count.
func Marked(text string) string {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	for _, m := range marks {
		if hasStart(text, m.start) {
			return m.subtype
		}
	}
	return ""
}

// SubtypeOf returns what a part is taken for, given the subtype that it declares, which may be "".
func SubtypeOf(declared, text string) string {
	declared, _, _ = strings.Cut(strings.ToLower(declared), ";")
	if declared == "" || declared == "x-not-multipart" {
		declared = Plain
	}
	if marked := Marked(text); marked != "" && (declared == Plain || declared == Script) {
		return marked
	}
	if strings.HasPrefix(declared, Script+"-per-") {
		return Script
	}
	return declared
}

// IsHandled reports whether something reads parts of a subtype with no part handler from the author.
func IsHandled(subtype string) bool {
	for _, m := range marks {
		if m.subtype == subtype {
			return true
		}
	}
	return subtype == HeatData
}

// IsMIME reports whether user data is read as a message at all.
func IsMIME(text string) bool {
	const searched = 4096
	return strings.Contains(strings.ToLower(text[:min(len(text), searched)]), "mime-version:")
}

// IsForWindows reports whether a text starts as cloudbase-init wants its scripts to.
func IsForWindows(text string) bool {
	text = strings.TrimLeft(text, "\ufeff \t\r\n")
	return hasStart(text, "#ps1") || hasStart(text, "rem cmd") || hasStart(text, "<powershell>") || hasStart(text, "<script>")
}
