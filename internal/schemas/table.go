package schemas

import (
	_ "embed" // the tables
	"encoding/json"

	"github.com/hotc-project/hotc/internal/table"
)

//go:generate ./generate.py

// See data/README.md.
var (
	//go:embed data/types.tsv
	typeTable table.Table
	//go:embed data/aliases.tsv
	aliasTable table.Table
	//go:embed data/constraints.tsv
	constraintTable table.Table
	//go:embed data/type-changes.tsv
	typeChanges table.Table
	//go:embed data/constraint-changes.tsv
	constraintChanges table.Table
)

func decode[T any](text string) *T {
	result := new(T)
	decodeInto([]byte(text), result)
	return result
}

// decodeInto sets the fields that the text names. The text is embedded and the
// tests decode all of it, so no input can cause the panic.
func decodeInto[T any](text []byte, result *T) {
	if err := json.Unmarshal(text, result); err != nil {
		panic("schemas: damaged data: " + err.Error())
	}
}
