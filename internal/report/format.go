package report

import (
	"cmp"
	"io"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/query/api"
)

// Format is an entry of the format registry. A writer is nil if the format does not support that result.
type Format struct {
	Name              string
	WriteDiff         func(*Review, io.Writer) error
	WriteCheck        func(*Check, io.Writer) error
	WriteCompileError func(*CompileError, io.Writer) error
	WriteImpact       func(*Impact, io.Writer) error
	WriteTrace        func(*Trace, io.Writer) error
	WriteReleaseNotes func(io.Writer, api.ReleaseNotes) error
	WriteSystemMap    func(io.Writer, api.Page[api.MappedSystem]) error
	// IsESS is set for ESS's formats, which cover scenarios only on request, and whose file paths are
	// relative to the working directory instead of the repository root.
	IsESS bool
	// IsList is set if the format prints only names, and so needs no Explanation.
	IsList bool
}

// formats is the registry. The first entry is the default.
var formats = []Format{
	{
		Name: "text", IsESS: true, WriteCheck: (*Check).writeText,
		WriteDiff: (*Review).writeText, WriteCompileError: (*CompileError).writeText, WriteImpact: (*Impact).writeText, WriteTrace: (*Trace).writeText,
	},
	{
		Name: "json", IsESS: true, WriteReleaseNotes: writeIndentedJSON[api.ReleaseNotes], WriteCheck: (*Check).writeESSJSON,
		WriteDiff: (*Review).writeESSJSON, WriteCompileError: (*CompileError).writeJSON, WriteImpact: (*Impact).writeESSJSON, WriteTrace: (*Trace).writeJSON,
	},
	{
		Name: "ripple-json", WriteCheck: (*Check).writeRippleJSON,
		WriteDiff: (*Review).writeRippleJSON, WriteCompileError: (*CompileError).writeJSON, WriteImpact: (*Impact).writeRippleJSON, WriteTrace: (*Trace).writeJSON,
	},
	{
		Name: "markdown", WriteReleaseNotes: writeReleaseMarkdown, WriteCheck: (*Check).writeMarkdown,
		WriteDiff: (*Review).writeMarkdown, WriteCompileError: (*CompileError).writeMarkdown, WriteImpact: (*Impact).writeMarkdown,
	},
	newFindingsFormat("github", writeGitHub),
	newFindingsFormat("gitlab", writeGitLab),
	newFindingsFormat("junit", writeJUnit),
	newFindingsFormat("sarif", writeSARIF),
	newDiagramFormat("mermaid", (*diagram).writeMermaid),
	newDiagramFormat("dot", (*diagram).writeDot),
	{Name: "list", IsList: true, WriteImpact: (*Impact).writeList},
	{Name: "ids", IsList: true, WriteImpact: (*Impact).writeIDs},
}

// newFindingsFormat returns a CI format, which writes changes and diagnostics as findings.
func newFindingsFormat(name string, write func(io.Writer, []Finding) error) Format {
	return Format{
		Name:              name,
		WriteDiff:         func(r *Review, w io.Writer) error { return write(w, r.listFindings()) },
		WriteCheck:        func(c *Check, w io.Writer) error { return write(w, c.listFindings()) },
		WriteCompileError: func(e *CompileError, w io.Writer) error { return write(w, e.listFindings()) },
	}
}

// newDiagramFormat returns a format that draws an impact or a map of systems.
func newDiagramFormat(name string, write func(*diagram, io.Writer) error) Format {
	return Format{
		Name:           name,
		WriteImpact:    func(r *Impact, w io.Writer) error { return write(r.buildDiagram(), w) },
		WriteSystemMap: func(w io.Writer, page api.Page[api.MappedSystem]) error { return write(buildMapDiagram(page), w) },
	}
}

// FindFormat returns the format with the given name, or the default for "". An unknown format has no writers.
func FindFormat(name string) Format {
	name = cmp.Or(name, formats[0].Name)
	return *cmp.Or(sliceutil.Find(formats, func(f Format) bool { return f.Name == name }), &Format{Name: name})
}

// ListFormats returns the names of the formats that keep accepts, in registry order.
func ListFormats[Name ~string](keep func(Format) bool) []Name {
	return sliceutil.Map(sliceutil.Filter(formats, keep), func(f Format) Name { return Name(f.Name) })
}

// Resolve returns the format to use for a result. ESS's JSON cannot express the strict rules or a what-if.
func (f Format) Resolve(rules delta.Rules, isWhatIf bool) Format {
	if f.Name == "json" && (rules == delta.Strict || isWhatIf) {
		return FindFormat("ripple-json")
	}
	return f
}

// NeedsScenarios reports whether an impact report in this format requires scenarios. list is Impact.List.
func (f Format) NeedsScenarios(list string) bool {
	return !f.IsESS && (!f.IsList || cmp.Or(list, ListScenarios) == ListScenarios)
}
