package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Hash is a SHA-256 value.
type Hash [sha256.Size]byte

// Sum hashes data.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// ParseHash parses a digest of exactly 64 lower-case hexadecimal digits.
func ParseHash(text string) (Hash, error) {
	var h Hash
	raw, _ := hex.DecodeString(text) // the comparison below detects invalid input
	if copy(h[:], raw); h.String() != text {
		return Hash{}, fmt.Errorf("%q is not a digest of 64 lower-case hex digits", text)
	}
	return h, nil
}

// MarshalText implements [encoding.TextMarshaler].
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hash) UnmarshalText(text []byte) (err error) {
	*h, err = ParseHash(string(text))
	return err
}
