// Package neo4j implements a store in Neo4j 5.26 or later, and traverses the graph with Cypher. It uses
// only labels that start with Ripple and relationship types that start with RIPPLE_.
package neo4j

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/notifications"
)

// Options identify a database and its credentials.
type Options struct {
	// URL has one of the driver's schemes. A user or password in it overrides User and Password.
	URL, User, Password string
	// Database is the user's home database if empty.
	Database string
}

// Store implements store.Store and store.GraphStore.
type Store struct {
	driver    bolt.DriverWithContext
	address   string // the URL without its secrets
	database  string
	bookmarks atomic.Pointer[bolt.BookmarkManager]
	// reachable records whether the last request reached the database.
	reachable       atomic.Bool
	firstConnection sync.Once
	// followerRetryTime is the Unix time in milliseconds until which all reads go to the leader.
	followerRetryTime atomic.Int64

	// rowsPerTransaction limits one transaction. A larger Append is split, and written under a lease.
	rowsPerTransaction int
	leaseDuration      time.Duration
	// followerBeginTimeout is short, because the leader can take over the read.
	followerBeginTimeout time.Duration
}

// Open returns a Store without connecting to the database.
func Open(o Options) (*Store, error) {
	address, auth, err := extractCredentials(o)
	if err != nil {
		return nil, err
	}
	driver, err := bolt.NewDriverWithContext(address, auth, func(c *config.Config) {
		c.UserAgent = "ripple"
		c.TelemetryDisabled = true
		c.NotificationsMinSeverity = notifications.DisabledLevel
		c.MaxTransactionRetryTime = writeBeginTimeout
		c.ConnectionLivenessCheckTimeout = time.Minute // load balancers drop idle connections silently
	})
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", address, err)
	}
	s := &Store{
		driver: driver, address: address, database: o.Database,
		rowsPerTransaction: 20_000, leaseDuration: 15 * time.Second, followerBeginTimeout: time.Second,
	}
	s.resetBookmarks()
	return s, nil
}

func (s *Store) resetBookmarks() {
	s.bookmarks.Store(new(bolt.NewBookmarkManager(bolt.BookmarkManagerConfig{})))
}

// extractCredentials returns o.URL without credentials, and the auth token. Its errors never quote the URL,
// in which a password that contains "/" or "?" is parsed as another component.
func extractCredentials(o Options) (address string, auth bolt.AuthToken, err error) {
	parsed, err := url.Parse(o.URL)
	if err != nil || parsed.Hostname() == "" || len(parsed.Path) > 1 || parsed.Fragment != "" || !isRoutingContext(parsed.RawQuery) {
		return "", auth, errors.New("the store's URL must have the form neo4j://HOST:PORT; set the user, password and database with neo4j_user, neo4j_password and neo4j_database")
	}
	inURL, _ := parsed.User.Password()
	user, password := cmp.Or(parsed.User.Username(), o.User, "neo4j"), cmp.Or(inURL, o.Password)
	parsed.User = nil
	if password == "" {
		return parsed.String(), bolt.NoAuth(), nil
	}
	return parsed.String(), bolt.BasicAuth(user, password, ""), nil
}

// isRoutingContext reports whether the URL query has only Neo4j's routing parameter, "policy".
func isRoutingContext(query string) bool {
	values, err := url.ParseQuery(query)
	values.Del("policy")
	return err == nil && len(values) == 0
}

// Kind implements store.Store.
func (*Store) Kind() string { return "neo4j" }

// Close implements store.Store.
func (s *Store) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), readBeginTimeout)
	defer cancel()
	return s.driver.Close(ctx)
}
