package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"

	"ripple/internal/dev/neo4jdev"
)

// serveRequests reads neo4jdev.Options and then actions from standard input, and writes a neo4jdev.Response
// for each. It removes the server at the end of the input or, if Options.OwnerPID is set, when that process exits.
func serveRequests(ctx context.Context) (err error) {
	requests := json.NewDecoder(os.Stdin)
	var o neo4jdev.Options
	if err := requests.Decode(&o); err != nil {
		return err
	}
	if o.OwnerPID != 0 {
		defer os.Remove(neo4jdev.GetLockPath(o.OwnerPID))
	}
	s, err := startServer(ctx, 0, o)
	if err != nil {
		writeResponse("", err)
		return nil
	}
	defer func() { err = errors.Join(err, s.remove()) }()
	writeResponse(s.address, nil)
	actions := make(chan neo4jdev.Action)
	go func() {
		defer close(actions)
		if o.OwnerPID != 0 {
			waitForExit(o.OwnerPID)
			return
		}
		for action := neo4jdev.Action(""); requests.Decode(&action) == nil; {
			actions <- action
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case action, isOpen := <-actions:
			if !isOpen {
				return nil
			}
			writeResponse(s.address, s.runAction(ctx, action))
		}
	}
}

func (s *server) runAction(ctx context.Context, action neo4jdev.Action) error {
	if action == neo4jdev.ActionKill {
		return s.stop(ctx)
	}
	if err := s.start(ctx); err != nil {
		return err
	}
	return s.waitUntilReady(ctx)
}

func writeResponse(address string, err error) {
	response := neo4jdev.Response{Address: address, NoRuntime: errors.Is(err, errNoRuntime)}
	if err != nil {
		response.Message = err.Error()
	}
	_ = json.NewEncoder(os.Stdout).Encode(response) // it fails only if the client has exited
}

// waitForExit blocks while the process pid runs. Only Windows can wait for a process that is not a child.
func waitForExit(pid int) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return
	}
	if runtime.GOOS == "windows" {
		_, _ = process.Wait()
		return
	}
	for process.Signal(syscall.Signal(0)) == nil {
		time.Sleep(200 * time.Millisecond)
	}
}
