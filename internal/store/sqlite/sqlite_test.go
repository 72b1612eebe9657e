package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

func openFile(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, true)
	testutil.RequireNoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func executeSQL(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	if _, err := db.ExecContext(t.Context(), statement); err != nil {
		t.Fatal(err)
	}
}

func TestStore_Conformance(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new directory", "100% a#b&c=d.db")
	storetest.Run(t, func(t *testing.T) store.Store { return openFile(t, path) })
	if _, err := os.Stat(path); err != nil {
		t.Errorf("the path was read as a URL: %v", err)
	}
}

func TestStore_DeletedOrReplacedFile(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "removed")
	s := openFile(t, filepath.Join(directory, "store.db"))
	if err := os.RemoveAll(directory); err != nil {
		t.Skip("this operating system cannot delete an open file:", err)
	}
	_, readErr := s.ListHeads(t.Context())
	openFile(t, filepath.Join(directory, "store.db"))
	_, writeErr := s.Create(t.Context(), "shop", store.Derivation)
	if !errors.Is(readErr, store.ErrUnavailable) || !errors.Is(writeErr, store.ErrUnavailable) {
		t.Errorf("read error %v and write error %v, expected ErrUnavailable", readErr, writeErr)
	}
}

func TestOpen_ConcurrentCreation(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			s, err := Open(t.Context(), path, true)
			if err != nil {
				return err
			}
			_, err = s.Create(t.Context(), "shop", store.Derivation)
			return errors.Join(err, s.Close())
		})
	}
	testutil.RequireNoError(t, group.Wait())
}

func TestOpen_RejectsForeignAndNewerFiles(t *testing.T) {
	dir := t.TempDir()
	newer := openFile(t, filepath.Join(dir, "newer.db"))
	executeSQL(t, newer.db, fmt.Sprint("PRAGMA user_version = ", store.Format+1))
	if _, err := newer.Create(t.Context(), "shop", store.Derivation); !errors.Is(err, store.ErrNewerFormat) {
		t.Errorf("writing a store that was upgraded while open: %v", err)
	}
	foreign, err := sql.Open("sqlite", filepath.Join(dir, "foreign.db"))
	testutil.RequireNoError(t, err)
	executeSQL(t, foreign, "CREATE TABLE notes (text)")
	testutil.RequireNoError(t, errors.Join(foreign.Close(), os.WriteFile(filepath.Join(dir, "text.db"), []byte("system: shop\n"), 0o600)))
	for name, expected := range map[string]string{
		"newer.db": "upgrade Ripple", "foreign.db": "another program's", "text.db": "not a database", "missing.db": "`ripple ingest` creates one",
	} {
		path := filepath.Join(dir, name)
		before, _ := os.ReadFile(path)
		if _, err := Open(t.Context(), path, false); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", name, err, expected)
		}
		if after, _ := os.ReadFile(path); string(after) != string(before) {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestSweep_ReclaimsAbandonedGenerations(t *testing.T) {
	s := openFile(t, filepath.Join(t.TempDir(), "store.db"))
	countPages := func() (count int) {
		testutil.RequireNoError(t, s.db.QueryRowContext(t.Context(), "PRAGMA page_count").Scan(&count))
		return count
	}
	empty := countPages()
	head, err := s.Create(t.Context(), "shop", store.Derivation)
	testutil.RequireNoError(t, err)
	storetest.Append(t, s, head, storetest.RandomHistory(1, 30, 0, 0).Batches...)
	executeSQL(t, s.db, "UPDATE generations SET written = written - 3601")
	full := countPages()
	testutil.RequireNoError(t, s.Sweep(t.Context()))
	if full <= empty || countPages() != empty {
		t.Errorf("%d pages at first, %d when written, %d when swept", empty, full, countPages())
	}
}
