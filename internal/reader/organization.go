package reader

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ripple/internal/base/parallel"
	"ripple/internal/store"
	"ripple/query/api"
)

// maxConcurrentSystems limits the systems that one request reads at once, and so its connections to the store.
const maxConcurrentSystems = 8

// Organization contains a current snapshot of each system that a request may read.
type Organization struct {
	// Snapshots and Unreadable are sorted by system name, and each system is in one of them.
	Snapshots  []*Snapshot
	Unreadable []api.UnreadableSystem
	// heads has the state of each system, readable or not.
	heads []store.Head
}

// RunAll calls query with the current Organization, and again if a system was replaced during the call.
// It adds the unreadable systems to the page. If all replicas are current, it makes two round trips for any number of systems.
func RunAll[Request any, Item api.Row](
	ctx context.Context, r *Reader, request Request, query func(context.Context, *Organization, Request) (api.Page[Item], error),
) (zero api.Page[Item], _ error) {
	for {
		heads, err := store.ListSystems(ctx, r.store)
		if err != nil {
			return zero, err
		}
		o, err := r.loadSystems(ctx, heads)
		if err != nil {
			return zero, err
		}
		page, err := query(ctx, o, request)
		switch checkErr := store.CheckNoneReplaced(ctx, r.store, o.heads); {
		case errors.Is(checkErr, store.ErrReplaced):
		case err != nil || checkErr != nil:
			return zero, classifyError(errors.Join(err, checkErr))
		default:
			page.Unreadable = o.Unreadable
			return page, nil
		}
	}
}

// loadSystems returns the Organization of the systems of heads.
func (r *Reader) loadSystems(ctx context.Context, heads []store.Head) (_ *Organization, err error) {
	o := &Organization{heads: heads}
	o.Snapshots, err = mapReadable(ctx, o, heads, func(head store.Head) string { return head.System }, func(head store.Head) (*Snapshot, error) {
		if err := head.CheckDerivation(); err != nil {
			return nil, err
		}
		stored, err := r.replicas.SnapshotAt(ctx, head)
		if err != nil {
			return nil, err
		}
		return r.newSnapshot(stored), nil
	})
	// A snapshot can be newer than the head that was listed.
	for i, head := range o.heads {
		if s := o.FindSnapshot(head.System); s != nil {
			o.heads[i] = s.Head
		}
	}
	return o, err
}

// FindSnapshot returns the snapshot of system, or nil if the system is missing, hidden or unreadable.
func (o *Organization) FindSnapshot(system string) *Snapshot {
	if index := slices.IndexFunc(o.Snapshots, func(s *Snapshot) bool { return s.Head.System == system }); index >= 0 {
		return o.Snapshots[index]
	}
	return nil
}

// IsUnreadable reports whether system is in o.Unreadable.
func (o *Organization) IsUnreadable(system string) bool {
	return slices.ContainsFunc(o.Unreadable, func(u api.UnreadableSystem) bool { return u.System == system })
}

// MapSystems calls query for each snapshot of o in parallel, and returns the results in name order. A system
// for which query fails has no result, and is moved to o.Unreadable.
func MapSystems[Result any](ctx context.Context, o *Organization, query func(*Snapshot) (Result, error)) ([]Result, error) {
	return mapReadable(ctx, o, o.Snapshots, func(s *Snapshot) string { return s.Head.System }, query)
}

// mapReadable is MapSystems for any inputs that each belong to one system. It fails only if ctx or the entire store does.
func mapReadable[Input, Result any](
	ctx context.Context, o *Organization, inputs []Input, getSystem func(Input) string, query func(Input) (Result, error),
) ([]Result, error) {
	results, errs := make([]Result, len(inputs)), make([]error, len(inputs))
	var group parallel.Group
	group.SetLimit(maxConcurrentSystems)
	for i, input := range inputs {
		group.Go(func() error {
			if results[i], errs[i] = query(input); isDatabaseError(errs[i]) {
				return errs[i]
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	readable := results[:0]
	for i, err := range errs {
		if err == nil {
			readable = append(readable, results[i])
		} else {
			o.Unreadable = append(o.Unreadable, api.UnreadableSystem{System: getSystem(inputs[i]), Reason: describeReadError(err)})
		}
	}
	slices.SortFunc(o.Unreadable, func(a, b api.UnreadableSystem) int { return strings.Compare(a.System, b.System) })
	o.Snapshots = slices.DeleteFunc(slices.Clone(o.Snapshots), func(s *Snapshot) bool { return o.IsUnreadable(s.Head.System) })
	return readable, nil
}

// isDatabaseError reports whether err is caused by the database's state, and not by one system's data.
func isDatabaseError(err error) bool {
	return errors.Is(err, store.ErrUnavailable) || errors.Is(err, store.ErrDenied) || errors.Is(err, store.ErrForbidden) || errors.Is(err, store.ErrMemoryLimit)
}

// describeReadError returns a message for a client, which must not contain the details of a database error.
func describeReadError(err error) string {
	if errors.Is(err, ErrBadRequest) || errors.Is(err, store.ErrOutdated) || errors.Is(err, store.ErrNewerFormat) {
		return err.Error()
	}
	return "the stored data cannot be read: query this system alone for the cause"
}
