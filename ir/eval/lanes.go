package eval

import (
	"iter"
	"slices"

	"github.com/hotc-project/hotc/internal/collect"
	"github.com/hotc-project/hotc/internal/parallel"
)

// maxLanes is among how many lanes a wave is dealt out. It is not the number of cores, on which no result may depend.
const maxLanes = 8

// waves yields the nodes in an order that their edges allow. Those that come together
// make nested stacks, and do not wait for each other.
func (s *Stack) waves() iter.Seq[[]*node] {
	return func(yield func([]*node) bool) {
		order := s.inOrder()
		alone := len(order)
		if first := slices.IndexFunc(order, (*node).nests); !s.run.isLane && !s.run.oneLane && first >= 0 && slices.ContainsFunc(order[first+1:], (*node).nests) {
			if alone = 0; order[0].member { // see checkProjectedSize
				alone = min(sampledMembers, len(order))
			}
		}
		for rank, nodes := range byRank(order[:alone], order[alone:]) {
			size := 1
			if rank%2 == 1 {
				size = max(1, len(nodes))
			}
			for wave := range slices.Chunk(nodes, size) {
				if !yield(wave) {
					return
				}
			}
		}
	}
}

// byRank gives each of the rest the first rank that its edges allow: an odd one if it nests, and else an even one.
func byRank(start, rest []*node) [][]*node {
	ranks := [][]*node{slices.Clip(start)}
	for _, n := range rest {
		for _, e := range n.Edges {
			before := n.stack.nodeOf(e.To).rank
			n.rank = max(n.rank, before+before%2)
		}
		if n.nests() {
			n.rank++
		}
		for len(ranks) <= int(n.rank) {
			ranks = append(ranks, nil)
		}
		ranks[n.rank] = append(ranks[n.rank], n)
	}
	return ranks
}

// completeWave resolves some nodes and completes their stacks.
func (r *run) completeWave(wave []*node) {
	if len(wave) == 1 {
		if wave[0].resolve(); wave[0].child != nil {
			r.completeNested(wave[0].child)
		}
		return
	}
	// None is expanded until all have their values, so none can read a stack that is half made.
	var stacks []*Stack
	for _, n := range collect.Where(wave, (*node).compute) {
		if n.expand(); n.child != nil {
			stacks = append(stacks, n.child)
		}
	}
	if len(stacks) > 1 && !r.budget.spent {
		r.completeInLanes(stacks)
		return
	}
	for _, s := range stacks {
		r.completeNested(s)
	}
}

func (r *run) completeNested(s *Stack) {
	if s.complete(); len(s.notes) > 0 {
		r.write(completed{s})
	}
}

// completeInLanes deals the stacks out among copies of the run, which do not see each other. Their
// notes are then replayed in the stacks' order, so it makes no difference which lane ends first.
func (r *run) completeInLanes(stacks []*Stack) {
	lanes := make([]*run, min(len(stacks), maxLanes))
	group := parallel.NewGroup()
	for i := range lanes {
		lane := r.newLane(len(lanes))
		lanes[i] = lane
		group.Go(func() {
			for j := i; j < len(stacks); j += len(lanes) {
				stacks[j].run = lane
				stacks[j].complete()
			}
		})
	}
	group.Wait()
	for _, lane := range lanes {
		lane.caches = caches{}
	}
	for _, s := range stacks {
		r.budget.spend(s.cost)
		r.do(completed{s})
	}
	if slices.ContainsFunc(lanes, func(lane *run) bool { return lane.budget.spent }) {
		r.budget.spent, r.overran = true, true
	}
}

func (r *run) newLane(among int) *run {
	return &run{
		given: r.given, top: r.top, isLane: true, budget: r.budget.share(among),
		reached: r.reached.over(), files: r.files.over(), suspects: r.suspects.over(),
	}
}
