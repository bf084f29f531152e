package ir_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/hotc-project/hotc/ir"
)

// A world gives each of three subjects one of three values, of which the
// formulas test two. The set of worlds in which a formula holds is a bit mask.
const (
	worlds    = 27
	allWorlds = 1<<worlds - 1
)

func formula(random *rand.Rand, depth int) (*ir.Guard, uint32) {
	switch {
	case random.IntN(20) == 0:
		return nil, allWorlds
	case depth == 0:
		subject, value := []int{1, 3, 9}[random.IntN(3)], random.IntN(2)
		var holds uint32
		for world := range worlds {
			if world/subject%3 == value {
				holds |= 1 << world
			}
		}
		return ir.GuardTest(strconv.Itoa(subject), strconv.Itoa(value)), holds
	}
	a, inA := formula(random, depth-1)
	b, inB := formula(random, random.IntN(depth))
	switch random.IntN(4) {
	case 0:
		return a.Not(), allWorlds &^ inA
	case 1:
		return a.Or(b), inA | inB
	}
	return a.And(b), inA & inB
}

func TestPossibleAgreesWithTryingEveryWorld(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 3000 {
		g, holds := formula(random, i%6)
		if g.Possible() != ir.TruthOf(holds != 0) || g.Not().Possible() != ir.TruthOf(holds != allWorlds) {
			t.Fatalf("formula %d holds in %b, but got %d and %d", i, holds, g.Possible(), g.Not().Possible())
		}
		if g.Truth() == ir.Yes && holds != allWorlds || g.Truth() == ir.No && holds != 0 {
			t.Fatalf("formula %d holds in %b, but its truth is %d", i, holds, g.Truth())
		}
	}
}

func TestPossibleGivesUpOnHardFormulas(t *testing.T) {
	parity := ir.GuardTest("first", "true")
	for i := range 60 {
		test := ir.GuardTest(strconv.Itoa(i), "true")
		parity = parity.And(test.Not()).Or(parity.Not().And(test))
	}
	if got := parity.And(parity.Not()).Possible(); got != ir.Maybe {
		t.Errorf("got %d", got)
	}
}
