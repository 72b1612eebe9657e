// Package sqlite implements a store in one file. Its write-ahead log lets writers run concurrently with readers.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"ripple/internal/store"
)

//go:embed schema.sql
var schema string

const (
	// applicationID is "RPLE", and distinguishes Ripple's files from other SQLite databases.
	applicationID  = 0x52504c45
	maxConnections = 8
	// lockTimeout is how long a write waits for other writers.
	lockTimeout = time.Minute
)

// Store implements store.Store.
type Store struct {
	db   *sql.DB
	path string
	// absolutePath and fileInfo identify the file that was opened.
	absolutePath string
	fileInfo     os.FileInfo
	// frozenFiles is set if the file is read without locks, which is correct only while its files keep that state.
	frozenFiles *filesState
}

// Open opens the file at path. If create is set, it creates the file and its parent directories as needed.
func Open(ctx context.Context, path string, create bool) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if create {
		err = os.MkdirAll(filepath.Dir(absolute), 0o750)
	} else if _, err = os.Stat(absolute); errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("store %s: %w: `ripple ingest` creates one", path, store.ErrNotFound)
	}
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, absolutePath: absolute}
	// With locks, even a reader creates the -wal and -shm files. Beside a write-protected database they would
	// inherit its mode and remain, and block writers after the database is made writable again.
	files := readFilesState(absolute)
	if files.isIdle() && files.isWriteProtected {
		s.frozenFiles = &files
	}
	if err = s.connect(ctx); isAccessError(err) && files.isIdle() && s.frozenFiles == nil {
		s.frozenFiles = &files
		err = s.connect(ctx)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// connect sets s.db and s.fileInfo. On failure it leaves nothing open.
func (s *Store) connect(ctx context.Context) (err error) {
	location := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.absolutePath), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(1000)&_pragma=foreign_keys(1)&_pragma=journal_size_limit(16777216)",
	}
	if s.frozenFiles != nil {
		location.RawQuery += s.frozenFiles.getLockFreeParameters()
	}
	if s.db, err = sql.Open("sqlite", location.String()); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(maxConnections)
	s.db.SetMaxIdleConns(maxConnections)
	if err = s.retryWhileBusy(ctx, func() error { return s.initializeSchema(ctx) }); err == nil {
		s.fileInfo, err = os.Stat(s.absolutePath)
	}
	if err != nil {
		return errors.Join(err, s.db.Close())
	}
	return nil
}

// isAccessError reports whether err is SQLite's error for a directory or a file system that is not writable.
func isAccessError(err error) bool {
	return errors.Is(err, store.ErrReadOnly) || getResultCode(err) == sqlite3.SQLITE_CANTOPEN
}

// getResultCode returns SQLite's primary result code for err, or SQLITE_OK if err is not from SQLite.
func getResultCode(err error) int {
	if sqliteErr, ok := errors.AsType[*sqlite.Error](err); ok {
		return sqliteErr.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// initializeSchema creates the schema in an empty database, and leaves any other unchanged.
func (s *Store) initializeSchema(ctx context.Context) error {
	if isEmpty, err := s.checkHeader(ctx, s.db); err != nil || !isEmpty {
		return err
	}
	if _, err := s.db.ExecContext(ctx, "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.runTransaction(ctx, nil, func(tx *sql.Tx) error {
		if isEmpty, err := s.checkHeader(ctx, tx); err != nil || !isEmpty {
			return err
		}
		_, err := tx.ExecContext(ctx, schema+fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, store.Format))
		return err
	})
}

type rowReader interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// checkHeader rejects another program's database and a newer format, and reports whether db is empty.
func (s *Store) checkHeader(ctx context.Context, db rowReader) (isEmpty bool, err error) {
	var application, format, tables int64
	err = db.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &format, &tables)
	switch {
	case err != nil:
		return false, err
	case application == 0 && tables == 0:
		return true, nil
	case application != applicationID:
		return false, fmt.Errorf("%s is another program's SQLite database", s.path)
	}
	return false, store.CheckFormat(format)
}

// Kind implements store.Store.
func (*Store) Kind() string { return "sqlite" }

// Format implements store.Store.
func (s *Store) Format(ctx context.Context) (format int, err error) {
	err = s.runReadTransaction(ctx, func(tx *sql.Tx) error { return tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format) })
	return format, err
}

// Close implements store.Store.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) runReadTransaction(ctx context.Context, work func(*sql.Tx) error) error {
	return s.retryWhileBusy(ctx, func() error { return s.runTransaction(ctx, &sql.TxOptions{ReadOnly: true}, work) })
}

func (s *Store) runWriteTransaction(ctx context.Context, work func(*sql.Tx) error) error {
	return s.retryWhileBusy(ctx, func() error {
		return s.runTransaction(ctx, nil, func(tx *sql.Tx) error {
			if _, err := s.checkHeader(ctx, tx); err != nil {
				return err
			}
			return work(tx)
		})
	})
}

func (s *Store) runTransaction(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // it fails only if the transaction has already ended
		return err
	}
	return tx.Commit()
}

// checkFileUnchanged fails if the file was deleted or replaced. SQLite would keep using the file that it
// has open: reads would be stale, and writes lost.
func (s *Store) checkFileUnchanged() error {
	if s.fileInfo == nil {
		return nil
	}
	current, err := os.Stat(s.absolutePath)
	if err != nil || !os.SameFile(current, s.fileInfo) {
		return fmt.Errorf("%w: %s was deleted or replaced while it was open: start Ripple again", store.ErrUnavailable, s.path)
	}
	if s.frozenFiles != nil && *s.frozenFiles != readFilesState(s.absolutePath) {
		return fmt.Errorf("%w: %s is open read-only, and another process has opened it for writing: start Ripple again", store.ErrUnavailable, s.path)
	}
	return nil
}

// retryWhileBusy retries work while the file is locked, and converts SQLite's errors to the store's. SQLite's
// own busy timeout ignores ctx, and does not cover a change of journal mode.
func (s *Store) retryWhileBusy(ctx context.Context, work func() error) error {
	policy := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(5*time.Millisecond), backoff.WithMultiplier(1), backoff.WithMaxElapsedTime(lockTimeout))
	err := backoff.Retry(func() error {
		err := s.checkFileUnchanged()
		if err == nil {
			err = work()
		}
		if s.frozenFiles != nil { // a writer that started during work invalidates its result
			err = cmp.Or(s.checkFileUnchanged(), err)
		}
		if getResultCode(err) == sqlite3.SQLITE_BUSY {
			return err
		}
		return backoff.Permanent(err)
	}, backoff.WithContext(policy, ctx))
	switch code := getResultCode(err); {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case code == sqlite3.SQLITE_OK:
		return err
	case code == sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%w: %s", store.ErrReadOnly, s.path)
	case code == sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%w: %s: %w", store.ErrUnavailable, s.path, err)
	}
	return fmt.Errorf("store %s: %w", s.path, err)
}
