// Package input declares the types that packages query and ingest share with Ripple's internal packages.
// Use them by their names in query and ingest.
package input

import "crypto/sha256"

// File is one file of a specification. Treat Data as immutable.
type File struct {
	// Path is slash-separated and relative to the specification's root.
	Path string
	Data []byte
	// Hash is the SHA-256 of Data.
	Hash [sha256.Size]byte
}

// SuiteError is the error for a suite that is not valid for a revision.
type SuiteError struct {
	// Tag is ESS's name for the error.
	Tag     string
	Message string
}

func (e *SuiteError) Error() string { return e.Message }
