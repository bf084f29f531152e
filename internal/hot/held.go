package hot

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/ir"
)

// held is the templates that Heat has for a stack.
type held struct {
	root  ir.Value
	files func() map[string]ir.Value
}

func heldBy(options Options) held {
	return held{options.Template, sync.OnceValue(func() map[string]ir.Value {
		files := map[string]ir.Value{}
		for _, file := range options.Files.Entries() {
			files[file.Key], _ = ir.ParseJSON(file.Value.Text()) // hotc and Heat's client send templates as JSON
		}
		return files
	})}
}

// heldWithout reports whether Heat has the declaration in hand with no such property in it.
func (t template) heldWithout(property string) bool {
	lacks := func(document ir.Value) bool {
		declared := document.Get(t.declaration...)
		return !declared.IsNull() && !bind.HasKey(declared, property)
	}
	if t.module == t.program.Root {
		return lacks(t.held.root)
	}
	if document, same := t.held.files()[t.names[t.module.File.Name()]]; same {
		return document.IsNull() || lacks(document)
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(t.held.files())), lacks) // the file may have had another name
}
