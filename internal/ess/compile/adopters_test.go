package compile_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

func TestCompile_AdopterHeadsMatchESS(t *testing.T) {
	heads := testutil.ReadAdopterHeads(t)
	if len(heads) != 9 {
		t.Fatalf("found %d heads, expected 9", len(heads))
	}
	for _, head := range heads {
		t.Run(head.Adopter, func(t *testing.T) {
			m := compilePath(t, testutil.ExportSpecification(t, testutil.CloneAdopter(t, head.Adopter), head.Commit))
			if actual := model.Sum([]byte(formatPretty(t, m))).String(); actual != head.CompiledSHA256 {
				t.Errorf("the compiled JSON hashes to %s, expected %s", actual, head.CompiledSHA256)
			}
		})
	}
}

func TestCompile_AdopterCommitDigests(t *testing.T) {
	commits := testutil.ReadAdopterCommits(t)
	if len(commits) != 145 {
		t.Fatalf("found %d commits, expected 145", len(commits))
	}
	repositories, digests := map[string]string{}, map[string]string{}
	for _, c := range testutil.Sample(commits) {
		if repositories[c.Adopter] == "" {
			repositories[c.Adopter] = testutil.CloneAdopter(t, c.Adopter)
		}
		recorded := testutil.ReadAdopterFile(t, c.Delta)
		for revision, commit := range map[string]string{"before": c.Before, "after": c.After} {
			if digests[commit] == "" {
				digests[commit] = compilePath(t, testutil.ExportSpecification(t, repositories[c.Adopter], commit)).Digest().String()
			}
			if expected := gjson.GetBytes(recorded, revision+".spec_digest").String(); digests[commit] != expected {
				t.Errorf("%s at %s has the digest %s, expected %s", c.Adopter, commit, digests[commit], expected)
			}
		}
	}
}

func TestCompile_LateFormatVectors(t *testing.T) {
	sources := testutil.Must(filepath.Glob(filepath.Join(testutil.SharedPath(t, "ess", "vectors", "late-formats"), "*.yaml")))(t)
	if len(sources) != 4 {
		t.Fatalf("found %d vectors, expected 4", len(sources))
	}
	for _, path := range sources {
		t.Run(filepath.Base(path), func(t *testing.T) {
			compiledPath := strings.TrimSuffix(path, ".yaml") + ".json"
			m := compilePath(t, path)
			if diff := cmp.Diff(testutil.ReadText(t, compiledPath), formatPretty(t, m)); diff != "" {
				t.Error(diff)
			}
			if compiled := compilePath(t, compiledPath); m.Notes != nil || compiled.Notes != nil {
				t.Errorf("content was not read: %q in the source, %q in the compiled JSON", m.Notes, compiled.Notes)
			}
		})
	}
}
