package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"ripple/internal/dev/testutil"
)

// readRecipe decodes deploy/ci/name into recipe.
func readRecipe[T any](t *testing.T, name string, recipe *T) {
	t.Helper()
	text := testutil.ReadText(t, testutil.RootPath("deploy", "ci", name))
	if strings.Contains(text, "vars.") || strings.Contains(text, "secrets.") {
		t.Errorf("%s reads a variable or a secret, which is empty in a pull request from a fork", name)
	}
	testutil.RequireNoError(t, yaml.Unmarshal([]byte(text), recipe))
}

// formatAssignments returns the shell commands that set variables.
func formatAssignments(variables map[string]string) (script string) {
	for name, value := range variables {
		script += name + "='" + value + "'\n"
	}
	return script
}

// requireBreakingChange runs script in dir, and requires a failed gate and the breaking change in each of reports.
func requireBreakingChange(t *testing.T, dir, script string, reports ...string) {
	t.Helper()
	if out, status := runShell(t, dir, script); status != exitGate {
		t.Fatalf("exit status %d, expected %d:\n%s", status, exitGate, out)
	}
	for _, report := range reports {
		if !strings.Contains(testutil.ReadText(t, filepath.Join(dir, report)), "variant-removed/Organ") {
			t.Errorf("%s lacks the breaking change", report)
		}
	}
}

func TestGitHubRecipe_FailsOnBreakingChange(t *testing.T) {
	type step struct{ Run string }
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []step }
	}
	readRecipe(t, "github-actions.yml", &workflow)
	script := formatAssignments(workflow.Env) + "GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=summary.md\nexec > log.txt\n"
	for _, s := range workflow.Jobs["ripple"].Steps {
		if strings.HasPrefix(s.Run, "ripple ") {
			script += s.Run + "\n"
		}
	}
	requireBreakingChange(t, newRepository(t), script, "log.txt", "summary.md")
}

func TestGitLabRecipe_FailsOnBreakingChangeInFork(t *testing.T) {
	type rule struct{ If string }
	var jobs map[string]struct {
		Rules     []rule
		Variables map[string]string
		Script    []string
		Artifacts struct{ Reports map[string]string }
	}
	readRecipe(t, "gitlab-ci.yml", &jobs)
	dir, server := newRepository(t), filepath.ToSlash(t.TempDir())
	job, baseline := jobs["ripple"], jobs["ripple-baseline"]
	// Only the target project has the branch.
	script := "set -e\n" + formatAssignments(job.Variables) + formatAssignments(map[string]string{
		"CI_REPOSITORY_URL": server + "/fork/app.git", "CI_PROJECT_PATH": "fork/app",
		"CI_MERGE_REQUEST_PROJECT_PATH": "team/app", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "stable", "TARGET": server + "/team/app.git",
	}) + `git init --quiet --bare "$TARGET" && git push --quiet "$TARGET" v1.0.0:refs/heads/stable` + "\n"
	requireBreakingChange(t, dir, script+strings.Join(job.Script, "\n"), job.Artifacts.Reports["codequality"], job.Artifacts.Reports["junit"])

	mustRunShell(t, dir, strings.Join(baseline.Script, "\n"))
	testutil.RequireEqual(t, "the target branch's report", "[]\n", testutil.ReadText(t, filepath.Join(dir, baseline.Artifacts.Reports["codequality"])))
	if !slices.ContainsFunc(baseline.Rules, func(r rule) bool { return strings.Contains(r.If, "$CI_DEFAULT_BRANCH") }) {
		t.Errorf("the baseline job does not run on the default branch: %v", baseline.Rules)
	}
}
