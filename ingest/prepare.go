package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/analysis"
	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
	"ripple/internal/project"
	"ripple/internal/source"
	"ripple/internal/store"
)

// maxStoredErrors is the number of errors that are stored per revision.
const maxStoredErrors = 50

// preparedItem is an item with its files and their analysis.
type preparedItem struct {
	*jobItem
	files    []File
	analysis *analysis.Revision
	// If analysis is nil, either errors or limit has the reason.
	errors []string
	limit  string
}

// resolveSystemName validates and returns name. If name is empty it uses the first of j.listNameCandidates whose
// entry in ripple.yaml has a name or whose specification compiles, else the system key in the files of the first.
// It skips an item whose ripple.yaml is invalid, since that file may give another name.
func (w *writer) resolveSystemName(ctx context.Context, name string, j job) (string, error) {
	if name != "" {
		return name, checkSystemName(ctx, name)
	}
	var subject *preparedItem
	var projectErr error
	for _, item := range j.listNameCandidates() {
		p, err := readItem(ctx, item)
		if err != nil {
			return "", err
		}
		if entry, _ := findProjectEntry(p.files); entry.err != nil {
			projectErr = cmp.Or(projectErr, entry.err)
			continue
		} else if entry.system != nil && entry.system.Name != "" {
			return w.resolveSystemName(ctx, entry.system.Name, j)
		}
		switch m, err := w.compileItem(p); {
		case err != nil:
			return "", err
		case m != nil:
			return w.resolveSystemName(ctx, m.System().System, j)
		case subject == nil:
			subject = p
		}
	}
	if subject == nil {
		return "", newSystemNameError("the system's name is unknown: pass --system to store the revision without a policy, or correct %s:\n%w", project.FileName, projectErr)
	}
	specification, _ := source.SplitFiles(subject.files)
	if declared := source.FindDeclaredName(specification); declared != "" {
		return w.resolveSystemName(ctx, declared, j)
	}
	return "", newSystemNameError("the files name no system: pass --system to record them with their errors:\n%w", unreadableError{cmp.Or(subject.limit, strings.Join(subject.errors, "\n"))})
}

// checkSystemName fails unless name is valid, and ctx may write that system.
func checkSystemName(ctx context.Context, name string) error {
	if !isValidName(name) || strings.Contains(name, "/") {
		return newInvalidError("the system's name %q must be 1 to %d bytes of text without slashes or control characters", name, maxNameBytes)
	}
	if !store.IsInScope(ctx, name) {
		return fmt.Errorf("cannot write the system %q: %w", name, ErrForbidden)
	}
	return nil
}

// readItem reads the files of item. A defect of the revision is recorded in the result, not returned as an error.
func readItem(ctx context.Context, item *jobItem) (*preparedItem, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	files, err := item.readFiles(ctx)
	if reasons, ok := errors.AsType[unreadableError](err); ok {
		return &preparedItem{jobItem: item, errors: reasons}, nil
	}
	if isLimitError(err) {
		p := &preparedItem{jobItem: item}
		return p, p.recordFailure(err)
	}
	return &preparedItem{jobItem: item, files: files}, err
}

// compileItem returns the model of p, or nil after recording why it has none.
func (w *writer) compileItem(p *preparedItem) (*model.Model, error) {
	if p.errors != nil || p.limit != "" {
		return nil, nil
	}
	m, err := w.analyzer.Compile(p.files)
	if err != nil {
		return nil, p.recordFailure(err)
	}
	return m, nil
}

// analyzeItem sets p.analysis if p compiles and is within all limits.
func (w *writer) analyzeItem(ctx context.Context, p *preparedItem) error {
	m, err := w.compileItem(p)
	if m == nil {
		return err
	}
	if p.analysis, err = w.analyzer.Derive(ctx, m, p.files); isLimitError(err) {
		return p.recordFailure(err)
	}
	if err == nil {
		p.scenarioWarnings = p.analysis.Warnings
	}
	return err
}

// recordFailure stores cause in p.limit or p.errors, or returns it as ErrInvalid if p must compile.
func (p *preparedItem) recordFailure(cause error) error {
	switch isLimit := isLimitError(cause); {
	case isLimit && p.mustCompile:
		return newInvalidError("the specification exceeds a limit:\n%w", prefixDiagnosticPaths(p.root, cause))
	case p.mustCompile:
		return newInvalidError("the specification does not compile:\n%w", prefixDiagnosticPaths(p.root, cause))
	case isLimit:
		p.limit = formatErrorLines(cause)[0]
	default:
		p.errors = formatErrorLines(cause)
	}
	return nil
}

// formatScenarioNotes returns the warnings about the scenario files of the item, with paths under its root.
func (item *jobItem) formatScenarioNotes() []string {
	return scenario.FormatWarnings(slices.Concat(item.manifestWarnings, item.scenarioWarnings).WithDirectory(cmp.Or(item.root, item.revision.Path)))
}

// formatErrorLines converts err to the lines that are stored with a revision.
func formatErrorLines(err error) (lines []string) {
	list, isList := errors.AsType[diag.List](err)
	if !isList && err != nil {
		return []string{sanitizeText(err.Error())}
	}
	for _, diagnostic := range list[:min(len(list), maxStoredErrors)] {
		lines = append(lines, sanitizeText(diagnostic.String()))
	}
	if len(list) > maxStoredErrors {
		lines = append(lines, fmt.Sprintf("and %d more", len(list)-maxStoredErrors))
	}
	return lines
}

// prefixDiagnosticPaths prefixes the paths in a diag.List with root, so that they open from the working directory.
func prefixDiagnosticPaths(root string, err error) error {
	if list, isList := errors.AsType[diag.List](err); isList {
		return list.WithDirectory(root)
	}
	return err
}
