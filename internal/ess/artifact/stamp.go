package artifact

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// stamp is the provenance of a generated file. ESS 0.89.0 and later omit the model digest.
type stamp struct {
	system, version, modelDigest, contractDigest string
	hasModelDigest                               bool
}

const (
	stampPrefix         = "generated from "
	documentationFormat = "ess-docs/1"
)

// ReadStamp returns the contract digest that a generated file is stamped with, or "" if its stamp is unreadable.
// It reads a stamp only at the location where a generator writes it, never from the body.
func ReadStamp(path string, data []byte) string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	var found stamp
	switch {
	case strings.HasSuffix(path, ".LICENSE"):
		found = readLicenseStamp(text)
	case path == documentFileName || strings.HasSuffix(path, "/"+documentFileName):
		found = readDocumentationStamp(text)
	default:
		found = readLeadingStamp(strings.TrimPrefix(strings.TrimSpace(text), "<!DOCTYPE html>\n"))
	}
	if _, err := model.ParseHash(found.modelDigest); found.hasModelDigest && err != nil {
		return ""
	}
	_, contractErr := model.ParseHash(strings.TrimPrefix(found.contractDigest, slicePrefix))
	if contractErr != nil || strings.TrimSpace(found.system) == "" || strings.TrimSpace(found.version) == "" {
		return ""
	}
	return found.contractDigest
}

// readLicenseStamp reads the stamp that ends a license, after a "--" line and one line of description.
func readLicenseStamp(text string) stamp {
	const separator = "\n--\n"
	index := strings.LastIndex(text, separator)
	if index < 0 {
		return stamp{}
	}
	return parseCommentStamp(strings.Split(strings.TrimSpace(text[index+len(separator):]), "\n")[1:])
}

// readDocumentationStamp reads the stamp of an ess-docs/1 document: that of its index page, which
// depends on the whole model.
func readDocumentationStamp(text string) stamp {
	var documentation struct {
		Format string `json:"format"`
		Pages  []struct {
			ID     string `json:"id"`
			Sliced struct {
				Provenance provenance `json:"provenance"`
			} `json:"provenance"`
		} `json:"pages"`
	}
	if json.Unmarshal([]byte(text), &documentation) != nil || documentation.Format != documentationFormat {
		return stamp{}
	}
	for _, page := range documentation.Pages {
		if page.ID == "index" {
			return page.Sliced.Provenance.toStamp()
		}
	}
	return stamp{}
}

// readLeadingStamp reads the stamp in the opening comment of text, or its structured stamp if it has no comment.
// A YAML file must have both, and they must be equal.
func readLeadingStamp(text string) stamp {
	first := parseLeadingComment(text)
	if first.lines == nil {
		return parseStructuredStamp(text)
	}
	if second := parseLeadingComment(first.body); len(second.lines) > 0 && strings.HasPrefix(second.lines[0], stampPrefix) {
		return stamp{}
	}
	found := parseCommentStamp(first.lines)
	isManifest := strings.HasPrefix(first.body, "[workspace]") || strings.HasPrefix(first.body, "[package]")
	if first.linePrefix == "# " && !isManifest && parseStructuredStamp(first.body) != found {
		return stamp{}
	}
	return found
}

// comment is the comment that opens a text, without its delimiters, and the body that follows it.
type comment struct {
	linePrefix string
	lines      []string
	body       string
}

func parseLeadingComment(text string) comment {
	text = strings.TrimSpace(text)
	for _, block := range []struct{ open, lead, end string }{{"<!--\n", "", "-->"}, {"/*\n", "*", "*/"}} {
		if inner, opens := strings.CutPrefix(text, block.open); opens {
			return parseBlockComment(inner, block.lead, block.end)
		}
	}
	var c comment
	for _, linePrefix := range []string{"// ", "# "} {
		for c.body = text; strings.HasPrefix(c.body, linePrefix); {
			var line string
			line, c.body, _ = strings.Cut(c.body[len(linePrefix):], "\n")
			c.lines = append(c.lines, line)
		}
		if c.lines != nil {
			return comment{linePrefix, c.lines, strings.TrimSpace(c.body)}
		}
	}
	return c
}

// parseBlockComment parses inner, the text after an opening delimiter. An unclosed comment has no lines.
func parseBlockComment(inner, linePrefix, end string) comment {
	c := comment{linePrefix: linePrefix, lines: []string{}}
	inner, body, closed := strings.Cut(inner, end)
	if !closed {
		return c
	}
	for line := range strings.Lines(strings.TrimRight(inner, " \t")) {
		c.lines = append(c.lines, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), linePrefix)))
	}
	c.body = body
	return c
}

// getCommentPattern returns the pattern of the lines of a comment stamp.
var getCommentPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^" + stampPrefix + `(\S+) (.*)\n(model digest (.*)\n)?contract digest (.*)\ndo not edit: regenerate with ` + "`.*`$")
})

func parseCommentStamp(lines []string) stamp {
	match := getCommentPattern().FindStringSubmatch(strings.Join(lines, "\n"))
	if match == nil {
		return stamp{}
	}
	return stamp{system: match[1], version: match[2], hasModelDigest: match[3] != "", modelDigest: match[4], contractDigest: match[5]}
}

// provenance is the structured copy of a stamp.
type provenance struct {
	System         string  `json:"system"`
	Version        string  `json:"specification_version"`
	SourceDigest   *string `json:"source_digest"`
	SpecDigest     *string `json:"spec_digest"`
	ContractDigest *string `json:"contract_digest"`
	Regenerate     string  `json:"regenerate"`
}

// document declares the locations in a JSON or YAML file that may contain a structured stamp.
type document struct {
	provenance
	Format     string      `json:"format"`
	Provenance *provenance `json:"provenance"`
	Extension  *provenance `json:"x-ess-provenance"`
	Info       struct {
		Extension *provenance `json:"x-ess-provenance"`
	} `json:"info"`
}

// parseStructuredStamp returns the only structured stamp in the JSON or YAML text, or the zero stamp.
func parseStructuredStamp(text string) stamp {
	doc, readable := readDocument(text)
	if !readable || doc.Format == documentationFormat || doc.Extension != nil && doc.Extension.Regenerate == "" {
		return stamp{}
	}
	var copies []*provenance
	if doc.SourceDigest != nil || doc.SpecDigest != nil || doc.ContractDigest != nil {
		copies = append(copies, &doc.provenance)
	}
	for _, p := range []*provenance{doc.Provenance, doc.Extension, doc.Info.Extension} {
		if p != nil {
			copies = append(copies, p)
		}
	}
	if len(copies) != 1 {
		return stamp{}
	}
	return copies[0].toStamp()
}

func (p *provenance) toStamp() stamp {
	if p.ContractDigest == nil || p.SourceDigest != nil && p.SpecDigest != nil {
		return stamp{}
	}
	found := stamp{system: p.System, version: p.Version, contractDigest: *p.ContractDigest}
	if modelDigest := cmp.Or(p.SourceDigest, p.SpecDigest); modelDigest != nil {
		found.modelDigest, found.hasModelDigest = *modelDigest, true
	}
	return found
}

// readDocument reads JSON or YAML. Both readers reject a duplicate key at any depth.
func readDocument(text string) (doc document, readable bool) {
	if strings.HasPrefix(text, "{") {
		err := json.Unmarshal([]byte(text), &doc)
		return doc, err == nil
	}
	root, diagnostics := yamltree.ParseWithLimit(MaxFileSize, []byte(text))
	if len(diagnostics) > 0 || root == nil {
		return doc, false
	}
	doc.provenance, doc.Format = *readYAMLProvenance(root), getYAMLText(root.Get("format"))
	doc.Provenance, doc.Extension = readYAMLProvenance(root.Get("provenance")), readYAMLProvenance(root.Get("x-ess-provenance"))
	doc.Info.Extension = readYAMLProvenance(root.Get("info").Get("x-ess-provenance"))
	return doc, true
}

func readYAMLProvenance(n *yamltree.Node) *provenance {
	if n == nil {
		return nil
	}
	optional := func(key string) *string {
		if value := n.Get(key); value != nil {
			return &value.Text
		}
		return nil
	}
	return &provenance{
		System: getYAMLText(n.Get("system")), Version: getYAMLText(n.Get("specification_version")),
		SourceDigest: optional("source_digest"), SpecDigest: optional("spec_digest"),
		ContractDigest: optional("contract_digest"), Regenerate: getYAMLText(n.Get("regenerate")),
	}
}

func getYAMLText(n *yamltree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}
