package scenario

import "io"

// SuiteHandle is a Suite without exported fields. Packages query and ingest both export it as Suite.
type SuiteHandle struct{ suite *Suite }

// WrapSuite returns the handle of suite, or nil if suite is nil. It passes err through.
func WrapSuite(suite *Suite, err error) (*SuiteHandle, error) {
	if suite == nil {
		return nil, err
	}
	return &SuiteHandle{suite}, err
}

// UnwrapSuite returns the suite of handle, or nil if handle is nil.
func UnwrapSuite(handle *SuiteHandle) *Suite {
	if handle == nil {
		return nil
	}
	return handle.suite
}

// Len returns the number of scenarios.
func (h *SuiteHandle) Len() int { return len(h.suite.Scenarios) }

// Write writes the suite in the format of `ripple scenarios`.
func (h *SuiteHandle) Write(w io.Writer) error { return h.suite.Write(w) }

// GetCoverageNotice returns the notice that the suite is a selection, or "" if it has no coverage record.
func (h *SuiteHandle) GetCoverageNotice() string {
	if h.suite.Coverage == nil {
		return ""
	}
	return h.suite.Coverage.Notice()
}
