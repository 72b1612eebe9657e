package store

import (
	"context"
	"slices"

	"ripple/internal/base/sliceutil"
)

type scopeKey struct{}

// WithSystems returns a context whose scope is those of names that are in the scope of ctx.
// A Store ignores the scope: its callers enforce it.
func WithSystems(ctx context.Context, names []string) context.Context {
	allowed := sliceutil.Filter(names, func(name string) bool { return IsInScope(ctx, name) })
	return context.WithValue(ctx, scopeKey{}, allowed)
}

// IsInScope reports whether ctx may access system. Without [WithSystems], it may access every system.
func IsInScope(ctx context.Context, system string) bool {
	allowed, isLimited := ctx.Value(scopeKey{}).([]string)
	return !isLimited || slices.Contains(allowed, system)
}

// FilterByScope removes the heads of the systems that ctx may not access.
func FilterByScope(ctx context.Context, heads []Head) []Head {
	return slices.DeleteFunc(heads, func(h Head) bool { return !IsInScope(ctx, h.System) })
}
