package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/usage"
)

// This file answers what users of other tools type with hotc's way to do it.

var otherCommands = map[string]string{
	"plan":     "`hotc preview --stack NAME` shows what apply would change, and `hotc build -o FILE` writes a plan file",
	"validate": "`hotc build` checks templates and environments, with no cloud",
	"import":   "`hotc apply --stack NAME --import ADDRESS=ID` takes an object in, as does imports in hotc.yaml, and --from-heat takes a whole stack from Heat",
	"refresh":  "`hotc preview` and `hotc apply` always read the cloud, and `hotc status --stack NAME --check` shows what changed there",
	"taint":    "`hotc apply --stack NAME --replace ADDRESS` makes a resource anew",
}

const wholeStack = "hotc always works on a whole stack. --replace ADDRESS makes one resource anew, --forbid bounds what a run may do, " +
	"and a resource is deleted by taking it out of the template. Parts that change apart belong in stacks of their own, joined by from_outputs"

// checkTarget refuses a value of --target that is meant as a resource's address.
func checkTarget(value string) error {
	if _, err := os.Stat(value); err == nil || value == "" || slices.Contains(documentTypes, strings.TrimPrefix(filepath.Ext(value), ".")) {
		return nil
	}
	return usage.Errorf("--target takes a file that describes a cloud, and there is no file %q. If that is an address: %s", value, wholeStack)
}

// explained words a refusal of the command line, with cobra's suggestions on one line.
func explained(err error) string {
	text := strings.Join(strings.Fields(err.Error()), " ")
	for name, way := range otherCommands {
		if strings.HasPrefix(text, fmt.Sprintf("unknown command %q", name)) {
			return fmt.Sprintf("there is no command %q: %s", name, way)
		}
	}
	if text == "unknown flag: --target" || strings.Contains(text, " in -target") {
		return text + ": " + wholeStack
	}
	return text
}
