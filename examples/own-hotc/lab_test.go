//go:build lab

package acme

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestOnTheLab(t *testing.T) {
	testscript.Run(t, testscript.Params{Files: []string{"testdata/lab.txtar"}, Setup: func(env *testscript.Env) error {
		for _, setting := range os.Environ() {
			if strings.HasPrefix(setting, "OS_") {
				env.Vars = append(env.Vars, setting)
			}
		}
		return nil
	}})
}
