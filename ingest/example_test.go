package ingest_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"ripple/ingest"
)

func ExampleIngester_Store() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "ripple")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	store, err := ingest.Open(ctx, ingest.StoreOptions{Location: filepath.Join(dir, "ripple.db")})
	if err != nil {
		log.Panic(err)
	}
	defer store.Close()

	for _, name := range []string{"before", "after", "before"} {
		revision, err := ingest.Read(ctx, "../examples/revision-pair/"+name)
		if err != nil {
			log.Panic(err)
		}
		revision.Labels = []string{name}
		result, err := ingest.New(store).Store(ctx, "", revision)
		if err != nil {
			log.Panic(err)
		}
		fmt.Printf("%s: %d new, %d in all\n", result.System, result.Added, result.Total)
	}
	// Output:
	// studio: 1 new, 1 in all
	// studio: 1 new, 2 in all
	// studio: 0 new, 2 in all
}
