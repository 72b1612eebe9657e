package query_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/query"
)

// openDemoReader stores the history of `ripple demo` in a temporary file.
func openDemoReader(ctx context.Context) (reader *query.Reader, remove func()) {
	dir, err := os.MkdirTemp("", "ripple")
	if err != nil {
		log.Fatal(err)
	}
	store, err := ingest.Open(ctx, ingest.StoreOptions{Location: filepath.Join(dir, "ripple.db")})
	if err != nil {
		log.Fatal(err)
	}
	if err := demo.Load(ctx, store); err != nil {
		log.Fatal(err)
	}
	return query.NewReader(store), func() { _, _ = store.Close(), os.RemoveAll(dir) }
}

// Who removed this variant, and when?
func ExampleReader_Timeline() {
	ctx := context.Background()
	reader, remove := openDemoReader(ctx)
	defer remove()

	request := query.TimelineRequest{Node: "pedal.common.Currency", Member: "GBP"}
	request.System = "pedal"
	timeline, err := reader.Timeline(ctx, request)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, entry := range timeline.Items {
		fmt.Printf("%s: %s (%s)\n", entry.Revision.Subject, entry.Changes[0].Kind, entry.Changes[0].Verdict)
	}
	// Output: Leave the British market: variant-removed (breaking)
}

// Through which path would a change to one type reach another?
func ExampleReader_Reasons() {
	ctx := context.Background()
	reader, remove := openDemoReader(ctx)
	defer remove()

	request := query.ReasonsRequest{Node: "type pedal.common.Money"}
	request.System, request.WhatIf = "pedal", []string{"Currency"}
	reasons, err := reader.Reasons(ctx, request)
	if err != nil {
		fmt.Println(err)
		return
	}
	if err := reasons.Table().WriteCSV(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// cause,description,path,label
	// a change to type pedal.common.Currency,a change to type pedal.common.Currency,type pedal.common.Currency <- type pedal.common.Money,
}
