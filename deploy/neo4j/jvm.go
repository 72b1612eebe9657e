package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ripple</groupId><artifactId>neo4j-dev</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>` + version + `</version></dependency>
  </dependencies>
</project>
`

// jvm runs Neo4j's jars as a child process.
type jvm struct {
	jars, home string
	options    []string
	process    *os.Process
	exited     chan struct{}
}

func newJVM(ctx context.Context, address string, settings map[string]string, files map[string][]byte) (*jvm, error) {
	if _, err := exec.LookPath("java"); err != nil {
		return nil, errNoRuntime
	}
	jars, err := fetchJars(ctx)
	if err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "ripple-neo4j-")
	if err != nil {
		return nil, err
	}
	conf := fmt.Appendf(nil, "server.default_listen_address=127.0.0.1\nserver.bolt.listen_address=%s\n", address)
	for name, value := range settings {
		conf = fmt.Appendf(conf, "%s=%s\n", name, value)
	}
	contents := map[string][]byte{"conf/neo4j.conf": conf}
	maps.Copy(contents, files)
	for name, data := range contents {
		path := filepath.Join(home, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			return nil, errors.Join(err, os.RemoveAll(home))
		}
	}
	return &jvm{jars: jars, home: home, options: strings.Fields(settings[jvmOptionsSetting])}, nil
}

// fetchJars returns the directory of Neo4j's jars in the user's cache, which Maven fills the first time.
func fetchJars(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNoRuntime, err)
	}
	jars := filepath.Join(cache, "ripple", "neo4j-"+version)
	if _, err := os.Stat(jars); err == nil {
		return jars, nil
	}
	if _, err := exec.LookPath("mvn"); err != nil {
		return "", errNoRuntime
	}
	if err := os.MkdirAll(filepath.Dir(jars), 0o750); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(jars), "fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "pom.xml"), []byte(pom), 0o600); err != nil {
		return "", err
	}
	maven := exec.CommandContext(ctx, "mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib")
	maven.Dir = work
	if output, err := maven.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: Maven could not fetch Neo4j: %w\n%s", errNoRuntime, err, output)
	}
	// Another process may have filled the cache meanwhile, which is equally valid.
	renameErr := os.Rename(filepath.Join(work, "lib"), jars)
	if _, err := os.Stat(jars); err != nil {
		return "", renameErr
	}
	return jars, nil
}

func (j *jvm) start(context.Context) error {
	output, err := os.Create(filepath.Join(j.home, "output.log"))
	if err != nil {
		return err
	}
	defer output.Close()
	java := exec.Command("java", j.options...)
	java.Args = append(java.Args, "-Xmx2g", "-cp", filepath.Join(j.jars, "*"), "org.neo4j.server.CommunityEntryPoint",
		"--home-dir="+j.home, "--config-dir="+filepath.Join(j.home, "conf"))
	java.Stdout, java.Stderr = output, output
	killOnParentExit(java)
	if err := java.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	j.process, j.exited = java.Process, exited
	go func() {
		_ = java.Wait() // checkRunning reports the logs, which are more useful than the exit status
		close(exited)
	}()
	return nil
}

func (j *jvm) stop(context.Context) error {
	if j.process == nil {
		return nil
	}
	if err := j.process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	<-j.exited
	return nil
}

func (j *jvm) remove() error {
	return errors.Join(j.stop(context.Background()), os.RemoveAll(j.home))
}

func (j *jvm) checkRunning(context.Context) error {
	select {
	case <-j.exited:
		output, _ := os.ReadFile(filepath.Join(j.home, "output.log"))
		log, _ := os.ReadFile(filepath.Join(j.home, "logs", "neo4j.log"))
		return fmt.Errorf("the Neo4j process exited:\n%s%s", output, log)
	default:
		return nil
	}
}
