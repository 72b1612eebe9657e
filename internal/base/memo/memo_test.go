package memo_test

import (
	"math/rand/v2"
	"testing"

	"ripple/internal/base/memo"
)

type table = memo.Table[int, int, int, int, int]

// readIndirectly reads a fact that is chosen by another, so its lookups vary from round to round.
func readIndirectly(input int, read func(int) int) int { return input + 10*read(read(input)) }

func TestGet_EqualsUncachedComputation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var results table
	facts := map[int]int{}
	for round := range 2000 {
		fact, value := random.IntN(8), random.IntN(8)
		facts[fact] = value
		results.Facts.Set(fact, value)
		if round%2 == 1 {
			removed := random.IntN(8)
			delete(facts, removed)
			results.Facts.Set(removed, 0)
		}
		for key := range random.IntN(8) {
			input := key + round/100%2
			actual := results.Get(key, input, func(trace *memo.Trace[int, int]) int { return readIndirectly(input, trace.Read) })
			if expected := readIndirectly(input, func(fact int) int { return facts[fact] }); actual != expected {
				t.Fatalf("round %d, key %d: got %d, expected %d", round, key, actual, expected)
			}
		}
		results.Sweep()
	}
}

func TestGet_RecomputesOnlyChangedResults(t *testing.T) {
	var results table
	computed := 0
	requireComputeCount := func(step string, expected int) {
		t.Helper()
		results.Get(0, 0, func(trace *memo.Trace[int, int]) int { computed++; return trace.Read(1) })
		results.Sweep()
		if computed != expected {
			t.Fatalf("%s: %d computations, expected %d", step, computed, expected)
		}
	}
	requireComputeCount("first", 1)
	results.Facts.Set(2, 5)
	requireComputeCount("another fact changed", 1)
	results.Facts.Set(1, 5)
	requireComputeCount("the miss became a hit", 2)
	results.Facts.Set(1, 5)
	requireComputeCount("set to the same value", 2)
	results.Sweep()
	requireComputeCount("swept", 3)
}
