package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// itemKeys has, for each setting that is a list of mappings, the keys of an item. The first is required.
var itemKeys = map[string][]string{
	"repositories":         {"url", "name", "systems"},
	"repositories.systems": {"path", "name"},
}

// validateFile reports each error in data with its position, which Viper does not. It quotes no value, which may be a secret.
func validateFile(path string, data []byte, keys []string) error {
	root, diagnostics := yamltree.Parse(data)
	if len(diagnostics) > 0 {
		return fmt.Errorf("%s:%d:%d: %s", path, diagnostics[0].Line, diagnostics[0].Column, strings.ReplaceAll(string(diagnostics[0].Name), "_", " "))
	}
	v := validator{path: path}
	if root.Kind != yamltree.Map && root.Kind != yamltree.Null {
		v.addError(root.Pos, "expected a mapping of settings")
	}
	slices.Sort(keys)
	v.checkMapping(root, "", keys)
	return errors.Join(v.errs...)
}

type validator struct {
	path string
	errs []error
}

func (v *validator) addError(pos diag.Pos, format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf("%s:%d:%d: %s", v.path, pos.Line, pos.Column, fmt.Sprintf(format, args...)))
}

// checkMapping checks a mapping that may have keys. prefix is the dotted path of its setting.
func (v *validator) checkMapping(mapping *yamltree.Node, prefix string, keys []string) {
	for key, value := range mapping.Entries() {
		if !slices.Contains(keys, key.Text) {
			v.addError(key.Pos, "unknown setting %q: %s", key.Text, diag.SuggestName(key.Text, slices.Values(keys), "the settings are "+strings.Join(keys, ", ")))
			continue
		}
		setting, items := prefix+key.Text, []yamltree.Node{*value}
		if value.Kind == yamltree.List {
			items = value.Items
		}
		for _, item := range items {
			switch nestedKeys := itemKeys[setting]; {
			case nestedKeys != nil && value.Kind != yamltree.Null:
				if required := item.Get(nestedKeys[0]); value.Kind != yamltree.List || required == nil || required.Kind == yamltree.Null {
					v.addError(item.Pos, "%s takes a list of mappings, each with the key %q", setting, nestedKeys[0])
				}
				v.checkMapping(&item, setting+".", nestedKeys)
			case item.Kind != yamltree.String && item.Kind != yamltree.Null:
				// YAML would turn the password 0x10 into 16, and the timeout 30 into nanoseconds.
				v.addError(item.Pos, "%s takes text: put it in quotes, and write a duration with its unit, as in 30s", setting)
			}
		}
	}
}
