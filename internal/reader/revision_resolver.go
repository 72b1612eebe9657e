package reader

import (
	"cmp"

	"ripple/internal/store"
	"ripple/query/api"
)

// revisionPair contains the resolved from and to parameters of a request. 0 means no revision.
type revisionPair struct{ from, to store.Seq }

// revisionResolver resolves the revision names of one request. A pinned revision overrides its name.
type revisionResolver struct {
	revisionLog
	pinned revisionPair
}

// newResolver returns a resolver for the page that cursor selects. A query without pages passes the zero Cursor.
func (s *Snapshot) newResolver(cursor Cursor) revisionResolver {
	return revisionResolver{s.revisions, cursor.pinned}
}

// resolveName returns pinned unless it is 0, else the revision called name, or fallback if name is empty.
func (r revisionResolver) resolveName(pinned store.Seq, name string, fallback store.Seq) (store.Seq, error) {
	if pinned != 0 || name == "" {
		return cmp.Or(pinned, fallback), nil
	}
	return r.stored.Resolve(name)
}

// resolveCompiled returns the revision called name, which must have a model. The default is the latest that has one.
func (r revisionResolver) resolveCompiled(name string) (store.Seq, error) {
	tip := r.stored.Tip()
	seq, err := r.resolveName(r.pinned.to, name, cmp.Or(r.stored.NearestCompiling(tip), tip))
	if err != nil {
		return 0, err
	}
	return seq, r.requireModel(seq)
}

// resolvePair returns the two revisions to compare, which must have models.
func (r revisionResolver) resolvePair(request api.Between) (pair revisionPair, err error) {
	if pair.to, err = r.resolveCompiled(request.To); err != nil {
		return pair, err
	}
	if pair.from, err = r.resolveName(r.pinned.from, request.From, r.stored.Base(pair.to)); err != nil {
		return pair, err
	}
	if pair.from == 0 {
		return pair, newBadRequestError("revision %s has no earlier revision in the store: set from to the revision to compare it with", r.getName(pair.to))
	}
	return pair, r.requireModel(pair.from)
}

// resolveBounds returns the exclusive start and the inclusive end of a window. They need no models.
func (r revisionResolver) resolveBounds(request api.Window) (bounds revisionPair, err error) {
	if bounds.to, err = r.resolveName(r.pinned.to, request.To, r.stored.Tip()); err == nil {
		bounds.from, err = r.resolveName(r.pinned.from, request.From, 0)
	}
	return bounds, err
}

// requireModel returns an ErrBadRequest if revision seq exceeds a limit or does not compile.
func (r revisionResolver) requireModel(seq store.Seq) error {
	switch revision := r.stored.Revision(seq); {
	case revision.Limit != "":
		return newBadRequestError("revision %s exceeds a limit, so it has no graph: %s", r.getName(seq), revision.Limit)
	case !revision.HasModel():
		return newBadRequestError("revision %s does not compile, so it has no model: %s", r.getName(seq), revision.Errors[0])
	}
	return nil
}
