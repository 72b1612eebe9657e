package query_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"ripple/query"
)

func ExampleCompile() {
	spec, err := query.Compile(context.Background(), "testdata/sizes/before.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, declaration := range spec.Model.Decls {
		fmt.Println(declaration.Ref)
	}
	// Output:
	// domain shop.cart
	// type shop.cart.Size
	// command shop.cart.Pick
	// event shop.cart.Picked
}

func ExamplePair_Diff() {
	pair, err := query.LoadPair(context.Background(), query.PairRequest{From: "testdata/sizes/before.yaml", To: "testdata/sizes/after.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	diff, err := pair.Diff(query.RulesStrict)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range diff.Delta.Changes {
		fmt.Printf("%s: %s\n", change.ID(), change.Compatibility.Text())
	}
	// Output:
	// type/shop.cart.Size/variant-added/Large: compatible
	// type/shop.cart.Size/variant-removed/Small: breaking for callers
}

func loadSizesDiff(rules query.Rules) *query.Diff {
	pair, err := query.LoadPair(context.Background(), query.PairRequest{From: "testdata/sizes/before.yaml", To: "testdata/sizes/after.yaml"})
	if err != nil {
		log.Fatal(err)
	}
	diff, err := pair.Diff(rules)
	if err != nil {
		log.Fatal(err)
	}
	return diff
}

func ExampleDiff_Check() {
	diff := loadSizesDiff(query.RulesStrict)
	result, err := diff.Check(context.Background(), query.GatePolicy{FailOn: query.FailOnBreaking})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("passed:", result.Passed())
	for _, decision := range result.With(query.GateFails) {
		fmt.Println(decision.Change.Description())
	}
	// Output:
	// passed: false
	// type shop.cart.Size: variant `Small` removed
}

// A delta is written at an older version of ESS's format, and read back.
func ExampleReadDelta() {
	var written bytes.Buffer
	output := query.DiffOutput{Format: query.FormatJSON, DeltaVersion: 1}
	if err := loadSizesDiff(query.RulesESS14).Write(context.Background(), &written, output); err != nil {
		log.Fatal(err)
	}
	document, err := query.ReadDelta("delta.json", written.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(document.Format(), len(document.Delta.Changes))
	// Output: ess-diff/1 2
}

func ExampleDiff_WriteGate() {
	diff := loadSizesDiff(query.RulesESS14)
	if _, err := diff.Check(context.Background(), query.GatePolicy{Dimensions: []query.Dimension{query.Readers}}); err != nil {
		log.Fatal(err)
	}
	if err := diff.WriteGate(os.Stdout, false); err != nil {
		log.Fatal(err)
	}
	// Output: gate --fail-on breaking-or-unknown: passed (0 acknowledged)
}

func ExampleDiff_Acknowledge() {
	update, err := loadSizesDiff(query.RulesESS14).Acknowledge(query.GatePolicy{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(update.Added) // update.Data is the file
	// Output: [type/shop.cart.Size/variant-removed/Small]
}

func ExampleDiff_Approve() {
	policy := query.GatePolicy{Approvals: "ripple-approvals.json"}
	update, err := loadSizesDiff(query.RulesStrict).Approve(context.Background(), policy, "No client sends it")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(update.Added) // update.Data is the file's new content
	// Output: [type/shop.cart.Size/variant-removed/Small]
}
