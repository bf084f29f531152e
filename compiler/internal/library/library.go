// Package library holds the provider library: ordinary templates, one for each
// type, with the scripts that they hand to guests. A new type is a new file in
// the folder templates. Every file there is ASCII, since Heat 19 garbles any
// other part of a server's boot data.
package library

import (
	"embed"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
)

//go:embed templates
var files embed.FS

// ReadFile returns a file by the name that it has in a program.
func ReadFile(name string) ([]byte, error) {
	return files.ReadFile("templates/" + strings.TrimPrefix(name, ir.LibraryFolder))
}

// Types returns the names of the library's types, in order.
func Types() []string { return types() }

var types = sync.OnceValue(func() (names []string) {
	entries, _ := files.ReadDir("templates") // it is embedded
	for _, entry := range entries {
		if name := ir.LibraryType(ir.LibraryFolder + entry.Name()); name != "" {
			names = append(names, name)
		}
	}
	return names
})
