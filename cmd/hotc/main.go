// Command hotc checks OpenStack Heat templates, writes plans and runs them.
// docs/cli.md is its manual.
package main

import (
	"os"

	"github.com/hotc-project/hotc/cmd/cli"
	"github.com/hotc-project/hotc/driver"
	"github.com/hotc-project/hotc/internal/garbage"
)

func main() {
	garbage.DelayFirstCollections()
	os.Exit(cli.Run(driver.Extensions{}))
}
