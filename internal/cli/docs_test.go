package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ripple/ingest"
	"ripple/internal/demo"
	"ripple/internal/dev/testutil"
)

// documentedCommand is a shell line of a page, with the output that the page shows for it.
type documentedCommand struct {
	line   string
	output []string
}

var (
	runsRipple = regexp.MustCompile(`^(\w+=\S+ )*ripple `)
	// needsEnvironment matches commands that block, or need a server or the user's own values. They are only parsed.
	needsEnvironment = regexp.MustCompile(`ripple (serve|demo|sync)\b|--server |(neo4j|bolt)(\+s+c?)?://|\$`)
)

// failingGates lists the documented commands that must exit with exitGate. Every other one must exit 0.
var failingGates = []string{
	"ripple check --base origin/main",
	"ripple check examples/shop/after.yaml --from examples/shop/before.yaml",
	"ripple check spec --base origin/main",
	"ripple check spec --base origin/main --approvals ripple-approvals.json --format github", // before any approval
	"ripple check spec --from v1.0.0:spec",
	"ripple check spec --since-release --format markdown",
	"ripple check spec --since-release --tag-pattern 'v1.*'",
	"ripple diff --to spec --since-release --fail-on breaking --dimension readers",
}

// TestDocs_CommandsRunAsDocumented runs each page's commands in order, in its own repository with
// examples/ and spec/. The example pair's after revision is at HEAD and v1.1.0, and its before revision
// at origin/main and v1.0.0. Unless the page ingests, the default store contains spec and the demo.
func TestDocs_CommandsRunAsDocumented(t *testing.T) {
	project := filepath.Join("..", "..")
	var pages []string
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/reference/*.md", "examples/*/README.md"} {
		found, err := filepath.Glob(filepath.Join(project, pattern))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, found...)
	}
	template := newWorkspace(t)
	for _, page := range pages {
		for name, commands := range extractCommands(t, page) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				dir := copyWorkspace(t, template, !slices.ContainsFunc(commands, func(c documentedCommand) bool {
					return strings.Contains(c.line, "ripple ingest") && !needsEnvironment.MatchString(c.line)
				}))
				for _, command := range commands {
					command.runAndVerify(t, dir)
				}
			})
		}
	}
}

// extractCommands returns a page's commands by subtest name. Each section of the generated reference is its own subtest.
func extractCommands(t *testing.T, page string) map[string][]documentedCommand {
	t.Helper()
	pageName := strings.TrimPrefix(filepath.ToSlash(page), "../../")
	name, fence, inCommandOutput := pageName, "", false
	commands := map[string][]documentedCommand{}
	for line := range strings.Lines(strings.ReplaceAll(testutil.ReadText(t, page), "\\\n", " ")) {
		line = strings.TrimSpace(line)
		language, isFence := strings.CutPrefix(line, "```")
		text, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case isFence:
			fence, inCommandOutput = language, false
		case pageName == "docs/cli.md" && strings.HasPrefix(line, "## "):
			name = pageName + line[2:]
		case fence == "sh" || fence == "console" && prompted:
			text = strings.Replace(text, "go run . ", "ripple ", 1)
			if inCommandOutput = runsRipple.MatchString(text); inCommandOutput {
				commands[name] = append(commands[name], documentedCommand{line: text})
			}
		case fence == "console" && inCommandOutput:
			last := &commands[name][len(commands[name])-1]
			last.output = append(last.output, line)
		}
	}
	return commands
}

func (d documentedCommand) runAndVerify(t *testing.T, dir string) {
	t.Helper()
	if needsEnvironment.MatchString(d.line) {
		line, _, _ := strings.Cut(d.line, " | ")
		if out, status := runShell(t, dir, `ripple() { ripple-parse "$@"; }; `+line); status != 0 {
			t.Errorf("%s\n%s", d.line, out)
		}
		return
	}
	line, _, piped := strings.Cut(d.line, " | ") // the other program may not be installed
	out, status := runShell(t, dir, line)
	expectedStatus := 0
	if command, _, _ := strings.Cut(line, " #"); slices.Contains(failingGates, strings.TrimSpace(command)) {
		expectedStatus = exitGate
	}
	if status != expectedStatus {
		t.Errorf("%s\nexit status %d, expected %d:\n%s", d.line, status, expectedStatus, out)
		return
	}
	collapseSpaces := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, expectedLine := range d.output {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(collapseSpaces(expectedLine)), "…", ".*")
		if !piped && !regexp.MustCompile(pattern).MatchString(collapseSpaces(out)) {
			t.Errorf("%s\ndoes not print\n%s\nbut\n%s", d.line, expectedLine, out)
			return
		}
	}
}

// parseCommandLine is a program that validates its arguments as a ripple command line, without running it.
func parseCommandLine() {
	cmd, args, err := newRootCommand(commandTable).Find(os.Args[1:])
	if err == nil {
		err = cmd.ParseFlags(args)
	}
	if err == nil {
		err = errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(exitUsage)
	}
}

func newRepository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join("..", "..", "examples"))); err != nil {
		t.Fatal(err)
	}
	mustRunShell(t, dir, `
		git init --quiet --initial-branch main
		git config user.name 'Platform team'
		git config user.email platform@example.com
		cp -R examples/revision-pair/before spec
		git add . && git commit --quiet --message 'Add the specification'
		git tag v1.0.0 && git update-ref refs/remotes/origin/main HEAD
		rm -r spec && cp -R examples/revision-pair/after spec
		git add . && git commit --quiet --message 'Change the specification'
		git tag v1.1.0`)
	return dir
}

// newWorkspace returns a repository with the files that the pages assume: a suite, a generated directory and a store.
func newWorkspace(t *testing.T) string {
	t.Helper()
	dir := newRepository(t)
	mustRunShell(t, dir, `
		ripple scenarios v1.0.0:spec --out suite.json
		mkdir generated
		ripple ingest spec --history`)
	stores, err := filepath.Glob(filepath.Join(dir, ".ripple", "*.db"))
	if err != nil || len(stores) != 1 {
		t.Fatalf("the default store is not one file: %v, %v", stores, err)
	}
	store, err := ingest.Open(t.Context(), ingest.StoreOptions{Location: stores[0]})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(demo.Load(t.Context(), store), store.Close()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func copyWorkspace(t *testing.T, template string, withStore bool) string {
	t.Helper()
	dir := t.TempDir()
	err := os.CopyFS(dir, os.DirFS(template))
	if err == nil && !withStore {
		err = os.RemoveAll(filepath.Join(dir, ".ripple"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func mustRunShell(t *testing.T, dir, script string) {
	t.Helper()
	if out, status := runShell(t, dir, "set -e\n"+script); status != 0 {
		t.Fatalf("%s\n%s", script, out)
	}
}

// runShell runs script in directory dir, isolated from the developer's environment and git configuration.
func runShell(t *testing.T, dir, script string) (output string, status int) {
	t.Helper()
	for _, program := range []string{"bash", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			testutil.SkipOrFail(t, program+" is not installed")
		}
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-c", script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}
