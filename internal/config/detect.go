package config

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// unindentedWord matches the first word of an unindented line, after any BOM, brace or quote.
var unindentedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[^\w\s#-]*(\w[\w.-]*)`) })

// classifyFile reports whether data, from a file that --config did not name, is Ripple's and not another
// program's: most of its keys are settings or misspellings of them, or half are and one is "store".
// hasSetting reports whether any key is exactly a setting.
func classifyFile(data []byte, settings []string) (isOwn, hasSetting bool) {
	keys, matchCount := listTopLevelKeys(data), 0
	for _, key := range keys {
		isSetting := slices.Contains(settings, key)
		if isSetting || diag.FindNearestName(key, slices.Values(settings)) != "" {
			matchCount++
		}
		hasSetting = hasSetting || isSetting
	}
	return 2*matchCount > len(keys) || 2*matchCount == len(keys) && slices.Contains(keys, "store"), hasSetting
}

// listTopLevelKeys returns the keys of the mapping in data. If data is not a valid mapping, it approximates them.
func listTopLevelKeys(data []byte) (keys []string) {
	if root, diagnostics := yamltree.Parse(data); len(diagnostics) == 0 && root.Kind == yamltree.Map {
		for key := range root.Entries() {
			keys = append(keys, key.Text)
		}
		return keys
	}
	// Removing NUL bytes makes the keys of a UTF-16 file match.
	for _, match := range unindentedWord().FindAllSubmatch(bytes.ReplaceAll(data, []byte{0}, nil), -1) {
		keys = append(keys, string(match[1]))
	}
	return keys
}
