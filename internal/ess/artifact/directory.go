package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/sliceutil"
)

// MaxFileSize is the size of the largest generated file whose stamp is read. A larger one counts as unreadable.
const MaxFileSize = 64 << 20

const (
	planFileName     = "plan.json"
	documentFileName = "document.json"
	// documentPath is the output of the kind docs-ir, which ESS's inventory does not list.
	documentPath = "docs-ir/" + documentFileName
	// stateDirectory is where ESS records which files of an output directory it owns.
	stateDirectory = ".ess-output"
)

// generatorKind is a value of `ess generate --kind`, which writes into a subdirectory of that name.
type generatorKind struct {
	name string
	// filePattern splits the path of one of the kind's files into that subdirectory and the rest.
	filePattern *regexp.Regexp
	// contentPattern, if set, distinguishes kinds that have the same filePattern.
	contentPattern *regexp.Regexp
}

var listGeneratorKinds = sync.OnceValue(func() []generatorKind {
	return []generatorKind{
		{"docs", compileFilePattern(`(?:index|crossings|interactions|topology|domains/[^/]+)\.md`), nil},
		{"site", compileFilePattern(`(?:index|crossings|interactions|topology|domains/[^/]+)\.html|assets/(?:style\.css|mermaid\.min\.js|mermaid\.LICENSE)`), nil},
		{"schema", compileFilePattern(`(?:types|entities|commands|responses|events|errors)/[^/]+\.schema\.json`), nil},
		{"openapi", compileFilePattern(`[^/]+\.yaml`), regexp.MustCompile(`(?m)^openapi: `)},
		{"asyncapi", compileFilePattern(`[^/]+\.yaml`), regexp.MustCompile(`(?m)^asyncapi: `)},
		{"docs-ir", compileFilePattern(regexp.QuoteMeta(documentFileName)), nil},
	}
})

func compileFilePattern(relativePath string) *regexp.Regexp {
	return regexp.MustCompile(`^(|.*?/)(` + relativePath + `)$`)
}

// Tree maps the files of generated directories to the contract digests of their stamps, or to "" if
// unreadable. An artifact's key is its path in the inventory. A workspace has one key, its plan.json.
type Tree map[string]string

// ReadTree reads the stamps under generated, which may be one output directory, a parent of several,
// or the subdirectory of one kind.
func ReadTree(generated fs.FS) (Tree, error) {
	scanner := directoryScanner{root: generated, tree: Tree{}, stamps: map[string]string{}, candidates: map[string][]kindFile{}}
	if err := fs.WalkDir(generated, ".", scanner.visitEntry); err != nil {
		return nil, err
	}
	for _, kind := range listGeneratorKinds() {
		scanner.addKind(kind.name)
	}
	scanner.addRemainingFiles()
	return scanner.tree, nil
}

// Merge adds the files of other to t. A file that both have must have the same stamp in both.
func (t Tree) Merge(other Tree) error {
	for _, file := range slices.Sorted(maps.Keys(other)) {
		if stamp, exists := t[file]; exists && stamp != other[file] {
			return fmt.Errorf("%q is also in an earlier directory, with a different stamp", file)
		}
	}
	maps.Copy(t, other)
	return nil
}

// kindFile is a file whose path matches a kind's filePattern.
type kindFile struct {
	// directory is "" or ends in a slash.
	directory, relativePath string
	stamped                 bool
}

// directoryScanner accumulates the state of ReadTree.
type directoryScanner struct {
	root fs.FS
	tree Tree
	// stamps contains the files that are not yet in tree, by their path under root.
	stamps map[string]string
	// candidates contains the possible files of each kind, by its name.
	candidates map[string][]kindFile
}

func (s *directoryScanner) visitEntry(entryPath string, entry fs.DirEntry, err error) error {
	switch name := path.Base(entryPath); {
	case err != nil:
		return err
	case name == stateDirectory || strings.HasPrefix(name, stateDirectory+"-init-"):
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	case entry.IsDir():
		return s.visitDirectory(entryPath)
	default:
		return s.visitFile(entryPath)
	}
}

// visitDirectory reduces a workspace to its plan. The root is scanned even then, as it may also contain projections.
func (s *directoryScanner) visitDirectory(directory string) error {
	plan := path.Join(directory, planFileName)
	data, err := readRegularFile(s.root, plan)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	stamp := ReadStamp(plan, data)
	if _, isWorkspace := findWorkspace(plan, stamp); !isWorkspace {
		return nil
	}
	if s.tree[plan] = stamp; directory == "." {
		return nil
	}
	return fs.SkipDir
}

func (s *directoryScanner) visitFile(file string) error {
	s.stamps[file] = ""
	if !slices.ContainsFunc(listGeneratorKinds(), func(kind generatorKind) bool { return kind.filePattern.MatchString(file) }) {
		return nil
	}
	data, err := readRegularFile(s.root, file)
	if err != nil {
		return err
	}
	s.stamps[file] = ReadStamp(file, data)
	for _, kind := range listGeneratorKinds() {
		if match := kind.filePattern.FindStringSubmatch(file); match != nil {
			stamped := s.stamps[file] != "" && (kind.contentPattern == nil || kind.contentPattern.Match(data))
			s.candidates[kind.name] = append(s.candidates[kind.name], kindFile{match[1], match[2], stamped})
		}
	}
	return nil
}

// addKind moves the files of a kind's directory into the tree. That directory is the shallowest one
// with a stamped file of the kind, and KIND/KIND if there is none.
func (s *directoryScanner) addKind(kind string) {
	directory := kind + "/" + kind + "/"
	stamped := sliceutil.Filter(s.candidates[kind], func(file kindFile) bool { return file.stamped })
	if len(stamped) > 0 {
		directory = slices.MinFunc(stamped, func(a, b kindFile) int {
			return cmp.Compare(strings.Count(a.directory, "/"), strings.Count(b.directory, "/"))
		}).directory
	}
	for _, file := range s.candidates[kind] {
		if file.directory == directory {
			s.tree[kind+"/"+file.relativePath] = s.stamps[directory+file.relativePath]
			delete(s.stamps, directory+file.relativePath)
		}
	}
}

// addRemainingFiles adds the other files under their own paths, unless they belong to a workspace at the root.
func (s *directoryScanner) addRemainingFiles() {
	if _, rootIsWorkspace := s.tree[planFileName]; rootIsWorkspace {
		return
	}
	for file, stamp := range s.stamps {
		if _, isArtifactPath := s.tree[file]; isArtifactPath {
			file = "./" + file
		}
		s.tree[file] = stamp
	}
}

// readRegularFile returns no data for a link, a pipe or a file over MaxFileSize.
func readRegularFile(root fs.FS, file string) ([]byte, error) {
	info, err := fs.Lstat(root, file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil, err
	}
	return fs.ReadFile(root, file)
}

// findWorkspace returns the workspace that a file represents: the directory of a stamped plan, or
// any subdirectory of rust.
func findWorkspace(file, stamp string) (workspace string, found bool) {
	if path.Base(file) == planFileName && stamp != "" {
		return path.Dir(file), true
	}
	relativePath, underRoot := strings.CutPrefix(file, workspaceRoot+"/")
	name, _, nested := strings.Cut(relativePath, "/")
	return workspaceRoot + "/" + name, underRoot && nested
}
