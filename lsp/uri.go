package lsp

import (
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"go.lsp.dev/uri"
)

// nameOf returns the compiler's name for a file of this machine, or "" for any other URI.
func nameOf(u uri.URI) string { return nameOn(runtime.GOOS, u) }

// nameOn gives one name for all spellings of a URI. Editors differ in what they
// escape, and in the case of a drive's letter.
func nameOn(system string, u uri.URI) string {
	name := path.Clean(u.Path())
	switch host := u.Authority(); {
	case !strings.EqualFold(u.Scheme(), "file"), host != "" && !strings.EqualFold(host, "localhost"), !path.IsAbs(name):
		return ""
	case system != "windows":
		return name
	case len(name) < len("/c:") || name[2] != ':':
		return ""
	}
	return strings.ToLower(name[1:2]) + name[2:]
}

func uriOf(name string) uri.URI { return uri.File(filepath.FromSlash(name)) }

// isOnDisk is false for the names that stand for something other than a file.
func isOnDisk(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }
