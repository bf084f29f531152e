package hot

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hotc-project/hotc/internal/bind"
	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/library"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

// Heat replaces a library server whose boot scripts have changed, and no template can tell that from a change of the
// user's data. So the root template has a parameter for each type of server, whose default is a digest of its
// scripts. In an export it is immutable, and Heat then refuses an update to other scripts before it touches anything.

// scriptsParameter starts the names of those parameters. Heat's refusal shows only the name.
const scriptsParameter = "hotc_boot_scripts_of_"

const scriptsDescription = "If Heat refuses to change this, the update would replace these servers. " +
	"To keep them, update with `hotc apply --backend heat`. To replace them, set immutable to false."

// withScripts adds the parameters to the root template. CloudFormation's formats have no immutable ones.
func (u *unparser) withScripts(root ir.Value) ir.Value {
	if !bind.Version(u.program.Root).IsHOT() {
		return root
	}
	for _, name := range library.Types() {
		m := u.program.Modules[library.File(name)]
		if digest := u.scriptsOf(m); digest != "" {
			parameter := fields.Map{"type": ir.String("string"), "default": ir.String(digest), "description": ir.String(scriptsDescription)}
			if u.byHand && !u.ignoreUserData(m) {
				parameter["immutable"] = ir.Bool(true)
			}
			root = root.With("parameters", root.Get("parameters").With(scriptsParameter+name[strings.LastIndex(name, ":")+1:], parameter.Value()))
		}
	}
	return root
}

// scriptsOf returns the digest for a template of the library, or "" if it is nil or has no boot data.
func (u *unparser) scriptsOf(m *ir.Module) string {
	if m == nil {
		return ""
	}
	for _, r := range m.Resources {
		if r.Type == heat.MultipartMime {
			digest := sha256.New()
			for word := range r.Properties.Data().Scalars() {
				fmt.Fprintf(digest, "%q %q\n", word.Text(), u.program.Data[m.Links[word.Text()]])
			}
			return fmt.Sprintf("sha256:%.8x", digest.Sum(nil))
		}
	}
	return ""
}

// ignoreUserData reports whether Heat is sure to keep all the servers of a type, whatever their boot data.
func (u *unparser) ignoreUserData(m *ir.Module) (all bool) {
	for n := range u.uses.graph.Nodes() {
		if n.Provider == m {
			if all = n.Properties.Get("user_data_update_policy").Text() == "IGNORE"; !all {
				break
			}
		}
	}
	return all
}
