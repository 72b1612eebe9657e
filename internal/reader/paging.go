package reader

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ripple/internal/store"
	"ripple/query/api"
)

const (
	defaultLimit = 100
	cursorFormat = "%d.%d.%d.%s" // offset, from, to, generation
	// stateSeparator joins the generation and the LSN in the cursor of a list that any write can reorder.
	stateSeparator = "~"
)

// Cursor selects one page of a list.
type Cursor struct {
	generation string
	// state is what pinVersion recorded on the first page, or empty.
	state string
	// pinned contains the revisions that the first page resolved, so that an ingest between two
	// pages neither repeats nor skips an item. It is zero on the first page.
	pinned        revisionPair
	offset, limit int
}

// parseCursor decodes paging and validates it against head.
func parseCursor(paging api.Paging, head store.Head) (Cursor, error) {
	c := Cursor{generation: head.Generation, limit: cmp.Or(paging.Limit, defaultLimit)}
	if paging.Cursor == "" {
		return c, nil
	}
	_, err := fmt.Sscanf(paging.Cursor, cursorFormat, &c.offset, &c.pinned.from, &c.pinned.to, &c.generation)
	c.generation, c.state, _ = strings.Cut(c.generation, stateSeparator)
	if err == nil && c.generation != head.Generation {
		return c, newBadRequestError("cursor %q expired because the system was rebuilt or replaced: request the first page again", paging.Cursor)
	}
	if err != nil || c.offset < 0 || min(c.pinned.from, c.pinned.to) < 0 || max(c.pinned.from, c.pinned.to) > head.Seq {
		return c, newBadRequestError("cursor %q is invalid: use the next value of the previous page", paging.Cursor)
	}
	return c, nil
}

// pinRevisions returns a copy of c whose following pages use the given revisions.
func (c Cursor) pinRevisions(revisions revisionPair) Cursor {
	c.pinned = revisions
	return c
}

// pinVersion returns a copy of c whose following pages fail unless subject is still in the given state.
func (c Cursor) pinVersion(state, subject string) (Cursor, error) {
	if c.state != "" && c.state != state {
		return c, newBadRequestError("the cursor expired because %s was written: request the first page again", subject)
	}
	c.generation += stateSeparator + state
	return c, nil
}

// RunPaged is Run for a query that returns the page that paging selects.
func RunPaged[Request any, Item api.Row](
	ctx context.Context, r *Reader, system string, paging api.Paging, request Request,
	query func(context.Context, *Snapshot, Cursor, Request) (api.Page[Item], error),
) (api.Page[Item], error) {
	return Run(ctx, r, system, request, func(ctx context.Context, s *Snapshot, request Request) (api.Page[Item], error) {
		cursor, err := parseCursor(paging, s.Head)
		if err != nil {
			return api.Page[Item]{}, err
		}
		return query(ctx, s, cursor, request)
	})
}

// slicePage returns the elements of list that cursor selects.
func slicePage[E any](cursor Cursor, list []E) []E {
	list = list[min(cursor.offset, len(list)):]
	if cursor.limit > 0 {
		list = list[:min(cursor.limit, len(list))]
	}
	return list
}

// tryBuildPage converts the elements of list that cursor selects, and encodes the cursor of the next page.
func tryBuildPage[E any, Item api.Row](ctx context.Context, cursor Cursor, list []E, convert func(E) (Item, error)) (page api.Page[Item], err error) {
	selected := slicePage(cursor, list)
	page.Total = len(list)
	if offset := cursor.offset + len(selected); offset < page.Total {
		page.Next = fmt.Sprintf(cursorFormat, offset, cursor.pinned.from, cursor.pinned.to, cursor.generation)
	}
	page.Items, err = tryMap(ctx, selected, convert)
	return page, err
}

// tryMap returns the result of convert for each element of list, or the first error. It also fails if ctx is done.
func tryMap[E, R any](ctx context.Context, list []E, convert func(E) (R, error)) (results []R, err error) {
	results = make([]R, len(list))
	for i, element := range list {
		if results[i], err = convert(element); err != nil {
			return nil, err
		}
	}
	return results, ctx.Err()
}

// buildPage is tryBuildPage for a conversion that cannot fail.
func buildPage[E any, Item api.Row](ctx context.Context, cursor Cursor, list []E, convert func(E) Item) (api.Page[Item], error) {
	return tryBuildPage(ctx, cursor, list, func(element E) (Item, error) { return convert(element), nil })
}
