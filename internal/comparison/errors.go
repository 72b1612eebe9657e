package comparison

import (
	"errors"
	"fmt"
)

// An error that is caused by a query's arguments wraps one of these.
var (
	// ErrNotFound means that no node or change has the given name.
	ErrNotFound = errors.New("not found")
	// ErrInvalidArgument means that a name is missing, ambiguous or of the wrong node class.
	ErrInvalidArgument = errors.New("invalid argument")
)

// argumentError wraps kind without including its text in message.
type argumentError struct {
	kind    error
	message string
}

func newError(kind error, format string, args ...any) error {
	return argumentError{kind, fmt.Sprintf(format, args...)}
}

func (e argumentError) Error() string { return e.message }
func (e argumentError) Unwrap() error { return e.kind }
