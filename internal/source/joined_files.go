package source

import (
	"slices"
	"strings"
)

// These prefixes tag the files of a revision's combined file list. They are part of the store format. No
// specification file collides with them, because those paths are relative.
const (
	scenarioPrefix = "/scenario/"
	// projectPrefix is followed by the `path` of the revision's entry in the project file.
	projectPrefix = "/project/"
)

// JoinFiles returns the combined file list of a revision, sorted by path, as it is hashed and stored.
// projectFiles is empty, or has one result of NewProjectFile.
func JoinFiles(specification, scenarios []File, projectFiles ...File) []File {
	files := slices.Concat(specification, projectFiles)
	for _, file := range scenarios {
		file.Path = scenarioPrefix + file.Path
		files = append(files, file)
	}
	slices.SortFunc(files, comparePaths)
	return files
}

// SplitFiles returns the specification and the scenario files that JoinFiles combined.
func SplitFiles(files []File) (specification, scenarios []File) {
	specification = make([]File, 0, len(files))
	for _, file := range files {
		if IsSpecificationPath(file.Path) {
			specification = append(specification, file)
		} else if IsScenarioPath(file.Path) {
			file.Path = file.Path[len(scenarioPrefix):]
			scenarios = append(scenarios, file)
		}
	}
	return specification, scenarios
}

// NewProjectFile returns the project file of a combined file list, whose entry has the `path` entryPath.
func NewProjectFile(entryPath string, data []byte) File {
	return NewFile(projectPrefix+entryPath, data)
}

// CutProjectPath returns the entryPath of NewProjectFile, and whether joinedPath is that of a project file.
func CutProjectPath(joinedPath string) (entryPath string, isProjectFile bool) {
	return strings.CutPrefix(joinedPath, projectPrefix)
}

// IsSpecificationPath reports whether a path of a combined file list is that of a specification file.
func IsSpecificationPath(joinedPath string) bool { return !strings.HasPrefix(joinedPath, "/") }

// IsScenarioPath reports whether a path of a combined file list is that of a scenario file.
func IsScenarioPath(joinedPath string) bool { return strings.HasPrefix(joinedPath, scenarioPrefix) }
