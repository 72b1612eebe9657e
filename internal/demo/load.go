package demo

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"ripple/ingest"
)

// projectFile is the ripple.yaml of every revision. It is no part of a commit's id.
//
//go:embed ripple.yaml
var projectFile string

// Systems are the names of the demo's systems. The others depend on the first.
var Systems = []string{System, "ledger", "atlas"}

// Load stores the histories of [Systems]. Loading them again changes nothing.
func Load(ctx context.Context, store ingest.Store) error { return LoadWithPrefix(ctx, store, "") }

// LoadWithPrefix is [Load] with prefix before each system's name, for a store that is shared.
func LoadWithPrefix(ctx context.Context, store ingest.Store, prefix string) error {
	project := strings.NewReplacer("name: ", "name: "+prefix, "system: ", "system: "+prefix).Replace(projectFile)
	for _, system := range Systems {
		if err := loadSystem(ctx, store, system, prefix+system, project, simulatedRuns[system]); err != nil {
			return err
		}
	}
	return nil
}

// LoadAs stores only [System], under another name and without reports.
func LoadAs(ctx context.Context, store ingest.Store, name string) error {
	return loadSystem(ctx, store, System, name, projectFile, nil)
}

func loadSystem(ctx context.Context, store ingest.Store, system, storedName, project string, run *simulatedRun) error {
	commits, err := buildCommits(system)
	if err != nil {
		return err
	}
	revisions := make([]ingest.Revision, len(commits))
	for i, c := range commits {
		r := ingest.Revision{Files: c.Files, Commit: c.ID, Parents: c.Parents, Author: c.Author, Time: c.Time, Subject: c.Subject}
		r.Project, r.EntryPath = []byte(project), system
		if c.Tag != "" {
			r.Tags = []string{c.Tag}
		}
		if run != nil && c.Tag == run.tag {
			report, err := run.buildReport(ctx, c.Files)
			if err != nil {
				return err
			}
			r.Reports = []*ingest.Report{report}
		}
		// A branch names its last commit, unless it was merged and so deleted.
		if !slices.ContainsFunc(commits[i+1:], func(later Commit) bool {
			return later.Branch == c.Branch || slices.Index(later.Parents, c.ID) > 0
		}) {
			r.Branches, r.DefaultBranch = []string{c.Branch}, mainBranch
		}
		revisions[i] = r
	}
	_, err = ingest.New(store).Store(ctx, storedName, revisions...)
	return err
}
