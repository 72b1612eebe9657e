// A program of another module, which can import nothing internal.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"ripple/query"
)

func main() {
	ctx := context.Background()
	pair, err := query.LoadPair(ctx, query.PairRequest{From: os.Args[1], To: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	diff, err := pair.Diff(query.RulesStrict)
	if err != nil {
		log.Fatal(err)
	}
	result, err := diff.Check(ctx, query.GatePolicy{})
	if err != nil {
		log.Fatal(err)
	}
	for _, decision := range result.With(query.GateFails) {
		describe(decision.Change)
	}
}

func describe(change *query.Change) {
	fmt.Println(change.ID(), change.Compatibility.For(query.Callers) == query.Breaking)
}
