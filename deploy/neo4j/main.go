// Command neo4j runs a disposable Neo4j on the loopback address. It is the only program that links testcontainers.
//
//	go run ./deploy/neo4j -port 7687      serve until interrupted
//	go run ./deploy/neo4j go test ./...   serve while a command runs, with its URL in RIPPLE_TEST_NEO4J
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"ripple/internal/dev/neo4jdev"
)

func main() {
	port := flag.Int("port", 0, "the Bolt port (default: a free one)")
	control := flag.Bool("control", false, "take requests from package neo4jdev on standard input")
	flag.Parse()
	// With SIGPIPE handled, a client that has exited cannot prevent the cleanup.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	var err error
	if *control {
		err = serveRequests(ctx)
	} else {
		err = serveDuringCommand(ctx, *port, flag.Args())
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serveDuringCommand runs a server until command exits or, if command is empty, until ctx ends.
func serveDuringCommand(ctx context.Context, port int, command []string) (err error) {
	s, err := startServer(ctx, port, neo4jdev.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.remove()) }()
	url := "bolt://" + s.address
	fmt.Fprintf(os.Stderr, "Neo4j is at %s. Its data is deleted when it stops.\n", url)
	if len(command) == 0 {
		<-ctx.Done()
		return nil
	}
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env = append(os.Environ(), neo4jdev.URLVariable+"="+url)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	return child.Run()
}
