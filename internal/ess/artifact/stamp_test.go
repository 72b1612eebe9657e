package artifact_test

import (
	"regexp"
	"strings"
	"testing"

	"ripple/internal/ess/artifact"
)

func TestReadStamp(t *testing.T) {
	modelDigest, contract := strings.Repeat("a", 64), "slice-sha256/2:"+strings.Repeat("b", 64)
	formatStampLines := func(linePrefix string) string {
		return linePrefix + "generated from shop v1\n" + linePrefix + "model digest " + modelDigest + "\n" +
			linePrefix + "contract digest " + contract + "\n" + linePrefix + "do not edit: regenerate with `ess generate`\n"
	}
	keys := `"system": "shop", "specification_version": "v1", "source_digest": "` + modelDigest + `", "contract_digest": "` + contract + `"`
	markdown := "<!--\n" + formatStampLines("") + "-->\n"
	openAPI := formatStampLines("# ") + "openapi: 3.1.0\ninfo:\n  x-ess-provenance: {" + keys + "}\n"
	schema := `{"title": "T", "x-ess-provenance": {` + keys + `, "regenerate": "ess generate"}}`
	license := "MIT\n\n--\nVendored.\n" + formatStampLines("")
	edit := func(text, original, replacement string) string {
		return strings.Replace(text, original, replacement, 1)
	}

	modelDigestPattern := regexp.MustCompile(`(?m)^.*model digest a+\r?\n|"(source|spec)_digest": "a+", `)

	for name, text := range map[string]string{
		"docs-ir/document.json": `{"format": "ess-docs/1", "pages": [{"id": "index", "provenance": {"provenance": {` + keys + `}}}]}`,
		"Markdown":              markdown + "\n# Title\n",
		"a later comment":       markdown + "<!--\nnotes\n-->\n",
		"HTML":                  "<!DOCTYPE html>\n<!--\n" + formatStampLines("  ") + "-->\n<html>",
		"CSS":                   "/*\n" + formatStampLines(" * ") + " */\nbody {}",
		"Rust":                  formatStampLines("// ") + "\n//! Docs\nfn main() {}",
		"Cargo manifest":        formatStampLines("# ") + "\n[workspace]\n",
		"OpenAPI":               openAPI,
		"JSON Schema":           schema,
		"plan":                  `{"provenance": {` + keys + `}}`,
		"keys at the root":      "{" + edit(keys, "source_digest", "spec_digest") + "}",
		"mermaid.LICENSE":       license,
		"leading whitespace":    "\n\n  " + markdown,
		"saved on Windows":      "\ufeff" + strings.ReplaceAll(openAPI, "\n", "\r\n"),
	} {
		if actual := artifact.ReadStamp(name, []byte(text)); actual != contract {
			t.Errorf("%s: read %q", name, actual)
		}
		current := modelDigestPattern.ReplaceAllString(text, "")
		if actual := artifact.ReadStamp(name, []byte(current)); actual != contract || strings.Contains(current, modelDigest) {
			t.Errorf("%s without a model digest: read %q from %q", name, actual, current)
		}
	}
	for name, text := range map[string]string{
		"empty":                  "",
		"no stamp":               "{}",
		"in the body":            "# Title\n\n" + markdown,
		"license form elsewhere": license,
		"no rule.LICENSE":        edit(license, "--\n", ""),
		"unclosed":               edit(markdown, "-->", ""),
		"missing line":           edit(markdown, "generated from shop v1\n", ""),
		"extra line":             edit(markdown, "do not", "compiler 1\ndo not"),
		"extra line comment":     formatStampLines("// ") + "// more\n",
		"out of order":           edit(edit(markdown, "contract digest", "model digest"), "model digest", "contract digest"),
		"second stamp":           markdown + "\n" + markdown,
		"upper case":             edit(markdown, "aa", "AA"),
		"short digest":           edit(markdown, "bb", "b"),
		"prefixed model digest":  edit(markdown, "model digest ", "model digest slice-sha256/2:"),
		"unknown profile":        edit(markdown, "sha256/2", "sha256/3"),
		"no structured copy":     formatStampLines("# ") + "openapi: 3.1.0\n",
		"copy disagrees":         edit(openAPI, `"v1"`, `"v2"`),
		"repeated YAML key":      openAPI + "openapi: 3.0.0\n",
		"repeated JSON key":      edit(schema, `"title": "T"`, `"$defs": {"a": 1, "a": 2}`),
		"documentation data":     edit(schema, `"title": "T"`, `"format": "ess-docs/1"`),
		"two copies":             edit(schema, `"title": "T"`, `"provenance": {`+keys+`}`),
		"both model digests":     edit(schema, `"system"`, `"spec_digest": "`+modelDigest+`", "system"`),
		"empty model digest":     edit(schema, modelDigest, ""),
		"one model digest":       edit(openAPI, "# model digest "+modelDigest+"\n", ""),
		"no contract digest":     edit(schema, "contract_digest", "digest"),
		"blank system":           edit(schema, `"shop"`, `" "`),
		"no regenerate":          edit(schema, `"regenerate"`, `"note"`),
	} {
		if actual := artifact.ReadStamp(name, []byte(text)); actual != "" {
			t.Errorf("%s: read %q from an unreadable stamp", name, actual)
		}
	}
}
