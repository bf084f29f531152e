package heat

import (
	"cmp"
	"slices"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/planner"
)

// Heat is always sent today's library, and makes a server's boot data anew if that has other
// scripts. A first update tells the servers that are to stay to ignore it.

// bootOf returns the step of a library server's boot data, and the row of the data that the
// server names. The step is nil for any other node.
func (w *world) bootOf(n *ir.Node, server *row) (boot *planner.Step, named *row) {
	i := slices.IndexFunc(n.Edges, func(e ir.Edge) bool { return planner.IsBoot(e.To) })
	if i < 0 {
		return nil, nil
	}
	boot = w.decided(n.Edges[i].To.Address)
	record := w.have.Find(server.given.Get("user_data").Text())
	if server.given.IsNull() {
		record = cmp.Or(boot.Have, boot.Old)
	}
	if record == nil {
		return nil, nil
	}
	return boot, w.rows[record.Mark]
}

// reissued returns what a resource was given, as far as that counts. An update that has failed
// may have left a library server with boot data that differs from the newest only in its scripts.
func (w *world) reissued(n *ir.Node, r *row) ir.Value {
	boot, named := w.bootOf(n, r)
	if boot != nil && boot.Action == runtime.Keep && ir.Equal(planner.Reissued(boot.Node, named.given, boot.Node.Given), boot.Node.Given) {
		return r.given.With("user_data", n.Given.Get("user_data"))
	}
	return planner.Reissued(n, r.given, n.Given)
}

// A sparing lists the servers of one definition that are to keep their boot data.
type sparing struct {
	server, boot *ir.Node
	sure         []ir.Value // the names of their stacks
	// ifSame is for those whose user data is not known yet. Each item lists a name and the old values.
	ifSame []ir.Value
}

// keepBootData arranges that new scripts alone neither replace nor rebuild a server.
func (c *heatPlan) keepBootData() {
	var all []*sparing
	for _, s := range c.Steps {
		have := cmp.Or(s.Have, s.Old)
		if have == nil || s.Makes() && !s.Possible {
			continue
		}
		r := c.rows[have.Mark]
		boot, named := c.bootOf(s.Node, r)
		if boot == nil || !c.isOutdated(boot, named) {
			continue
		}
		i := slices.IndexFunc(all, func(other *sparing) bool { return other.server.Resource == s.Node.Resource })
		if i < 0 {
			i, all = len(all), append(all, &sparing{server: s.Node, boot: boot.Node})
		}
		switch name := ir.String(r.holder.name); {
		case !slices.Contains(s.Diff.Changed, "user_data"):
			all[i].sure = append(all[i].sure, name)
		case slices.Contains(s.Diff.Doubtful, "user_data") && !named.given.IsNull():
			all[i].ifSame = append(all[i].ifSame, c.withUsersParts(name, boot.Node, planner.Reissued(boot.Node, named.given, boot.Node.Given)))
		}
		c.quiet[s.Address], c.reissues[boot.Address] = true, true
	}
	for _, list := range all {
		c.spare(list)
	}
}

// refuseGarbled looks only at the servers that are to boot, so one that exists may stay.
func (c *heatPlan) refuseGarbled() {
	assembler := userdata.Assembler{Graph: c.graph}
	for _, s := range c.Steps {
		boots := s.Action == runtime.Create || !s.Possible && (s.Makes() || slices.Contains(s.Diff.Changed, "user_data"))
		if boots && s.Node.Owner() != s.Node {
			for _, d := range assembler.Garbled(c.graph.Node(s.Address)) {
				d.Rule = ruleImpossible
				c.faults = append(c.faults, d)
			}
		}
	}
}

// isOutdated reports whether Heat would give a server other boot data, with the user's parts as they are.
func (c *heatPlan) isOutdated(boot *planner.Step, named *row) bool {
	if named.given.IsNull() {
		return !c.sameLibrary
	}
	return named.Superseded() || !ir.Equal(planner.Reissued(boot.Node, named.given, boot.Node.Given), named.given)
}

// withUsersParts lists a value, and then what properties of the boot data have in the parts that are the user's.
func (c *heatPlan) withUsersParts(first ir.Value, boot *ir.Node, properties ir.Value) ir.Value {
	values, parts := []ir.Value{first}, properties.Get("parts").Items()
	for i, part := range c.writtenProperties(boot).Get("parts").Items() {
		if !part.Get("config", "get_param").IsNull() && i < len(parts) {
			values = append(values, parts[i].Get("config"))
		}
	}
	return ir.List(values...)
}

func (c *heatPlan) writtenProperties(n *ir.Node) ir.Value {
	t := c.templatesOf(n.Stack.Module)
	return t.sent.Get(t.resources, n.Address.Name(), t.properties)
}

func (c *heatPlan) spare(list *sparing) {
	const policy = "user_data_update_policy"
	name := fields.Wrap("get_param", ir.String("OS::stack_name"))
	among := func(v ir.Value, items []ir.Value) ir.Value {
		return fields.Wrap("contains", ir.List(v, ir.List(items...)))
	}
	stays := fields.Wrap("or", ir.List(among(name, list.sure), among(c.withUsersParts(name, list.boot, c.writtenProperties(list.boot)), list.ifSame)))
	c.alterFirst(list.server, func(definition ir.Value, d dialect) ir.Value {
		return put(definition, fields.Wrap("if", ir.List(stays, ir.String("IGNORE"), definition.Get(d.properties, policy))), d.properties, policy)
	})
}
