//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"ripple/internal/dev/testutil"
	"ripple/internal/store"
	"ripple/internal/store/storetest"
)

// dropRootPrivileges makes file modes apply until t ends. It affects the process, so t must not be parallel.
func dropRootPrivileges(t *testing.T) {
	const nobodyUID = 65534
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(nobodyUID); err != nil {
		t.Skip("root cannot change its effective user:", err)
	}
	t.Cleanup(func() { testutil.RequireNoError(t, syscall.Seteuid(0)) })
}

// copyOpenStore copies the files with the given suffixes of a store that is in use, and returns the copy's
// path and head. If the copy includes -wal, its last revision is only there.
func copyOpenStore(t *testing.T, suffixes []string, fileMode, directoryMode os.FileMode) (string, store.Head) {
	originalPath, directory := filepath.Join(t.TempDir(), "store.db"), t.TempDir()
	original, batches := openFile(t, originalPath), storetest.RandomHistory(1, 2, 0, 0).Batches
	head := storetest.Append(t, original, storetest.Publish(t, original), batches[0])
	executeSQL(t, original.db, "PRAGMA wal_checkpoint(TRUNCATE)")
	if len(suffixes) > 1 {
		head = storetest.Append(t, original, head, batches[1])
	}
	path := filepath.Join(directory, "backup.db")
	for _, suffix := range suffixes {
		testutil.RequireNoError(t, os.WriteFile(path+suffix, testutil.Must(os.ReadFile(originalPath+suffix))(t), fileMode))
	}
	testutil.RequireNoError(t, os.Chmod(directory, directoryMode))
	t.Cleanup(func() { testutil.RequireNoError(t, os.Chmod(directory, 0o700)) })
	return path, head
}

func TestOpen_ReadOnly(t *testing.T) {
	dropRootPrivileges(t)
	for _, suffixes := range [][]string{{""}, {"", "-wal"}, {"", "-wal", "-shm"}} {
		for _, modes := range [][2]os.FileMode{{0o400, 0o700}, {0o400, 0o500}, {0o600, 0o500}} {
			t.Run(fmt.Sprintf("files %v mode %o directory %o", suffixes[1:], modes[0], modes[1]), func(t *testing.T) {
				path, head := copyOpenStore(t, suffixes, modes[0], modes[1])
				s := openFile(t, path)
				var group errgroup.Group
				for range maxConnections {
					group.Go(func() error {
						snapshot, err := store.NewReplicas(s).Snapshot(t.Context(), head.System)
						if err == nil && snapshot.Head != head {
							err = fmt.Errorf("the head is %+v, expected %+v", snapshot.Head, head)
						}
						return err
					})
				}
				testutil.RequireNoError(t, group.Wait())
				testutil.Must(s.ReadState(t.Context(), "sessions"))(t)
				isWritable := modes[0] == 0o600 && len(suffixes) == 3
				if _, err := s.Create(t.Context(), "shop", store.Derivation); !isWritable && !errors.Is(err, store.ErrReadOnly) {
					t.Errorf("writing: got %v, expected ErrReadOnly", err)
				}
				testutil.RequireNoError(t, s.Close())
				if entries := testutil.Must(os.ReadDir(filepath.Dir(path)))(t); len(entries) != len(suffixes) {
					t.Errorf("the directory contains %v, expected %d files", entries, len(suffixes))
				}
			})
		}
	}
}

func TestOpen_ReadOnlyDetectsWriter(t *testing.T) {
	dropRootPrivileges(t)
	for _, suffixes := range [][]string{{""}, {"", "-wal"}} {
		path, _ := copyOpenStore(t, suffixes, 0o600, 0o500)
		reader := openFile(t, path)
		testutil.RequireNoError(t, os.Chmod(filepath.Dir(path), 0o700))
		storetest.Publish(t, openFile(t, path))
		if _, err := reader.ListHeads(t.Context()); !errors.Is(err, store.ErrUnavailable) {
			t.Errorf("with the files %q: got %v, expected ErrUnavailable", suffixes, err)
		}
	}
}
