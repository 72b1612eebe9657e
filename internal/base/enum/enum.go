// Package enum lists and parses the values of enum types whose String method `go tool stringer` generates.
package enum

import (
	"fmt"
	"strings"
)

// Enum is an enum type whose constants are consecutive from zero.
type Enum interface {
	~uint8
	fmt.Stringer
}

// Values returns the constants of T in ascending order.
func Values[T Enum]() []T {
	var values []T
	// stringer formats a value that has no constant as "T(3)".
	for value := T(0); !strings.HasSuffix(value.String(), ")"); value++ {
		values = append(values, value)
	}
	return values
}

// Unmarshal sets *target to the constant named text. Its error names noun and lists the valid names.
func Unmarshal[T Enum](target *T, noun string, text []byte) error {
	var names []string
	for _, value := range Values[T]() {
		if value.String() == string(text) {
			*target = value
			return nil
		}
		names = append(names, value.String())
	}
	return fmt.Errorf("unknown %s %q: use one of %s", noun, text, strings.Join(names, ", "))
}
