package compiler_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/schemas"
	"github.com/hotc-project/hotc/ir"
)

// Each template repeats an interface, so this keeps them from drifting.
func TestLibraryTypesStandInForHeats(t *testing.T) {
	retired := []string{"admin_user", "personality"}
	for _, name := range library.Types() {
		program, findings := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: library.File(name)})
		if len(findings) > 0 {
			t.Errorf("%s: %v", name, findings)
		}
		like := schemas.For(nil).Type("OS::Heat::SoftwareConfig")
		if strings.HasSuffix(name, "Server") {
			like = schemas.For(nil).Type("OS::Nova::Server")
		}
		for _, property := range like.Properties.FieldNames() {
			if p := program.Root.Parameter(property); p == nil && !slices.Contains(retired, property) || p != nil && p.Type.Kind == ir.ListType {
				t.Errorf("%s does not take %s whole", name, property)
			}
		}
		for _, attribute := range append(like.Attributes.FieldNames(), "OS::stack_id") {
			if program.Root.Output(attribute) == nil {
				t.Errorf("%s does not give %s", name, attribute)
			}
		}
		for file, text := range program.Data {
			if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Errorf("%s is not ASCII", file)
			}
		}
	}
}
