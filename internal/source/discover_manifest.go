package source

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// listManifestFiles returns the specification files that the manifest in root names.
func listManifestFiles(t linkResolvingFS, root string) ([]fileEntry, error) {
	m, err := readManifest(t, root)
	if m == nil {
		return nil, err
	}
	if len(m.specification) > MaxFiles {
		return nil, errTooManyFiles
	}
	var entries []fileEntry
	for _, item := range m.specification {
		if problem := describeUnreadable(t, root, item.Text); problem != "" {
			m.addDiagnostic(item, diag.InvalidValue, fmt.Sprintf("`%s` %s", item.Text, problem), "list a regular file, by its path from this directory")
		}
		entries = append(entries, fileEntry{item.Text, path.Join(root, item.Text)})
	}
	if m.diagnostics != nil {
		return nil, m.locateDiagnostics()
	}
	return entries, nil
}

// findManifest parses the manifest of the specification at name. It returns nil if there is none.
func findManifest(t linkResolvingFS, name string) (*manifest, error) {
	if _, onDisk := t.(diskFS); onDisk && !isDirectory(t, name) { // a pipe has no name to resolve to
		return nil, nil
	}
	root, err := t.resolveLinks(name)
	if err != nil || !isDirectory(t, root) || !pathExists(t, path.Join(root, ManifestName)) {
		return nil, err
	}
	return readManifest(t, root)
}

func isDirectory(t linkResolvingFS, name string) bool {
	info, err := fs.Stat(t, name)
	return err == nil && info.IsDir()
}

// readManifest parses the manifest in root. If its content is invalid, the error is a diag.List and
// the manifest contains the well-formed paths. On an I/O error the manifest is nil.
func readManifest(t linkResolvingFS, root string) (*manifest, error) {
	if problem := describeUnreadable(t, root, ManifestName); problem != "" {
		return nil, fmt.Errorf("%s %s", ManifestName, problem)
	}
	file, err := readFile(t, fileEntry{ManifestName, path.Join(root, ManifestName)}, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	document, diagnostics := yamltree.Parse(file.Data)
	m := &manifest{root: root, data: file.Data, diagnostics: diagnostics, seen: map[string]bool{}}
	if diagnostics == nil {
		m.validate(document)
	}
	if m.diagnostics != nil {
		return m, m.locateDiagnostics()
	}
	return m, nil
}

// describeUnreadable returns why a manifest may not list the file name under root, or "" if it may.
func describeUnreadable(t linkResolvingFS, root, name string) string {
	var info fs.FileInfo
	for segment := range strings.SplitSeq(name, "/") {
		var err error
		root = path.Join(root, segment)
		if info, err = fs.Lstat(t, root); err != nil {
			return "does not exist or cannot be read"
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return "is a symbolic link, or is under one"
		}
	}
	if !info.Mode().IsRegular() {
		return "is not a regular file"
	}
	return ""
}

type manifest struct {
	root, requiredRelease    string
	data                     []byte
	specification, scenarios []*yamltree.Node
	diagnostics              diag.List
	seen                     map[string]bool
}

func (m *manifest) locateDiagnostics() diag.List {
	return m.diagnostics.WithFile(ManifestName, m.data).Sorted()
}

func (m *manifest) addDiagnostic(node *yamltree.Node, name diag.Name, message, hint string) {
	m.diagnostics = append(m.diagnostics, diag.New(node.Pos, diag.Spec, name, message, hint))
}

// validate validates the manifest and keeps its well-formed paths.
func (m *manifest) validate(document *yamltree.Node) {
	keys := []string{"format", "specification", "scenarios", "requires"}
	for key := range document.Entries() {
		if !slices.Contains(keys, key.Text) {
			m.addDiagnostic(key, diag.UnknownKey, fmt.Sprintf("a manifest has no key `%s`", key.Text),
				diag.SuggestName(key.Text, slices.Values(keys), "its keys are "+strings.Join(keys, ", ")))
		}
	}
	for _, key := range keys[:3] {
		if m.diagnostics == nil && document.Get(key) == nil {
			m.addDiagnostic(document, diag.MissingKey, fmt.Sprintf("the manifest lacks `%s`", key),
				"a manifest has `format: ess-inputs/1`, a `specification` list and a `scenarios` list, which may be `[]`")
		}
	}
	if m.diagnostics != nil {
		return
	}
	format, specification := document.Get("format"), document.Get("specification")
	if format.Text != "ess-inputs/1" && format.Text != "ess-inputs/2" {
		m.addDiagnostic(format, diag.UnsupportedFormatVersion, fmt.Sprintf("`%s` is not a manifest format", format.Text), "write ess-inputs/1 or ess-inputs/2")
	} else if requires := document.Get("requires"); requires != nil && (format.Text == "ess-inputs/1" || requires.Kind != yamltree.String) {
		m.addDiagnostic(requires, diag.InvalidValue, "`requires` is text, and needs ess-inputs/2", "write `format: ess-inputs/2` and `requires: ess 0.32`")
	} else if requires != nil {
		if tokens := strings.Fields(requires.Text); len(tokens) == 2 && tokens[0] == "ess" {
			m.requiredRelease = tokens[1]
		}
	}
	if specification.Kind == yamltree.List && len(specification.Items) == 0 {
		m.addDiagnostic(specification, diag.EmptyDeclaration, "`specification` lists no file", "list the files of the specification")
	}
	m.specification = m.collectPaths(specification)
	m.scenarios = m.collectPaths(document.Get("scenarios"))
}

func (m *manifest) collectPaths(list *yamltree.Node) (paths []*yamltree.Node) {
	if list.Kind != yamltree.List {
		m.addDiagnostic(list, diag.InvalidValue, "expected a list of paths, found "+list.Kind.String(), "write `[]` for none")
		return nil
	}
	for i := range list.Items {
		switch item := &list.Items[i]; {
		case item.Kind != yamltree.String || !IsManifestPath(item.Text):
			m.addDiagnostic(item, diag.InvalidValue, fmt.Sprintf("`%s` is not a plain relative path", item.Text),
				"separate directories with `/`, and use no `.`, `..`, backslash or colon")
		case m.seen[item.Text]:
			m.addDiagnostic(item, diag.DuplicateDeclaration, fmt.Sprintf("`%s` is listed twice", item.Text), "list each file once")
		default:
			m.seen[item.Text] = true
			paths = append(paths, item)
		}
	}
	return paths
}

// IsManifestPath reports whether a manifest may list name.
func IsManifestPath(name string) bool {
	isForbidden := func(r rune) bool { return r == '\\' || r == ':' || unicode.IsControl(r) }
	return name != "." && fs.ValidPath(name) && !strings.ContainsFunc(name, isForbidden)
}
