package report

import (
	"cmp"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifFingerprints struct {
	RippleID string `json:"rippleId/v1"`
	// LineHash is the only one by which GitHub identifies an alert across commits.
	LineHash string `json:"primaryLocationLineHash"`
}

type sarifResult struct {
	RuleID              string             `json:"ruleId"`
	Level               string             `json:"level"`
	Message             sarifText          `json:"message"`
	Locations           []sarifLocation    `json:"locations"`
	PartialFingerprints sarifFingerprints  `json:"partialFingerprints"`
	Suppressions        []sarifSuppression `json:"suppressions"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

// writeSARIF writes a SARIF 2.1.0 log with the properties that GitHub code scanning requires. A waived change
// is a suppressed result. The others have an empty list, since SARIF requires the key on all results or none.
func writeSARIF(w io.Writer, findings []Finding) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	driver := &run.Tool.Driver
	driver.Name = "Ripple"
	// A message reads [text](target) as a link and {0} as a placeholder.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for i := range findings {
		f := &findings[i]
		rule := newSARIFRule(f)
		if !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		var location sarifLocation
		span := f.getRequiredSpan()
		location.Physical.Artifact.URI = formatFileURI(span.File)
		location.Physical.Region = sarifRegion{span.Line, span.Column, span.EndLine, cmp.Or(f.EndColumn, span.Column+1)}
		result := sarifResult{
			RuleID: f.Rule, Level: [...]string{Notice: "note", Warning: "warning", Error: "error"}[f.Severity],
			Message: sarifText{literal.Replace(f.formatMessage())}, Locations: []sarifLocation{location},
			PartialFingerprints: sarifFingerprints{f.computeFingerprint(), f.computeFingerprint()[:16] + ":1"},
		}
		if f.SuppressionReason != "" {
			result.Suppressions = []sarifSuppression{{"external", f.SuppressionReason}}
		}
		run.Results = append(run.Results, result)
	}
	return writeIndentedJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// newSARIFRule describes the rule of f. The rule of a change is CATEGORY/KIND, and that of a diagnostic has no slash.
func newSARIFRule(f *Finding) sarifRule {
	name := strings.NewReplacer("/", ": ", "-", " ", "_", " ").Replace(f.Rule)
	description := "The specification has a change of the kind " + f.Rule + "."
	help := "If the change fails the gate, review it with the owners of its callers, readers and stored data. " +
		"Make it compatible, or record their approval with `ripple ack`."
	switch {
	case f.Rule == rejectionRule:
		description, help = "Ripple could not compare the revisions.", "Correct the cause that the message names, and run the check again."
	case !strings.Contains(f.Rule, "/"):
		description, help = "The specification does not compile: "+name+".", "Correct the source at this location. `ripple compile` prints every diagnostic."
	}
	return sarifRule{f.Rule, sarifText{name}, sarifText{description}, sarifText{help}}
}

func formatFileURI(file string) string {
	uri := url.URL{Path: file}
	if filepath.IsAbs(file) {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	}
	return uri.String()
}
