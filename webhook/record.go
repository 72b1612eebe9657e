package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"ripple/internal/store"
	"ripple/query"
	"ripple/query/api"
)

// stateNamespace has a record for each endpoint id.
const stateNamespace = "webhooks"

// record is the stored state of one endpoint. Cursors and Queue change in one compare-and-swap, so no
// revision is lost between them.
type record struct {
	// Cursors are by system.
	Cursors map[string]systemCursor `json:"cursors"`
	Queue   []event                 `json:"queue"`
	// NextAttempt is the end of the backoff, or of the lease of the process that is sending.
	NextAttempt time.Time `json:"next_attempt,omitzero"`
	// FailureCount is the number of consecutive failed requests.
	FailureCount int `json:"failure_count,omitzero"`
}

type systemCursor struct {
	// Head is the system's head before the last scan. While it is current, the system is not loaded.
	Head   string           `json:"head"`
	Branch api.BranchCursor `json:"branch"`
}

// event is a queued revision.
type event struct {
	System   string `json:"system"`
	Revision string `json:"revision"`
}

// updateRecord applies modify to the record of e, and again after each conflict with another process.
// The record's Cursors are nil if e has no record.
func (d *Dispatcher) updateRecord(ctx context.Context, e endpoint, modify func(*record) error) error {
	for {
		state, err := d.store.ReadState(ctx, stateNamespace)
		if err != nil {
			return err
		}
		var r record
		old := state[e.id]
		if old != nil {
			if err := json.Unmarshal(old, &r); err != nil {
				return fmt.Errorf("the stored record is corrupt: %w", err)
			}
		}
		if err := modify(&r); err != nil || r.Cursors == nil {
			return err
		}
		d.pending.WithLabelValues(e.id).Set(float64(len(r.Queue)))
		next, err := json.Marshal(r, json.Deterministic(true))
		if err != nil || bytes.Equal(old, next) {
			return err
		}
		if err := d.store.SwapState(ctx, stateNamespace, e.id, old, next); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// enqueueNewRevisions scans each system that has changed. A system that fails does not stop the others.
func (d *Dispatcher) enqueueNewRevisions(ctx context.Context, e endpoint) error {
	var scanErrors []error
	err := d.updateRecord(ctx, e, func(r *record) error {
		heads, err := store.ListSystems(ctx, d.store)
		if err != nil {
			return err
		}
		previous := r.Cursors
		r.Cursors, scanErrors = map[string]systemCursor{}, nil
		for _, head := range heads {
			cursor := previous[head.System]
			if previous == nil {
				cursor.Branch.SkipsStored = true
			}
			r.Cursors[head.System] = cursor
			if version := fmt.Sprint(head.Generation, " ", head.LSN, " ", head.Nonce); cursor.Head != version {
				scanErrors = append(scanErrors, d.scanSystem(ctx, r, head.System, version))
			}
		}
		return nil
	})
	return errors.Join(append(scanErrors, err)...)
}

// scanSystem appends the new revisions of system to r.Queue, and advances its cursor.
func (d *Dispatcher) scanSystem(ctx context.Context, r *record, system, version string) error {
	request := api.BranchScanRequest{InSystem: api.InSystem{System: system}, Cursor: r.Cursors[system].Branch, Now: d.getTime()}
	scan, err := query.NewReader(d.store).ScanDefaultBranch(ctx, request) // a shared Reader would retain every system
	if err != nil {
		return err
	}
	for _, revision := range scan.Revisions {
		if next := (event{system, revision}); !slices.Contains(r.Queue, next) {
			r.Queue = append(r.Queue, next)
		}
	}
	r.Cursors[system] = systemCursor{version, scan.Next}
	return nil
}
