package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/tidwall/gjson"
)

const clientCount = 32

var readToken = rand.Text()

// server is a running `ripple serve`.
type server struct {
	url, system string
	client      *http.Client
	process     *exec.Cmd
}

// startServer returns a new server, whose caches are cold, once it is ready. Call its stop method.
func (b *bench) startServer(ctx context.Context, t target) *server {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	abortOnError(listener.Close())
	logFile := must(os.Create(b.getScratchPath("serve.log")))
	defer logFile.Close()
	command := exec.CommandContext(ctx, b.program, "serve", "--store", t.location, "--listen", address)
	command.Dir, command.Stderr, command.Env = b.scratch, logFile, append(os.Environ(), "RIPPLE_READ_TOKENS="+readToken)
	abortOnError(command.Start())
	s := &server{"http://" + address, t.system, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clientCount}}, command}
	if err := s.waitUntilReady(ctx); err != nil {
		s.stop()
		abortOnError(fmt.Errorf("%w\n%s", err, must(os.ReadFile(logFile.Name()))))
	}
	return s
}

func (s *server) stop() {
	_ = s.process.Process.Kill() // it fails only if the server has exited
	_ = s.process.Wait()         // reports only that it was stopped
}

func (s *server) waitUntilReady(ctx context.Context) error {
	policy := backoff.NewExponentialBackOff(backoff.WithInitialInterval(20*time.Millisecond), backoff.WithMaxElapsedTime(30*time.Second))
	return backoff.Retry(func() error {
		_, err := s.get(ctx, "/readyz")
		return err
	}, backoff.WithContext(policy, ctx))
}

func (s *server) get(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+readToken)
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", path, response.Status, body)
	}
	return body, err
}

func (s *server) getSystemPath(ctx context.Context, path string) ([]byte, error) {
	return s.get(ctx, "/api/v1/systems/"+s.system+path)
}

// fetchIDs returns the IDs of the items, or of their nodes, in the list at path.
func (s *server) fetchIDs(ctx context.Context, path string) (ids []string) {
	page := must(s.getSystemPath(ctx, path+"&limit=10000"))
	for _, item := range gjson.GetBytes(page, "items").Array() {
		ids = append(ids, item.Get("id").String()+item.Get("node.id").String())
	}
	if len(ids) < 2 {
		abortOnError(fmt.Errorf("%s lists %d items", path, len(ids)))
	}
	return ids
}

func (s *server) fetchResidentMemory(ctx context.Context) (float64, error) {
	metrics, err := s.get(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(metrics), "\nprocess_resident_memory_bytes ")
	number, _, _ := strings.Cut(rest, "\n")
	return strconv.ParseFloat(number, 64)
}
