package web_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"ripple/ingest"
	"ripple/web"
)

// Serve a store from your own program, and request a list as CSV.
func ExampleListen() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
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
	revision, err := ingest.Read(ctx, "../examples/revision-pair/before")
	if err != nil {
		log.Panic(err)
	}
	if _, err := ingest.New(store).Store(ctx, "", revision); err != nil {
		log.Panic(err)
	}

	server, err := web.Listen(ctx, store, web.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		log.Panic(err)
	}
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()

	response, err := http.Get(server.URL() + "/api/v1/systems/studio/search.csv?q=instrument&kind=type")
	if err != nil {
		log.Panic(err)
	}
	defer response.Body.Close()
	if _, err := io.Copy(os.Stdout, response.Body); err != nil {
		log.Panic(err)
	}
	stop()
	fmt.Println("stopped:", <-served)
	// Output:
	// kind,name,present
	// type,studio.bookings.Instrument,true
	// stopped: <nil>
}
