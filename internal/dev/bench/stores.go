package main

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	driver "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"ripple/internal/dev/neo4jdev"
)

const (
	sqlite = "sqlite"
	neo4j  = "neo4j"
)

// target is a unique system in one store, with the performance targets for that store.
type target struct {
	kind, title, location, system string
	// pointLimit and windowLimit bound the 95th percentile of the two classes of request.
	pointLimit, windowLimit time.Duration
	// maxImprovedRatio bounds the ratio to the baseline of the first ingest, the impact requests and the load row.
	maxImprovedRatio float64
}

// onEachStore returns a function that calls measure for each selected store, even after one has failed.
func onEachStore(measure func(*bench, context.Context, target)) func(*bench, context.Context) {
	return func(b *bench, ctx context.Context) {
		var err error
		for _, kind := range b.stores {
			err = errors.Join(err, catchAbort(func() { measure(b, ctx, b.newTarget(ctx, kind)) }))
		}
		abortOnError(err)
	}
}

// newTarget returns an empty system. It starts the Neo4j of this pass if that is necessary.
func (b *bench) newTarget(ctx context.Context, kind string) target {
	system := "bench-" + strings.ToLower(rand.Text()[:8])
	if kind == sqlite {
		return target{kind, "SQLite", b.getScratchPath(system + ".db"), system, 25 * time.Millisecond, 150 * time.Millisecond, noRegression}
	}
	if b.server == nil {
		b.server = must(neo4jdev.Start(neo4jdev.Options{}))
		const versionQuery = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]"
		b.neo4jVersion = "Neo4j " + queryValue[string](ctx, b.server.URL(), versionQuery, nil)
	}
	return target{kind, "Neo4j", b.server.URL(), system, 60 * time.Millisecond, 400 * time.Millisecond, halved}
}

// queryValue returns the first value of the result of cypher.
func queryValue[T string | int64](ctx context.Context, url, cypher string, parameters map[string]any) T {
	connection := must(driver.NewDriverWithContext(url, driver.NoAuth()))
	defer connection.Close(ctx)
	result := must(driver.ExecuteQuery(ctx, connection, cypher, parameters, driver.EagerResultTransformer))
	value, _, err := driver.GetRecordValue[T](result.Records[0], result.Keys[0])
	return must(value, err)
}

// storageSize is one metric of the space that a system uses in its store.
type storageSize struct {
	metric string
	quantity
}

func (t target) measureSizes(ctx context.Context) []storageSize {
	if t.kind == sqlite {
		total := storageSize{"size", quantity{unit: unitBytes}}
		for _, name := range must(filepath.Glob(t.location + "*")) { // with the write-ahead log, if one is left
			total.amount += float64(must(os.Stat(name)).Size())
		}
		return []storageSize{total}
	}
	countMatches := func(pattern string) quantity {
		cypher := "MATCH (s:RippleSystem {name: $system}) MATCH ({generation: s.generation})" + pattern + " RETURN count(*)"
		return quantity{float64(queryValue[int64](ctx, t.location, cypher, map[string]any{"system": t.system})), unitCount}
	}
	return []storageSize{{"nodes", countMatches("")}, {"relationships", countMatches("-->()")}}
}

func (t target) listStoreFlags() []string {
	return []string{"--store", t.location, "--system", t.system}
}

// runIngest runs Ripple in dir with args, on the system of t.
func (b *bench) runIngest(ctx context.Context, t target, dir, args string) usage {
	return b.runJob(ctx, job{dir: dir, args: args}, "stdout", t.listStoreFlags()...)
}

// measureIngest returns the median usage of runCount runs of runIngest, each on an empty system in a store of this kind.
func (b *bench) measureIngest(ctx context.Context, kind, dir, args string, runCount int) usage {
	usages := make([]usage, runCount)
	for i := range usages {
		usages[i] = b.runIngest(ctx, b.newTarget(ctx, kind), dir, args)
	}
	return computeMedianUsage(usages)
}
