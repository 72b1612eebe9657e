package ingest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/jsonfile"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/scenario"
	"ripple/internal/project"
	"ripple/internal/source"
)

// MaxArchiveBytes limits an uploaded archive, both as it arrives and as it expands.
const MaxArchiveBytes = source.MaxArchiveBytes

// The entries of an archive. Only the specification's files are required.
const (
	specificationDirectory = "spec/"
	scenarioDirectory      = "scenarios/"
	reportDirectory        = "reports/"
	revisionEntry          = "revision.json"
	historyEntry           = "history.json"
	suiteEntry             = "suite.json"
	generatedEntry         = "generated.json"
)

// maxRevisionEntryBytes bounds the number of names and parents in one upload.
const maxRevisionEntryBytes = 1 << 20

// archiveMetadata is the content of revision.json.
type archiveMetadata struct {
	System   string `json:"system,omitempty"`
	Revision `json:",inline"`
	Claim    *sourceClaim           `json:"claim,omitzero"`
	Evidence map[string]refEvidence `json:"evidence,omitempty"`

	// manifest is the archive's history.json, which replaces all other entries.
	manifest *historyManifest
}

// resolveSteps returns the suite of revision with what its steps exercise, because an archive omits the steps.
// If the files do not compile or the suite is not theirs, it returns the suite unchanged: the server reports that.
func resolveSteps(revision Revision) *scenario.Suite {
	suite := scenario.UnwrapSuite(revision.Suite)
	m, err := compile.New().Compile(revision.Files)
	if err != nil {
		return suite
	}
	if admitted, err := suite.Admit(m, nil); err == nil {
		return admitted
	}
	return suite
}

// WriteArchive writes a revision as the gzipped tar archive that Upload takes.
func WriteArchive(w io.Writer, system string, revision Revision) error {
	metadata, err := json.Marshal(archiveMetadata{System: system, Revision: revision, Claim: revision.claim, Evidence: revision.evidence})
	if err != nil {
		return err
	}
	entries := []File{{Path: revisionEntry, Data: metadata}}
	if revision.Project != nil {
		entries = append(entries, File{Path: project.FileName, Data: revision.Project})
	}
	if revision.Suite != nil {
		var reduced bytes.Buffer
		if err := resolveSteps(revision).Write(&reduced); err != nil {
			return err
		}
		entries = append(entries, File{Path: suiteEntry, Data: reduced.Bytes()})
	}
	if revision.Generated != nil {
		stamps, err := json.Marshal(revision.Generated, json.Deterministic(true))
		if err != nil {
			return err
		}
		entries = append(entries, File{Path: generatedEntry, Data: stamps})
	}
	if err := revision.checkReports(); err != nil {
		return err
	}
	for i, report := range revision.Reports {
		reduced, err := report.Encode()
		if err != nil {
			return err
		}
		entries = append(entries, File{Path: fmt.Sprintf("%s%05d.json", reportDirectory, i+1), Data: reduced})
	}
	for _, file := range revision.Files {
		entries = append(entries, File{Path: specificationDirectory + file.Path, Data: file.Data})
	}
	for _, file := range revision.Scenarios {
		entries = append(entries, File{Path: scenarioDirectory + file.Path, Data: file.Data})
	}
	return source.WriteArchive(w, entries)
}

// Upload stores the revision in archive, which may be untrusted. Concurrent uploads are received in
// parallel and stored one at a time.
func (in *Ingester) Upload(ctx context.Context, archive io.Reader) (Result, error) {
	return in.uploads.run(ctx, archive, func(received io.Reader) (Result, error) {
		m, err := readArchive(received)
		if err != nil {
			return Result{}, newInvalidError("%w", err)
		}
		if m.manifest != nil {
			return in.applyManifest(ctx, m.manifest)
		}
		m.claim, m.evidence = m.Claim, m.Evidence
		return in.Store(ctx, m.System, m.Revision)
	})
}

func readArchive(archive io.Reader) (m archiveMetadata, err error) {
	entries, err := source.ReadArchive(archive)
	slices.SortFunc(entries, func(a, b File) int { return strings.Compare(a.Path, b.Path) }) // the order of the reports
	for i := 0; err == nil && i < len(entries); i++ {
		entry := entries[i]
		switch path, isSpecificationFile := strings.CutPrefix(entry.Path, specificationDirectory); {
		case isSpecificationFile:
			m.Files = append(m.Files, File{Path: path, Data: entry.Data})
		case strings.HasPrefix(entry.Path, scenarioDirectory):
			m.Scenarios = append(m.Scenarios, File{Path: entry.Path[len(scenarioDirectory):], Data: entry.Data})
		case strings.HasPrefix(entry.Path, reportDirectory):
			var report *Report
			report, err = ReadReport(entry.Path, entry.Data)
			m.Reports = append(m.Reports, report)
		case entry.Path == revisionEntry && len(entry.Data) > maxRevisionEntryBytes:
			err = newInvalidError("%w: the limit of %s is %d MiB", ErrTooLarge, revisionEntry, maxRevisionEntryBytes>>20)
		case entry.Path == revisionEntry:
			err = jsonfile.Unmarshal(entry.Path, entry.Data, &m, json.RejectUnknownMembers(true))
		case entry.Path == historyEntry && len(entries) > 1:
			err = newInvalidError("%s must be the archive's only entry", historyEntry)
		case entry.Path == historyEntry:
			err = jsonfile.Unmarshal(entry.Path, entry.Data, &m.manifest, json.RejectUnknownMembers(true))
		case entry.Path == project.FileName:
			m.Project = entry.Data
		case entry.Path == suiteEntry:
			m.Suite, err = ReadSuite(entry.Path, entry.Data)
		case entry.Path == generatedEntry:
			err = jsonfile.Unmarshal(entry.Path, entry.Data, &m.Generated)
		default:
			err = newInvalidError("unexpected archive entry %q: put the specification's files under %s, and its scenario files under %s",
				entry.Path, specificationDirectory, scenarioDirectory)
		}
	}
	return m, err
}
