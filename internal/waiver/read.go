package waiver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"ripple/internal/base/sliceutil"
	"ripple/internal/gate"
	"ripple/internal/source"
)

// maxFileBytes is the size limit of a waiver file.
const maxFileBytes = 64 << 20

// parseFile reads the waiver file at path and decodes it with parse.
func parseFile[T any](path string, parse func(string, []byte) (T, error)) (zero T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return zero, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return zero, err
	}
	if len(data) > maxFileBytes {
		return zero, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileBytes>>20)
	}
	parsed, err := parse(path, data)
	if err != nil {
		return zero, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

// readApprovals returns the approvals of the file at path. An empty path and a missing file have none.
func readApprovals(path string) ([]gate.Approval, error) {
	approvals, err := parseFile(path, gate.ReadApprovals)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return approvals, err
}

// readCommittedApprovals returns the approvals that the approvals file has in the before commit and, if
// h.gate.IncludePruned is set, those that it has in later commits, newest first.
func (h *history) readCommittedApprovals(ctx context.Context) (spent, later []gate.Approval, err error) {
	realPath, err := source.ResolveRealPath(h.gate.ApprovalsPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	treePath, err := filepath.Rel(h.repo.Dir, realPath)
	if err != nil || !filepath.IsLocal(treePath) {
		return nil, nil, nil // the file is outside the repository
	}
	h.approvalsPath = filepath.ToSlash(treePath)
	if h.gate.IncludePruned {
		commits, err := h.repo.ListFileCommits(ctx, h.gate.Before.Commit, h.head, h.approvalsPath)
		if err != nil {
			return nil, nil, err
		}
		for _, commit := range commits {
			later = append(later, h.readApprovalsAt(commit)...)
		}
	}
	return h.readApprovalsAt(h.gate.Before.Commit), later, h.repo.FirstError()
}

// readApprovalsAt returns the system's approvals in the approvals file of commit.
func (h *history) readApprovalsAt(commit string) []gate.Approval {
	if h.approvalsPath == "" {
		return nil
	}
	files, err := h.repo.Read(commit, h.approvalsPath)
	if err != nil {
		return nil
	}
	// A malformed committed file must stay repairable. checkOrigin still finds its spent approvals.
	approvals, _ := gate.ReadApprovals(h.approvalsPath, files[0].Data)
	return sliceutil.Filter(approvals, h.gate.ownsApproval)
}
