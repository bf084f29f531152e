// Package library holds the provider library: ordinary templates, one for each
// type, with the scripts that they hand to guests. A new type is a new file in
// the folder templates. Every file there is ASCII, since Heat 19 garbles any
// other part of a server's boot data.
package library

import (
	"embed"
	"strings"
	"sync"
)

// Folder starts the name of every file of the provider library. Those
// files are built in, and no path leads to them.
const Folder = "hotc:library/"

const typePrefix = "OS::Heat::"

// File returns the key that a library type's template has in a program's
// Modules, if the program uses it. It is "" for a name that cannot be such a type.
func File(typeName string) string {
	if name, ok := strings.CutPrefix(typeName, typePrefix); ok {
		return Folder + name + ".yaml"
	}
	return ""
}

// TypeOf is the inverse of File. It is "" for any other file.
func TypeOf(file string) string {
	base, inside := strings.CutPrefix(file, Folder)
	if name, isTemplate := strings.CutSuffix(base, ".yaml"); inside && isTemplate {
		return typePrefix + name
	}
	return ""
}

//go:embed templates
var files embed.FS

// ReadFile returns a file by the name that it has in a program.
func ReadFile(name string) ([]byte, error) {
	name = "templates/" + strings.TrimPrefix(name, Folder)
	if folder, isPack := strings.CutSuffix(name, packSuffix); isPack {
		return pack(folder)
	}
	return files.ReadFile(name)
}

// Types returns the names of the library's types, in order.
func Types() []string { return types() }

var types = sync.OnceValue(func() (names []string) {
	entries, _ := files.ReadDir("templates") // it is embedded
	for _, entry := range entries {
		if name := TypeOf(Folder + entry.Name()); name != "" {
			names = append(names, name)
		}
	}
	return names
})

// IsForAll reports whether a property is one that parameter_defaults can only mean for
// every resource that has it, whichever other template has a parameter of that name.
func IsForAll(property string) bool {
	switch property {
	case "puppet_master", "software_config_transport", "signal_transport", "user_data_format":
		return true
	}
	return false
}

// NeedsImage reports whether a server cannot do without a property, since that is its image and it has no other disk.
func NeedsImage(property string, isSet func(property string) bool) bool {
	return property == "image" && !isSet("block_device_mapping") && !isSet("block_device_mapping_v2")
}
