package ingest

import (
	"errors"
	"slices"

	"ripple/internal/base/diag"
	"ripple/internal/ess/scenario"
	"ripple/internal/source"
)

// isLimitError reports whether err is caused only by Ripple's size limits, not by an invalid specification.
func isLimitError(err error) bool {
	if list, ok := errors.AsType[diag.List](err); ok {
		return !slices.ContainsFunc(list, func(d diag.Diagnostic) bool { return d.Name != diag.LimitExceeded })
	}
	_, isSourceLimit := errors.AsType[source.LimitError](err)
	_, isInventoryLimit := errors.AsType[*scenario.LimitError](err)
	return isSourceLimit || isInventoryLimit
}
