// Package neo4jdev provides a real Neo4j to tests and benchmarks. It controls the program deploy/neo4j
// through JSON on its standard streams, so that no other binary links testcontainers.
package neo4jdev

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"ripple/internal/dev/testutil"
)

// User is the account that Options.Password protects.
const User = "neo4j"

// Options configure a server. The zero value has no authentication.
type Options struct {
	Password     string            // enables authentication
	Settings     map[string]string // additional entries of neo4j.conf
	Files        map[string][]byte // by slash-separated path under Neo4j's home
	IsShortLived bool              // tunes the JVM for a fast start instead of peak speed
	OwnerPID     int               // if set, the server takes no actions and runs until that process exits
}

// Action is a request to a running deploy/neo4j.
type Action string

// The actions.
const (
	ActionKill    Action = "kill"
	ActionRestart Action = "restart"
)

// Response is the result of Options or an Action. It is an error if Message is set.
type Response struct {
	Address, Message string
	NoRuntime        bool // the machine has neither Docker nor Java and Maven
}

func (r Response) Error() string { return r.Message }

// Server is a Neo4j on the loopback address. It is not safe for concurrent use.
type Server struct {
	Address   string // host and port
	process   *exec.Cmd
	requests  io.WriteCloser
	responses *json.Decoder
}

// Start returns a new server once it accepts queries.
func Start(o Options) (*Server, error) {
	// A file, since a pipe would break when this process exits before a shared server does.
	stderr, err := os.CreateTemp("", "ripple-neo4j-stderr-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(stderr.Name())
	defer stderr.Close()
	process := exec.Command("go", "run", "./deploy/neo4j", "-control")
	process.Dir, process.Stderr = testutil.RootPath(), stderr
	requests, stdinErr := process.StdinPipe()
	responses, stdoutErr := process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, process.Start()); err != nil {
		return nil, err
	}
	s := &Server{process: process, requests: requests, responses: json.NewDecoder(responses)}
	if err := sendRequest(s, o); err != nil {
		err = errors.Join(err, s.Close())
		output, _ := os.ReadFile(stderr.Name()) // best effort
		return nil, fmt.Errorf("go run ./deploy/neo4j: %w\n%s", err, output)
	}
	return s, nil
}

func sendRequest[T Options | Action](s *Server, request T) error {
	var response Response
	if err := errors.Join(json.NewEncoder(s.requests).Encode(request), s.responses.Decode(&response)); err != nil {
		return err
	}
	if s.Address = response.Address; response.Message != "" {
		return response
	}
	return nil
}

// URL is the address for a direct, unencrypted connection.
func (s *Server) URL() string { return "bolt://" + s.Address }

// Kill stops the server abruptly and keeps its data.
func (s *Server) Kill() error { return sendRequest(s, ActionKill) }

// Restart starts a killed server again, at the same address.
func (s *Server) Restart() error { return sendRequest(s, ActionRestart) }

// Close stops the server and deletes its data.
func (s *Server) Close() error { return errors.Join(s.requests.Close(), s.process.Wait()) }
