package main

import (
	"bytes"
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
)

// docker runs Neo4j's official image.
type docker struct{ container testcontainers.Container }

func newContainer(ctx context.Context, port int, settings map[string]string, files map[string][]byte) (*docker, error) {
	const bolt = "7687/tcp"
	request := testcontainers.ContainerRequest{
		Image:        "neo4j:" + version + "-community",
		Env:          map[string]string{},
		ExposedPorts: []string{bolt},
		HostConfigModifier: func(host *container.HostConfig) {
			host.PortBindings = network.PortMap{network.MustParsePort(bolt): {
				{HostIP: netip.MustParseAddr("127.0.0.1"), HostPort: strconv.Itoa(port)},
			}}
		},
	}
	toVariableName := strings.NewReplacer("_", "__", ".", "_")
	for name, value := range settings {
		request.Env["NEO4J_"+toVariableName.Replace(name)] = value
	}
	for name, data := range files {
		request.Files = append(request.Files, testcontainers.ContainerFile{
			Reader: bytes.NewReader(data), ContainerFilePath: "/var/lib/neo4j/" + name, FileMode: 0o644,
		})
	}
	created, err := testcontainers.GenericContainer(ctx, testcontainers.GenericContainerRequest{ContainerRequest: request})
	if err != nil {
		return nil, err
	}
	return &docker{created}, nil
}

func (d *docker) start(ctx context.Context) error { return d.container.Start(ctx) }

func (d *docker) stop(ctx context.Context) error { return d.container.Stop(ctx, new(time.Duration)) }

func (d *docker) remove() error { return testcontainers.TerminateContainer(d.container) }

func (d *docker) checkRunning(ctx context.Context) error {
	state, err := d.container.State(ctx)
	if err == nil && !state.Running {
		err = fmt.Errorf("the Neo4j container exited with status %d", state.ExitCode)
	}
	return err
}
