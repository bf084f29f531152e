package engine

import (
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/runtime/internal/contract"
	"github.com/hotc-project/hotc/runtime/internal/planner"
	"github.com/hotc-project/hotc/runtime/internal/state"
)

// reissue puts the library's current scripts into a library server's boot data, and keeps
// its id. So the server sees no change, and a server that replaces it boots with those scripts.
func (j *job) reissue(record *state.Record) {
	if !planner.IsBoot(j.Node) {
		return
	}
	text, fault := userdata.Multipart(j.Node.Properties, contract.Configs(records{j.run.inventory}))
	if fault == nil { // the user's parts are unchanged, and have been put together before
		record.Data = state.Of(record.Data.With(contract.ConfigKey, text))
	}
}
