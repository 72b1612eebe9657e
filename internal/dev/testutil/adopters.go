package testutil

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// AdopterHead is the last commit of an adopter's history, with ESS's recorded results.
type AdopterHead struct {
	Adopter        string `json:"adopter"`
	Commit         string `json:"commit"`
	CompiledSHA256 string `json:"compiled_sha256"`
	Suite          string `json:"suite"`
}

// AdopterCase is a recorded commit (After is set) or a one-line edit of Before (File is set).
// Delta and Suite are arguments for ReadAdopterFile. A case without a Suite has no Owed or Failing.
type AdopterCase struct {
	Adopter string `json:"adopter"`
	Before  string `json:"before"`
	After   string `json:"after"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Text replaces the line. Nil deletes it.
	Text    *string       `json:"text"`
	Delta   string        `json:"delta"`
	Suite   string        `json:"suite"`
	Owed    OwedScenarios `json:"ess_owed"`
	Failing []string      `json:"failing"`
}

// OwedScenarios is ESS's selection: the IDs, or the whole suite.
type OwedScenarios struct {
	Whole bool
	IDs   []string
}

// UnmarshalJSON reads a list of ids or the string "whole".
func (o *OwedScenarios) UnmarshalJSON(data []byte) error {
	if o.Whole = string(data) == `"whole"`; o.Whole {
		return nil
	}
	return json.Unmarshal(data, &o.IDs)
}

// ReadAdopterHeads returns the records of heads.jsonl.
func ReadAdopterHeads(tb testing.TB) []AdopterHead {
	return readRecords[AdopterHead](tb, "heads.jsonl")
}

// ReadAdopterCommits returns the records of commits.jsonl.
func ReadAdopterCommits(tb testing.TB) []AdopterCase {
	return readRecords[AdopterCase](tb, "commits.jsonl")
}

// ReadAdopterEdits returns the records of edits.jsonl.
func ReadAdopterEdits(tb testing.TB) []AdopterCase {
	return readRecords[AdopterCase](tb, "edits.jsonl")
}

// ReadAdopterCases returns the records of commits.jsonl and then of edits.jsonl.
func ReadAdopterCases(tb testing.TB) []AdopterCase {
	return append(ReadAdopterCommits(tb), ReadAdopterEdits(tb)...)
}

func readRecords[T any](tb testing.TB, name string) []T {
	tb.Helper()
	var records []T
	for decoder := json.NewDecoder(bytes.NewReader(ReadAdopterFile(tb, name))); decoder.More(); {
		var record T
		RequireNoError(tb, decoder.Decode(&record))
		records = append(records, record)
	}
	return records
}

// ReadAdopterFile returns a file of the adopters' reference data, decompressed if name ends in ".gz".
func ReadAdopterFile(tb testing.TB, name string) []byte {
	tb.Helper()
	data := Must(os.ReadFile(SharedPath(tb, "ess", "adopters", name)))(tb)
	if strings.HasSuffix(name, ".gz") {
		return Must(io.ReadAll(Must(gzip.NewReader(bytes.NewReader(data)))(tb)))(tb)
	}
	return data
}

// CloneAdopter clones an adopter's history into a temporary directory, which it returns.
// The specification is in its subdirectory "spec".
func CloneAdopter(tb testing.TB, adopter string) string {
	tb.Helper()
	directory := filepath.Join(tb.TempDir(), adopter)
	runGit(tb, "clone", "--quiet", "--branch", "main", SharedPath(tb, "ess", "adopters", adopter+".bundle"), directory)
	return directory
}

// ExportSpecification writes the specification at commit of a CloneAdopter repository
// into a temporary directory, which it returns.
func ExportSpecification(tb testing.TB, repository, commit string) string {
	tb.Helper()
	return ExtractTar(tb, runGit(tb, "-C", repository, "archive", commit+":spec"))
}

// ExportAfter is ExportSpecification for the after revision of a commit or an edit.
func (c AdopterCase) ExportAfter(tb testing.TB, repository string) string {
	tb.Helper()
	if c.After != "" {
		return ExportSpecification(tb, repository, c.After)
	}
	directory := ExportSpecification(tb, repository, c.Before)
	path := filepath.Join(directory, c.File)
	lines := strings.Split(string(Must(os.ReadFile(path))(tb)), "\n")
	if c.Text == nil {
		lines = slices.Delete(lines, c.Line-1, c.Line)
	} else {
		lines[c.Line-1] = *c.Text
	}
	WriteFile(tb, path, strings.Join(lines, "\n"))
	return directory
}

// ExtractTar writes the regular files of a tar archive into a temporary directory, which it returns.
func ExtractTar(tb testing.TB, archive []byte) string {
	tb.Helper()
	directory := tb.TempDir()
	for reader := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return directory
		}
		RequireNoError(tb, err)
		if header.Typeflag != tar.TypeReg {
			continue
		}
		WriteFile(tb, filepath.Join(directory, header.Name), Must(io.ReadAll(reader))(tb))
	}
}
