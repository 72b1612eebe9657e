package ingest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/store"
)

// syncNamespace is the store's state that has a syncRecord for each repository name.
const syncNamespace = "sync"

// RepositoryStatus is the outcome of a repository's last sync.
type RepositoryStatus struct {
	Name        string             `json:"name"`
	URL         string             `json:"url" doc:"Without credentials."`
	Failed      bool               `json:"failed" doc:"Whether the repository or one of its systems has an error."`
	Error       string             `json:"error,omitempty" doc:"Why no system could be synced."`
	LastAttempt time.Time          `json:"last_attempt"`
	LastSuccess time.Time          `json:"last_success,omitzero" doc:"The earliest last_success of its systems. Absent if one has none."`
	Systems     []SystemSyncStatus `json:"systems"`
}

// SystemSyncStatus is the outcome of the last sync of one system of a repository.
type SystemSyncStatus struct {
	Name        string    `json:"name,omitempty" doc:"Absent if it failed before its name was known."`
	Path        string    `json:"path"`
	Error       string    `json:"error,omitempty"`
	LastSuccess time.Time `json:"last_success,omitzero" doc:"When the stored history last equaled the repository's."`
}

// syncRecord is the stored form of a RepositoryStatus.
type syncRecord struct {
	URL         string         `json:"url"`
	Error       string         `json:"error"`
	LastAttempt time.Time      `json:"last_attempt"`
	Systems     []syncedSystem `json:"systems"`
	// Fingerprint is the result of syncTarget.computeFingerprint if every system was synced, else empty.
	Fingerprint string `json:"fingerprint"`
}

type syncedSystem struct {
	SystemSyncStatus
	Head store.Head `json:"head"`
}

// decodeSyncRecord returns the zero record for absent or undecodable data, which the next sync replaces.
func decodeSyncRecord(data []byte) (record syncRecord) {
	if json.Unmarshal(data, &record) != nil {
		return syncRecord{}
	}
	return record
}

// hasSynced reports whether one of the repository's paths was last stored as system.
func (r syncRecord) hasSynced(system string) bool {
	return slices.ContainsFunc(r.Systems, func(s syncedSystem) bool { return s.Head.System == system })
}

func (r syncRecord) buildStatus(name string) RepositoryStatus {
	status := RepositoryStatus{Name: name, URL: r.URL, Failed: r.Error != "", Error: r.Error, LastAttempt: r.LastAttempt}
	for i, system := range r.Systems {
		status.Systems, status.Failed = append(status.Systems, system.SystemSyncStatus), status.Failed || system.Error != ""
		if i == 0 || system.LastSuccess.Before(status.LastSuccess) {
			status.LastSuccess = system.LastSuccess
		}
	}
	return status
}

// writeSyncRecord replaces the record of the repository name, or deletes it if record is nil. The last writer wins.
func (in *Ingester) writeSyncRecord(ctx context.Context, name string, record *syncRecord) (err error) {
	var next []byte
	if record != nil {
		if next, err = json.Marshal(record, jsontext.AllowInvalidUTF8(true)); err != nil {
			return err
		}
	}
	for {
		stored, err := in.store.ReadState(ctx, syncNamespace)
		if err == nil {
			err = in.store.SwapState(ctx, syncNamespace, name, stored[name], next)
		}
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// ListRepositories returns the status of each synced repository, by name. If query.WithSystems limits ctx,
// it returns only those systems, and the repositories that have one.
func (in *Ingester) ListRepositories(ctx context.Context) ([]RepositoryStatus, error) {
	stored, err := in.store.ReadState(ctx, syncNamespace)
	if err != nil {
		return nil, err
	}
	var statuses []RepositoryStatus
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		record := decodeSyncRecord(stored[name])
		if isLimited := !store.IsInScope(ctx, ""); isLimited { // no system has an empty name
			if record = record.limitToScope(ctx); len(record.Systems) == 0 {
				continue
			}
		}
		statuses = append(statuses, record.buildStatus(name))
	}
	return statuses, nil
}

// limitToScope removes the systems that ctx may not access, and the text of each error, which may name one.
func (r syncRecord) limitToScope(ctx context.Context) syncRecord {
	hideText := func(message *string) {
		if *message != "" {
			*message = "the sync failed: `ripple store status` shows the cause"
		}
	}
	r.Systems = slices.DeleteFunc(r.Systems, func(s syncedSystem) bool { return !store.IsInScope(ctx, s.Name) })
	hideText(&r.Error)
	for i := range r.Systems {
		hideText(&r.Systems[i].Error)
	}
	return r
}
