package query_test

import (
	"context"
	"crypto/rand"
	"crypto/sha1"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ripple/ingest"
	"ripple/internal/dev/testutil"
	"ripple/internal/source"
	"ripple/query"
)

// randomHistory is a random history of a small system. A revision is a set of feature flags, so
// that a merge can take each flag from the parent that set it last.
type randomHistory struct {
	commits []*commit
	// main is the default branch's tip, and dropped was its tip before a force-push.
	main, dropped *commit
}

type commit struct {
	number  int
	parents []*commit
	flags   map[string]flagValue
	invalid bool
}

type flagValue struct {
	enabled bool
	setBy   int // the commit's number
}

func (c *commit) getID() string      { return fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, c.number))) }
func (c *commit) getAuthor() string  { return formatAuthor(c.number) }
func formatAuthor(number int) string { return fmt.Sprintf("Team %d", number) }

// findBase returns the nearest first-parent ancestor that compiles, or nil.
func (c *commit) findBase() *commit {
	for len(c.parents) > 0 {
		if c = c.parents[0]; !c.invalid {
			return c
		}
	}
	return nil
}

// listMainChain returns the commits of main's first-parent chain that compile, newest first.
func (s *randomHistory) listMainChain() (chain []*commit) {
	for c := s.main; c != nil; c = c.findBase() {
		chain = append(chain, c)
	}
	return chain
}

var domainNames = []string{"core", "sales", "late"}

func listFeatureFlags() []string {
	flags := []string{"version", "replicas", "late"}
	for _, domain := range domainNames {
		for _, name := range []string{"Red", "Blue", "field", "guard", "grant", "note", "summary", "about", "cancel"} {
			flags = append(flags, domain+"."+name)
		}
	}
	return flags
}

func generateHistory(seed uint64, length int) *randomHistory {
	rng := mathrand.New(mathrand.NewPCG(seed, 7))
	s := &randomHistory{commits: []*commit{{flags: map[string]flagValue{}}}}
	addCommit := func(parents ...*commit) *commit {
		c := &commit{number: len(s.commits), parents: parents, flags: maps.Clone(parents[0].flags)}
		s.commits = append(s.commits, c)
		return c
	}
	toggleFlags := func(c *commit, names ...string) *commit {
		for _, name := range names {
			c.flags[name] = flagValue{!c.parents[0].flags[name].enabled, c.number}
		}
		return c
	}
	pickRandomFlag := func() string { return listFeatureFlags()[rng.IntN(len(listFeatureFlags()))] }
	tips := []*commit{s.commits[0], s.commits[0], s.commits[0]}
	// These flags are toggled once each, because a random choice rarely selects them.
	rare := []string{"late", "version", "core.about", "replicas"}
	for len(s.commits) < length {
		branch, otherBranch := rng.IntN(len(tips)), rng.IntN(len(tips))
		switch roll := rng.IntN(10); {
		case roll < 2 && tips[branch] != tips[otherBranch]:
			merge := addCommit(tips[branch], tips[otherBranch])
			for name, otherValue := range tips[otherBranch].flags {
				if otherValue.setBy > merge.flags[name].setBy {
					merge.flags[name] = otherValue
				}
			}
			tips[branch] = merge
		case roll == 2:
			tips[branch] = addCommit(tips[branch])
			tips[branch].invalid = true
		case roll == 3:
			name := pickRandomFlag()
			tips[branch] = toggleFlags(addCommit(toggleFlags(addCommit(tips[branch]), name)), name) // and its revert
		case roll == 4 && len(rare) > 0:
			tips[0], rare = toggleFlags(addCommit(tips[0]), rare[0]), rare[1:]
		default:
			tips[branch] = toggleFlags(addCommit(tips[branch]), pickRandomFlag(), pickRandomFlag(), domainNames[rng.IntN(2)]+".Red")
		}
	}
	s.dropped, s.main = toggleFlags(addCommit(tips[0]), "core.note"), toggleFlags(addCommit(tips[0]), "sales.Blue")
	return s
}

func (c *commit) selectByFlag(name, on, off string) string {
	if c.flags[name].enabled {
		return on
	}
	return off
}

func (c *commit) renderFiles() []source.File {
	domains := domainNames[:2]
	if c.flags["late"].enabled {
		domains = domainNames
	}
	header := fmt.Sprintf("format: ess/1\nsystem: shop\nversion: %s\ndomains: [shop.%s]\ntopology:\n  workloads:\n    core-service:\n      replicas: {min: %s}\n",
		c.selectByFlag("version", "v2", "v1"), strings.Join(domains, ", shop."), c.selectByFlag("replicas", "3", "2"))
	if c.invalid {
		header += "types: [{name: shop.core.Lost, kind: newtype, of: shop.core.Nowhere}]\n"
	}
	var files []source.File
	for _, domain := range slices.Sorted(slices.Values(domains)) {
		selectByFlag := func(name, on, off string) string { return c.selectByFlag(domain+"."+name, on, off) }
		text := strings.NewReplacer(
			"$about", selectByFlag("about", "summary: Reworded.", ""), "$red", selectByFlag("Red", ", Red", ""), "$blue", selectByFlag("Blue", "", ", Blue"),
			"$summary", selectByFlag("summary", ", naming: {summary: A size.}", ""), "$field", selectByFlag("field", ", {name: depth, type: Integer}", ""),
			"$guard", selectByFlag("guard", "5", "1"), "$note", selectByFlag("note", ", {name: note, type: Optional<String>}", ""),
			"$grant", selectByFlag("grant", "", ", $D.Open"), "$cancel", selectByFlag("cancel", cancelCommand, ""),
		).Replace(domainTemplate)
		files = append(files, source.NewFile(domain+".yaml", []byte(strings.NewReplacer("$D", "shop."+domain, "$C", domain).Replace(text))))
	}
	return append(files, source.NewFile("system.yaml", []byte(header)))
}

const domainTemplate = `domain: $D
$about
types:
  - {name: $D.Colour, kind: enum, variants: [Green$red$blue]}
  - {name: $D.Size, kind: struct, fields: [{name: tint, type: shop.core.Colour}$field]$summary}
  - {name: $D.CaseId, kind: newtype, of: Uuid}
entities:
  - name: $D.Case
    identity: {name: id, type: $D.CaseId}
    fields: [{name: size, type: $D.Size}, {name: colour, type: $D.Colour}, {name: weight, type: Integer}]
    lifecycle:
      initial: Open
      states: [Open, Closed]
      terminal: [Closed]
      transitions: [{name: close, from: [Open], to: Closed}]
commands:
  - name: $D.Open
    input: [{name: size, type: $D.Size}, {name: colour, type: $D.Colour}, {name: weight, type: Integer}]
    outcomes:
      - {name: opened, when: weight > $guard, creates: $D.Case, instance: id, emits: [$D.Opened]}
      - {name: rejected, error: $D.Refused}
  - name: $D.Close
    input: [{name: id, type: $D.CaseId}]
    outcomes:
      - {name: done, moves: $D.Case.close, instance: id, emits: [$D.Ended]}
      - {name: wrong-state, wrong_state: true, error: $D.Refused}
$cancel
events:
  - {name: $D.Opened, fields: [{name: id, type: $D.CaseId}]}
  - {name: $D.Ended, fields: [{name: id, type: $D.CaseId}$note]}
errors:
  - {name: $D.Refused, fields: [{name: reason, type: String}]}
actors:
  - {name: $D.Clerk, may: [$D.Close$grant]}
components:
  - component: $C-service
    owns: {domains: [$D]}
    accepts: {commands: [$D.Open, $D.Close]}
`

const cancelCommand = `  - name: $D.Cancel
    input: [{name: id, type: $D.CaseId}]
    outcomes:
      - {name: done, moves: $D.Case.close, instance: id, emits: [$D.Ended]}`

func (c *commit) toRevision() ingest.Revision {
	revision := ingest.Revision{
		Files: c.renderFiles(), Commit: c.getID(), Author: c.getAuthor(), Subject: fmt.Sprintf("Revision %d", c.number),
		Time: time.Date(2026, 1, 1+c.number, 12, 0, 0, 0, time.UTC),
	}
	for _, parent := range c.parents {
		revision.Parents = append(revision.Parents, parent.getID())
	}
	return revision
}

// ingestInOrder ingests the commits in the given order, in batches, and then force-pushes main.
func (s *randomHistory) ingestInOrder(t *testing.T, st ingest.Store, order []*commit) storedSystem {
	t.Helper()
	system := newSystem(t, st)
	for batch := range slices.Chunk(order, 5) {
		var revisions []ingest.Revision
		for _, c := range batch {
			revisions = append(revisions, c.toRevision())
		}
		testutil.Must(ingest.New(st).Store(t.Context(), system.name, revisions...))(t)
	}
	for _, tip := range []*commit{s.dropped, s.main} {
		revision := tip.toRevision()
		revision.Branches = []string{"main"}
		testutil.Must(ingest.New(st).Store(t.Context(), system.name, revision))(t)
	}
	return system
}

// storedSystem is a stored system with its reader.
type storedSystem struct {
	*query.Reader
	query.InSystem
	name string
}

func (s storedSystem) newWindow() query.Window { return query.Window{InSystem: s.InSystem} }
func (s storedSystem) revision(revision string) query.AtRevision {
	return query.AtRevision{InSystem: s.InSystem, Revision: revision}
}

func (s storedSystem) betweenRevisions(from, to string) query.Between {
	return query.Between{InSystem: s.InSystem, From: from, To: to}
}

// newSystem returns a system with a unique name, because tests may share a Neo4j server.
func newSystem(t *testing.T, st ingest.Store) storedSystem {
	t.Helper()
	name := "test-" + strings.ToLower(rand.Text())
	t.Cleanup(func() { _ = ingest.New(st).Delete(context.Background(), name) }) // the test may have deleted it
	return storedSystem{query.NewReader(st), query.InSystem{System: name}, name}
}

func openStore(t *testing.T, location string) ingest.Store {
	t.Helper()
	st := testutil.Must(ingest.Open(t.Context(), ingest.StoreOptions{Location: location}))(t)
	t.Cleanup(func() { _ = st.Close() })
	return st
}

func openSQLite(t *testing.T) ingest.Store {
	t.Helper()
	return openStore(t, filepath.Join(t.TempDir(), "ripple.db"))
}

// essRules selects ESS's default rule set, where the default of a request is strict.
var essRules = query.UnderRules{Rules: query.RulesESS14.String()}

var allPages = query.Paging{Limit: query.NoLimit}
