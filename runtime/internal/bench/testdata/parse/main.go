// Command parse reads the files that it is given with yaml.v3, and does no more.
package main

import (
	"log"
	"os"

	"go.yaml.in/yaml/v3"
)

func main() {
	for _, name := range os.Args[1:] {
		data, err := os.ReadFile(name)
		if err == nil {
			err = yaml.Unmarshal(data, new(yaml.Node))
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
