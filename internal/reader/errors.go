package reader

import (
	"errors"
	"fmt"

	"ripple/internal/comparison"
	"ripple/internal/store"
)

// An error that is caused by a request wraps one of these.
var (
	ErrNotFound   = store.ErrNotFound
	ErrBadRequest = errors.New("bad request")
)

// requestError wraps kind and cause, and has only the message of cause.
type requestError struct{ kind, cause error }

func (e requestError) Error() string   { return e.cause.Error() }
func (e requestError) Unwrap() []error { return []error{e.kind, e.cause} }

func newNotFoundError(format string, args ...any) error {
	return requestError{ErrNotFound, fmt.Errorf(format, args...)}
}

func newBadRequestError(format string, args ...any) error {
	return requestError{ErrBadRequest, fmt.Errorf(format, args...)}
}

// classifyError converts the argument errors of store and comparison to ErrBadRequest and ErrNotFound.
func classifyError(err error) error {
	switch {
	case errors.Is(err, store.ErrAmbiguous), errors.Is(err, comparison.ErrInvalidArgument):
		return requestError{ErrBadRequest, err}
	case errors.Is(err, comparison.ErrNotFound):
		return requestError{ErrNotFound, err}
	}
	return err
}
