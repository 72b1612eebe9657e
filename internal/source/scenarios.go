package source

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/internal/base/diag"
)

// Scenarios is the authored scenario files that a specification's manifest lists.
type Scenarios struct {
	// Files are sorted by path. A file that exists but cannot be read is included with no data, so
	// that it stays in the inventory.
	Files []File
	// Warnings locate, in the manifest, the listed files that are absent or cannot be read.
	Warnings diag.List
}

// ReadScenarios reads the scenario files of the specification at a path on disk. A specification
// without a manifest has none.
func ReadScenarios(name string) (Scenarios, error) {
	return loadScenarios(diskFS{}, filepath.ToSlash(name))
}

// ReadScenarios reads the scenario files of the specification at treePath in commit.
func (r *Repo) ReadScenarios(commit, treePath string) (Scenarios, error) {
	files, err := r.OpenTree(commit)
	if err != nil {
		return Scenarios{}, err
	}
	scenarios, err := loadScenarios(confinedFS{files}, treePath)
	// An object that git cannot fetch is not an absent file.
	return scenarios, cmp.Or(r.FirstError(), err)
}

func loadScenarios(t linkResolvingFS, name string) (Scenarios, error) {
	m, err := findManifest(t, name)
	if m == nil || err != nil {
		return Scenarios{}, err
	}
	if len(m.scenarios) > MaxFiles {
		return Scenarios{}, fmt.Errorf("%s lists %d scenario files, more than the limit of %d", ManifestName, len(m.scenarios), MaxFiles)
	}
	var scenarios Scenarios
	totalBytes := 0
	for _, item := range m.scenarios {
		if !pathExists(t, path.Join(m.root, item.Text)) {
			m.addDiagnostic(item, diag.InvalidValue, fmt.Sprintf("scenario file `%s` does not exist, so it is not in the inventory", item.Text), "")
			continue
		}
		file, err := readScenarioFile(t, m.root, item.Text)
		if err != nil {
			m.addDiagnostic(item, diag.InvalidValue, "cannot read a scenario file: "+err.Error(), "")
			file = NewFile(item.Text, nil)
		}
		if totalBytes += len(file.Data); totalBytes > MaxTotalBytes {
			return Scenarios{}, newSizeLimitError("the total of the scenario files", MaxTotalBytes)
		}
		scenarios.Files = append(scenarios.Files, file)
	}
	slices.SortFunc(scenarios.Files, comparePaths)
	scenarios.Warnings = m.locateDiagnostics()
	return scenarios, nil
}

func readScenarioFile(t linkResolvingFS, root, name string) (File, error) {
	if problem := describeUnreadable(t, root, name); problem != "" {
		return File{}, errors.New(name + " " + problem)
	}
	return readFile(t, fileEntry{name, path.Join(root, name)}, MaxFileBytes)
}

func comparePaths(a, b File) int { return strings.Compare(a.Path, b.Path) }
