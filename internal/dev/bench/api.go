package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"time"
)

// requestSubjects are the IDs from which requests are generated.
type requestSubjects struct {
	revisions        []string // oldest first
	types, scenarios []string
}

func (s *server) fetchSubjects(ctx context.Context) *requestSubjects {
	revisions := s.fetchIDs(ctx, "/revisions?")
	slices.Reverse(revisions)
	return &requestSubjects{revisions, s.fetchIDs(ctx, "/search?kind=type"), s.fetchIDs(ctx, "/search?kind=scenario")}
}

func pickEscaped(random *rand.Rand, ids []string) string {
	return url.QueryEscape(ids[random.IntN(len(ids))])
}

func (s *requestSubjects) pickWindow(random *rand.Rand) string {
	ends := random.Perm(len(s.revisions))[:2]
	return "from=" + url.QueryEscape(s.revisions[slices.Min(ends)]) + "&to=" + url.QueryEscape(s.revisions[slices.Max(ends)])
}

// requestKind is a kind of API request, with a generator of random paths.
type requestKind struct {
	name         string
	generatePath func(*requestSubjects, *rand.Rand) string
}

const (
	commitImpact = "one commit's impact"
	windowImpact = "impact of any two revisions"
)

// pointRequests are the kinds of request about one commit or one node.
var pointRequests = []requestKind{
	{commitImpact, func(s *requestSubjects, r *rand.Rand) string {
		return "/impact/owed?to=" + pickEscaped(r, s.revisions[1:])
	}},
	{"what-if", func(s *requestSubjects, r *rand.Rand) string { return "/impact/owed?whatif=" + pickEscaped(r, s.types) }},
	{"a construct's timeline", func(s *requestSubjects, r *rand.Rand) string { return "/node/timeline?node=" + pickEscaped(r, s.types) }},
	{"a scenario's timeline", func(s *requestSubjects, r *rand.Rand) string {
		return "/node/timeline?node=" + pickEscaped(r, s.scenarios)
	}},
	{"search", func(s *requestSubjects, r *rand.Rand) string {
		_, name, _ := strings.Cut(pickEscaped(r, s.types), ".")
		return "/search?q=" + name[r.IntN(len(name)/2):]
	}},
}

// allRequests are pointRequests, and then the kinds of request about any two revisions.
var allRequests = slices.Concat(pointRequests, []requestKind{
	{windowImpact, func(s *requestSubjects, r *rand.Rand) string { return "/impact/owed?" + s.pickWindow(r) }},
	{"hot spots", func(s *requestSubjects, r *rand.Rand) string {
		return "/hotspots?" + s.pickWindow(r) + "&by=" + pickEscaped(r, []string{"changes", "reach", "breaking", "scenarios", "artifacts"})
	}},
	{"coupling", func(s *requestSubjects, r *rand.Rand) string { return "/coupling?" + s.pickWindow(r) }},
	{"trends", func(s *requestSubjects, r *rand.Rand) string { return "/trends?" + s.pickWindow(r) }},
})

// measureLatencies returns the 95th percentile of each of kinds on a new server, and the time of its first responses.
func (r *replay) measureLatencies(ctx context.Context, kinds []requestKind) (p95s []quantity, coldStart quantity) {
	s := r.startServer(ctx, r.target)
	defer s.stop()
	start := time.Now()
	subjects := s.fetchSubjects(ctx)
	coldStart = newDuration(time.Since(start))
	for _, kind := range kinds {
		p95s = append(p95s, r.measureP95(ctx, s, subjects, kind))
	}
	return p95s, coldStart
}

// measureP95 returns the 95th percentile over b.requests distinct requests, or fewer if the history is too short.
func (b *bench) measureP95(ctx context.Context, s *server, subjects *requestSubjects, q requestKind) quantity {
	random, seen := rand.New(rand.NewPCG(b.seed, uint64(len(q.name)))), map[string]bool{}
	var durations []quantity
	for attempts := 0; len(durations) < b.requests && attempts < 20*b.requests; attempts++ {
		request := q.generatePath(subjects, random)
		if seen[request] {
			continue
		}
		start := time.Now()
		must(s.getSystemPath(ctx, request))
		seen[request], durations = true, append(durations, newDuration(time.Since(start)))
	}
	return computePercentile(durations, 95)
}

// addAPIRows measures every kind of request. shortP95s are those of pointRequests on a tenth of the history.
func (r *replay) addAPIRows(ctx context.Context, shortP95s []quantity) {
	p95s, coldStart := r.measureLatencies(ctx, allRequests)
	for i, kind := range allRequests {
		maxBaselineRatio := noRegression
		if kind.name == commitImpact || kind.name == windowImpact {
			maxBaselineRatio = r.maxImprovedRatio
		}
		comparisons := []comparison{compareToLimit(p95s[i], newDuration(r.windowLimit))}
		if i < len(pointRequests) {
			comparisons = []comparison{
				compareToLimit(p95s[i], newDuration(r.pointLimit)),
				compareRatio(p95s[i], shortP95s[i], formatGrouped("that at %d revisions", r.commits/10), 2),
			}
		}
		r.addRow(fmt.Sprintf("API p95, %s: %s", r.title, kind.name), p95s[i], maxBaselineRatio, comparisons...)
	}
	r.addRow("API, "+r.title+": a new server lists all revisions, types and scenarios", coldStart, noRegression)
}
