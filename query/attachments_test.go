package query_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ripple/ingest"
	"ripple/internal/base/sliceutil"
	"ripple/internal/dev/testutil"
	"ripple/query"
)

// uploadDirectory stores the specification in directory under label, through an archive.
func uploadDirectory(t *testing.T, st ingest.Store, system, directory, label string, suite *query.Suite, tree ingest.Tree) ingest.Result {
	t.Helper()
	revision := testutil.Must(ingest.Read(t.Context(), directory))(t)
	revision.Labels, revision.Suite, revision.Generated = []string{label}, suite, tree
	var archive bytes.Buffer
	testutil.RequireNoError(t, ingest.WriteArchive(&archive, system, revision))
	return testutil.Must(ingest.New(st).Upload(t.Context(), &archive))(t)
}

// computeFileImpact returns the impact between the directories from and to.
func computeFileImpact(t *testing.T, from, to string, options query.ImpactOptions) *query.Impact {
	t.Helper()
	pair := testutil.Must(query.LoadPair(t.Context(), query.PairRequest{From: from, To: to}))(t)
	return testutil.Must(testutil.Must(pair.Diff(query.RulesESS14))(t).Impact(t.Context(), options))(t)
}

func testGeneratedTree(t *testing.T, st ingest.Store) {
	// The edited type, and the one type whose generated schema embeds it.
	expectedSchemas := []string{"schema/types/surf.agent.SessionReadout.schema.json", "schema/types/surf.net.MediaType.schema.json"}
	repository, ctx := testutil.CloneAdopter(t, "surf"), t.Context()
	directories := map[string]string{"before": testutil.ExportSpecification(t, repository, "main"), "after": filepath.Join(repository, "spec")}
	editedFile, declaration := filepath.Join(directories["after"], "domains", "net.yaml"), "surf.net.MediaType\n    kind: newtype\n    of: "
	edited := strings.Replace(string(testutil.Must(os.ReadFile(editedFile))(t)), declaration+"String", declaration+"Uuid", 1)
	testutil.RequireNoError(t, os.WriteFile(editedFile, []byte(edited), 0o644))
	generated := os.DirFS(testutil.ExtractTar(t, testutil.ReadAdopterFile(t, "surf-generated.tar.gz")))

	stored := newSystem(t, st)
	result := uploadDirectory(t, st, stored.name, directories["before"], "before", nil, testutil.Must(ingest.ReadGenerated(generated))(t))
	if len(result.Notes) != 1 || !strings.HasSuffix(result.Notes[0], ": site") {
		t.Errorf("ingest notes: %q", result.Notes)
	}
	uploadDirectory(t, st, stored.name, directories["after"], "after", nil, nil)

	for to, directory := range directories {
		between := query.Between{InSystem: stored.InSystem, From: "before", To: to}
		if summary := testutil.Must(stored.Impact(ctx, query.Cause{Between: between}))(t); !slices.Equal(summary.AbsentKinds, []string{"site"}) {
			t.Errorf("absent kinds of the summary: %v", summary.AbsentKinds)
		}
		for origin, impact := range map[string]*query.Impact{
			"files": computeFileImpact(t, directories["before"], directory, query.ImpactOptions{Generated: generated}),
			"store": testutil.Must(stored.ImpactReport(ctx, between, query.ImpactOptions{}))(t),
		} {
			result := impact.Answer
			owed := sliceutil.Map(result.Artifacts.Items.Ordered(), func(item query.ImpactItem) string { return item.Node.Name() })
			typeSchemas := sliceutil.Filter(owed, func(path string) bool { return strings.HasPrefix(path, "schema/types/") })
			if to == "before" && len(owed) > 0 || to == "after" && !slices.Equal(typeSchemas, expectedSchemas) {
				t.Errorf("%s, to %s: owed %v", origin, to, owed)
			}
			if slices.ContainsFunc(result.Artifacts.Items, func(item query.ImpactItem) bool { return item.Finding != nil }) ||
				len(result.Unfollowed) > 0 || !slices.Equal(result.AbsentKinds, []string{"site"}) {
				t.Errorf("%s, to %s: findings in %v, unfollowed %v, absent %v", origin, to, owed, result.Unfollowed, result.AbsentKinds)
			}
		}
	}
}

func testRefusedScenarios(t *testing.T, st ingest.Store) {
	const refusedID, refusalCount = "loom.decision.Decide/outcome/rule-not-holder", 17
	directory, ctx := testutil.ExportSpecification(t, testutil.CloneAdopter(t, "loom"), "main~1"), t.Context()
	committed, stored := testutil.ReadAdopterFile(t, "suites/loom-committed.json.gz"), newSystem(t, st)
	// ESS accepts the committed suite, as an authored scenario covers each refusal.
	for acceptedByESS, data := range map[bool][]byte{true: committed, false: bytes.ReplaceAll(committed, []byte(`"covered_by"`), []byte(`"unused"`))} {
		suite := testutil.Must(query.ReadSuite("suite.json", data))(t)
		if notes := uploadDirectory(t, st, stored.name, directory, "v1", suite, nil).Notes; len(notes) != 1 || !strings.Contains(notes[0], refusedID) {
			t.Errorf("ingest notes: %q", notes)
		}
		between := query.Between{InSystem: stored.InSystem, From: "v1", To: "v1", UnderRules: essRules}
		if summary := testutil.Must(stored.Impact(ctx, query.Cause{Between: between}))(t); len(summary.RefusedScenarios) != refusalCount {
			t.Errorf("refused scenarios of the summary: %v", summary.RefusedScenarios)
		}
		for origin, impact := range map[string]*query.Impact{
			"files": computeFileImpact(t, directory, directory, query.ImpactOptions{Suite: suite}),
			"store": testutil.Must(stored.ImpactReport(ctx, between, query.ImpactOptions{}))(t),
		} {
			notes := strings.Join(impact.GetNotes(query.ImpactOutput{Format: query.FormatList}), "\n")
			if !strings.Contains(notes, refusedID) || !strings.Contains(renderImpact(t, impact, query.FormatMarkdown), refusedID) ||
				gjson.Get(renderImpact(t, impact, query.FormatRippleJSON), "refused_scenarios.#").Int() != refusalCount {
				t.Errorf("%s: a format does not name the refused scenarios", origin)
			}
			for _, format := range []query.Format{query.FormatText, query.FormatJSON} {
				err := impact.Write(ctx, io.Discard, query.ImpactOutput{Format: format})
				if _, rejected := errors.AsType[*query.SuiteRefusal](err); acceptedByESS && err != nil || !acceptedByESS && !rejected {
					t.Errorf("%s, format %s, accepted by ESS %t: got %v", origin, format, acceptedByESS, err)
				}
			}
		}
	}
}
