package schemas

import (
	_ "embed" // the tables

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
