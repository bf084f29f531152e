// Command sources lists the files that hotc parses for a template and its
// environments. It is a process of its own because Linux counts a parent's peak
// memory in that of each child, so the harness has to stay small.
package main

import (
	"fmt"
	"os"

	"github.com/hotc-project/hotc/compiler"
)

func main() {
	program, _ := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: os.Args[1], Environments: os.Args[2:]})
	for name := range program.Modules {
		if _, err := os.Stat(name); err == nil { // the library's are not on disk
			fmt.Println(name)
		}
	}
	for _, file := range program.Environment.Files {
		fmt.Println(file.Name())
	}
}
