package store

import (
	"bytes"
	"fmt"
)

// CheckState returns ErrConflict unless the current value of a state key equals expected. Nil is an absent key.
func CheckState(key string, current, expected []byte) error {
	if (current == nil) != (expected == nil) || !bytes.Equal(current, expected) {
		return fmt.Errorf("state key %q: %w", key, ErrConflict)
	}
	return nil
}
