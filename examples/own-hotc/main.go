// The constraint keeps `go install ./...`, which pre-commit runs, from building this too.
//go:build ignore

// Command own-hotc is the whole hotc command, with package acme added.
package main

import (
	"os"

	"github.com/hotc-project/hotc/cmd/cli"
	acme "github.com/hotc-project/hotc/examples/own-hotc"
)

func main() { os.Exit(cli.Run(acme.Extensions)) }
