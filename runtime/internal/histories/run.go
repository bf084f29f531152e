package histories

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history; the next has one more")
	count     = flag.Int("histories", 0, "how many histories to run, in place of the test's own number")
	stories   = flag.Int("stories", 3, "how many failing histories to show before stopping")
)

// Options say how to run histories.
type Options struct {
	// Count is how many there are, unless the flag -histories says otherwise.
	Count int
	// World returns a world that has nothing of any other history.
	World func(*testing.T) World
	// Parallel runs each history as a parallel subtest, for a world that is slow.
	Parallel bool
	// Rigid is set for a backend that leaves the work to Heat. Heat generates no key pair, does
	// not notice what is deleted outside, and replaces what has failed and a container that changes.
	Rigid bool
}

// A Tally counts steps, troubles, guards and outcomes by name.
type Tally map[string]int

func (t Tally) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "%9d  %s\n", t[name], name)
	}
	return text.String()
}

// Run runs the histories, and logs what they met. One that fails is told step by step.
func Run(t *testing.T, o Options) Tally {
	if *count > 0 {
		o.Count = *count
	}
	var mu sync.Mutex
	total, failures := Tally{}, 0
	one := func(t *testing.T, seed uint64) {
		h := &history{
			Options: o, ctx: t.Context(), world: o.World(t), random: rand.New(rand.NewPCG(seed, 0)), tally: Tally{"histories": 1},
			removed: map[string][]string{}, placing: placing{layout: layout{}}, memory: memory{knowledge: map[identity]*knowledge{}},
		}
		h.live()
		mu.Lock()
		defer mu.Unlock()
		for name, n := range h.tally {
			total[name] += n
		}
		if len(h.faults) > 0 {
			failures++
			t.Errorf("replay with -seed %d -histories 1, and with -count where the order of work matters:\n%s", seed, h.story())
		}
	}
	t.Run("seeds", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+uint64(o.Count); seed++ {
			if o.Parallel {
				t.Run(fmt.Sprint(seed), func(t *testing.T) { t.Parallel(); one(t, seed) })
			} else if failures < *stories {
				one(t, seed)
			}
		}
	})
	t.Logf("from seed %d:\n%s", *firstSeed, total)
	return total
}
