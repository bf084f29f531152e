package environment

import (
	"slices"

	"github.com/hotc-project/hotc/internal/shape"
	"github.com/hotc-project/hotc/ir"
)

// CheckEncrypted checks encrypted_param_names against the merged parameters.
// Heat looks up each name there whenever it loads the stack, and fails on one
// that has no value.
func CheckEncrypted(files []*File, parameters Section, declared Declared) []ir.Diagnostic {
	if slices.ContainsFunc(files, func(f *File) bool { return f.Partial }) {
		return nil
	}
	var faults shape.Findings
	for _, file := range files {
		section := file.document.Pair(encryptedKey)
		if section == nil || shape.IsEmpty(section.Value) {
			continue
		}
		if !shape.IsList(section.Value) {
			faults.Mismatch(section, "a list of names")
		}
		byName := declared.parameters(anyName)
		for _, item := range section.Value.Items {
			name, _ := item.Text()
			p := byName[name]
			// One with no default has yet to get its value from a flag.
			if parameters.Get(name) == nil && (p == nil || p.Default != nil) {
				faults.Add(ir.Errorf(shape.RuleStructure, item.Span, "%s can list only names that have a value under %q", encryptedKey, parametersKey).
					Helpf("remove it: Heat keeps this list itself, for hidden parameters"))
			}
		}
	}
	return faults
}
