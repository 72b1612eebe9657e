package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"ripple/internal/base/diag"
)

// writeGitHub writes workflow commands, which GitHub Actions shows on the changed lines.
func writeGitHub(w io.Writer, findings []Finding) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for i := range findings {
		f := &findings[i]
		var location string
		if f.Span.Line > 0 {
			location = fmt.Sprintf("file=%s,line=%d,col=%d,", property.Replace(diag.SanitizeLine(f.Span.File)), f.Span.Line, f.Span.Column)
		}
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n", [...]string{Notice: "notice", Warning: "warning", Error: "error"}[f.Severity],
			location, property.Replace(diag.SanitizeLine(f.Details[0])), data.Replace(f.formatMessage()))
	}
	return out.Flush()
}

type codeQualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report, which a merge request shows on the changed lines.
func writeGitLab(w io.Writer, findings []Finding) error {
	issues := make([]codeQualityIssue, len(findings))
	for i := range findings {
		f, issue := &findings[i], &issues[i]
		issue.Description = strings.ReplaceAll(f.formatMessage(), "\n", " · ")
		issue.CheckName, issue.Fingerprint = f.Rule, f.computeFingerprint()
		issue.Severity = [...]string{Notice: "info", Warning: "minor", Error: "blocker"}[f.Severity]
		span := f.getRequiredSpan()
		issue.Location.Path, issue.Location.Lines.Begin = span.File, span.Line
	}
	return writeIndentedJSON(w, issues)
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Suite   struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitFailure `xml:"failure"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes one test case for each finding. An error is a failure.
func writeJUnit(w io.Writer, findings []Finding) error {
	var document junitSuites
	suite := &document.Suite
	for i := range findings {
		f := &findings[i]
		testCase := junitCase{
			Name: diag.SanitizeLine(f.ID), ClassName: diag.SanitizeLine(f.Group), File: diag.SanitizeLine(f.Span.File), Line: f.Span.Line, Output: f.formatMessage(),
		}
		if f.Span.Line > 0 {
			testCase.Output = diag.SanitizeLine(f.Span.String()) + ": " + testCase.Output
		}
		if f.Severity == Error {
			testCase.Failure, testCase.Output = &junitFailure{diag.SanitizeLine(f.Title), f.Rule, testCase.Output}, ""
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	if len(findings) == 0 { // Jenkins fails a report without a case
		suite.Cases = []junitCase{{Name: "no semantic change", ClassName: "ripple"}}
	}
	suite.Name, suite.Tests = "ripple", len(suite.Cases)
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
