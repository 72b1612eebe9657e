package source_test

import (
	"strings"
	"testing"

	"ripple/internal/dev/testutil"
	"ripple/internal/source"
)

func TestReadScenarios_AbsentAndUnreadableFiles(t *testing.T) {
	directory := testutil.WriteFiles(t, t.TempDir(), map[string]string{
		source.ManifestName: "format: ess-inputs/1\nspecification: [system.yaml]\nscenarios:\n- valid.txt\n- absent.yaml\n- nested\n- large.yaml\n",
		"system.yaml":       "system: s",
		"valid.txt":         "content",
		"nested/file.yaml":  "unlisted",
		"large.yaml":        strings.Repeat("#", source.MaxFileBytes+1),
	})
	if files, err := source.Read(directory); err != nil || len(files) != 1 {
		t.Errorf("Read returned %d files and error %v, expected only system.yaml", len(files), err)
	}
	scenarios, err := source.ReadScenarios(directory)
	testutil.RequireNoError(t, err)
	var files []string
	for _, file := range scenarios.Files {
		files = append(files, file.Path+"="+string(file.Data))
	}
	if actual, expected := strings.Join(files, " "), "large.yaml= nested= valid.txt=content"; actual != expected {
		t.Errorf("files are %q, expected %q", actual, expected)
	}
	expectedWarnings := []string{"does not exist", "is not a regular file", "larger than the limit"}
	if len(scenarios.Warnings) != len(expectedWarnings) {
		t.Fatalf("warnings are %v, expected %d", scenarios.Warnings, len(expectedWarnings))
	}
	for i, warning := range scenarios.Warnings {
		if warning.File != source.ManifestName || warning.Line != 5+i || warning.Column != 3 || !strings.Contains(warning.Message, expectedWarnings[i]) {
			t.Errorf("warning is %v, expected %q at %d:3", warning, expectedWarnings[i], 5+i)
		}
	}
}
