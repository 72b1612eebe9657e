package cli

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
)

// sharedCase is the expected.json of a directory in ../shared/cases.
type sharedCase struct {
	Command     []string          `json:"command"`
	Setup       string            `json:"setup"`
	Exit        int               `json:"exit"`
	Verdicts    map[string]string `json:"verdicts"`
	Lists       []string          `json:"lists"`
	DoesNotList []string          `json:"does_not_list"`
	Why         string            `json:"why"`
}

func TestSharedCases(t *testing.T) {
	paths := testutil.Must(filepath.Glob(filepath.Join(testutil.SharedPath(t, "cases"), "*", "expected.json")))(t)
	if len(paths) == 0 {
		t.Fatal("../shared/cases has no expected.json")
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			var expected sharedCase
			testutil.RequireNoError(t, json.Unmarshal([]byte(testutil.ReadText(t, path)), &expected))
			directory := t.TempDir()
			testutil.RequireNoError(t, os.CopyFS(directory, os.DirFS(filepath.Dir(path))))
			if expected.Setup != "" {
				runInDirectory(t, directory, 0, "sh", expected.Setup)
			}
			output := runInDirectory(t, directory, expected.Exit, "ripple", expected.Command...)
			for id, verdict := range expected.Verdicts {
				if actual := gjson.Get(output, `changes.#(id=="`+id+`").compatibility.verdict`).Str; actual != verdict {
					t.Errorf("%s is %s, expected %s: %s", id, cmp.Or(actual, "not reported"), verdict, expected.Why)
				}
			}
			lines := strings.Split(output, "\n")
			for _, line := range slices.Concat(expected.Lists, expected.DoesNotList) {
				if isListed := slices.Contains(lines, line); isListed != slices.Contains(expected.Lists, line) {
					t.Errorf("the output lists %s: %t, expected %t: %s", line, isListed, !isListed, expected.Why)
				}
			}
		})
	}
}

// runInDirectory runs program and returns its standard output. TestMain puts ripple on PATH.
func runInDirectory(t *testing.T, directory string, expectedStatus int, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = directory, &stderr
	command.Env = append(os.Environ(), "RIPPLE=ripple", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	stdout, err := command.Output()
	if _, hasExited := errors.AsType[*exec.ExitError](err); !hasExited {
		testutil.RequireNoError(t, err)
	}
	if status := command.ProcessState.ExitCode(); status != expectedStatus {
		t.Errorf("%s exited with status %d, expected %d:\n%s", program, status, expectedStatus, &stderr)
	}
	return string(stdout)
}
