package cli

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"

	"ripple/internal/dev/testutil"
)

var update = flag.Bool("update", false, "rewrite expected output and docs/cli.md")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ripple": func() { os.Exit(Main()) }, "ripple-parse": parseCommandLine})
}

// TestScript runs testdata/script/*.txtar. Besides testscript's own commands, a script has:
//
//	shared                  sets $SHARED to the shared test data, or skips the script
//	status N PROGRAM ARG…   runs a program and requires exit status N
//	replace FILE OLD NEW    edits a file; OLD must occur in it; \n and \r are line breaks
//	copydir FROM TO         copies a directory
//	library DIR…            copies testdata/library, a small specification, to each DIR
//	compactdigest FILE VAR  sets VAR to the SHA-256 of a JSON file without its white space
//	commit SUBJECT          commits everything in the current directory
//
// $EXAMPLES is the project's examples directory.
func TestScript(t *testing.T) {
	testscript.Run(t, newScriptParams(t, filepath.Join("testdata", "script")))
}

type testContextKey struct{}

func newScriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	examples, err := filepath.Abs(filepath.Join("..", "..", "examples"))
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:           dir,
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "Platform team")
				env.Setenv("GIT_"+role+"_EMAIL", "platform@example.com")
			}
			env.Values[testContextKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"shared":        newScriptCommand(0, setSharedPath),
			"status":        newScriptCommand(2, requireStatus),
			"replace":       newScriptCommand(3, replaceText),
			"copydir":       newScriptCommand(2, copyDirectory),
			"library":       newScriptCommand(1, copyLibrary),
			"compactdigest": newScriptCommand(2, setCompactDigest),
			"commit":        newScriptCommand(1, commitAll),
		},
	}
}

func newScriptCommand(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments", minArgs)
		}
		run(ts, args)
	}
}

func setSharedPath(ts *testscript.TestScript, _ []string) {
	t, ok := ts.Value(testContextKey{}).(testing.TB)
	if !ok {
		ts.Fatalf("the script has no test")
	}
	ts.Setenv("SHARED", testutil.SharedPath(t))
}

func requireStatus(ts *testscript.TestScript, args []string) {
	expected, err := strconv.Atoi(args[0])
	ts.Check(err)
	actual := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		actual, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if actual != expected {
		ts.Fatalf("exit status %d, expected %d", actual, expected)
	}
}

func replaceText(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	breaks := strings.NewReplacer(`\n`, "\n", `\r`, "\r")
	original, replacement := breaks.Replace(args[1]), breaks.Replace(args[2])
	if !strings.Contains(text, original) {
		ts.Fatalf("%s does not contain %q", args[0], original)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, original, replacement, 1)), 0o600))
}

func copyDirectory(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

func copyLibrary(ts *testscript.TestScript, dirs []string) {
	for _, dir := range dirs {
		ts.Check(os.CopyFS(ts.MkAbs(dir), os.DirFS(filepath.Join("testdata", "library"))))
	}
}

func setCompactDigest(ts *testscript.TestScript, args []string) {
	value := jsontext.Value(ts.ReadFile(args[0]))
	ts.Check(value.Compact())
	ts.Setenv(args[1], fmt.Sprintf("%x", sha256.Sum256(value)))
}

func commitAll(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("git", "add", "--all", "."))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[0]))
}
