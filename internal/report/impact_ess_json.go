package report

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/ess/model"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

type essWholeReason struct {
	Reason    impact.WholeReason `json:"reason"`
	Change    string             `json:"change,omitempty"`
	Construct model.Ref          `json:"construct,omitzero"`
}

type essChurn struct {
	Changes              int  `json:"semantic_changes_total"`
	Changed              int  `json:"semantic_elements_directly_changed"`
	Direct               int  `json:"semantic_elements_directly_dependent"`
	Transitive           int  `json:"semantic_elements_transitively_impacted"`
	Components           int  `json:"components_impacted"`
	Grants               int  `json:"actor_grants_changed"`
	Scenarios            *int `json:"conformance_scenarios_total,omitzero"`
	ScenariosInvalidated *int `json:"conformance_scenarios_invalidated,omitzero"`
	Artifacts            int  `json:"generated_artifacts_total"`
	ArtifactsOwed        int  `json:"generated_artifacts_owed"`
	Unfollowed           int  `json:"generated_artifacts_unfollowed"`
}

// writeESSJSON streams ess-impact/3 to w.
func (r *Impact) writeESSJSON(w io.Writer) error {
	document, err := r.Delta.Document(false)
	if err != nil {
		return err
	}
	result := r.Result
	j := &essJSONWriter{out: newBufferedWriter(w), result: result, paths: r.Explanation.Paths(), encodedNodes: map[nodeAtDepth]string{}}
	j.openBracket("{")
	j.writeField("format", "ess-impact/3")
	j.writeField("delta", document)
	churn := result.Churn()
	counts := essChurn{
		Changes: len(result.Causes), Changed: churn.Changed, Direct: churn.Direct, Transitive: churn.Transitive,
		Components: churn.Components, Grants: churn.Grants,
		Artifacts: result.Artifacts.Total, ArtifactsOwed: len(result.Artifacts.Items), Unfollowed: len(result.Unfollowed),
	}
	if r.Provenance != nil {
		j.writeField("suite", r.Provenance.JSON)
	}
	j.writeReasons("impacts", j.paths.Constructs(), false)
	if r.Provenance != nil {
		counts.Scenarios, counts.ScenariosInvalidated = &result.Scenarios.Total, new(len(result.Scenarios.Items))
		j.writeOwed("invalidation", "invalidates", result.Scenarios.Whole, j.writeScenarios)
	}
	j.writeOwed("artifacts", "answer", result.Artifacts.Whole, func() { j.writeArtifacts(r.listArtifactEntries()) })
	j.writeField("churn", counts)
	j.closeBracket("}")
	writeStrings(j.out, "\n")
	return cmp.Or(j.err, j.out.Flush())
}

// essJSONWriter writes the document's structure and paths directly, and caches each node's encoding.
// The format repeats every path in full, so nearly all bytes are repetitions of a few nodes.
type essJSONWriter struct {
	out          *bufio.Writer
	result       *impact.Result
	paths        *impact.Paths
	encodedNodes map[nodeAtDepth]string
	depth        int
	isEmpty      bool // the innermost object or array has no member yet
	err          error

	lastCause *impact.Cause
	causeID   []byte
}

type nodeAtDepth struct {
	id    graph.ID
	depth int32
}

// memberSeparator ends a member and indents the next. It is sliced to the current depth.
const memberSeparator = ",\n                    "

func (j *essJSONWriter) openBracket(bracket string) {
	writeStrings(j.out, bracket)
	j.depth, j.isEmpty = j.depth+1, true
}

func (j *essJSONWriter) closeBracket(bracket string) {
	if j.depth--; !j.isEmpty {
		writeStrings(j.out, memberSeparator[1:2+2*j.depth])
	}
	writeStrings(j.out, bracket)
	j.isEmpty = false
}

// startMember writes the separator before a member, then parts.
func (j *essJSONWriter) startMember(parts ...string) {
	separator := memberSeparator[:2+2*j.depth]
	if j.isEmpty {
		separator = separator[1:]
	}
	j.isEmpty = false
	writeStrings(j.out, separator)
	writeStrings(j.out, parts...)
}

func (j *essJSONWriter) encodeValue(value any) string {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.WithIndentPrefix(strings.Repeat("  ", j.depth)))
	j.err = cmp.Or(j.err, err)
	return string(text)
}

func (j *essJSONWriter) writeField(key string, value any) {
	j.startMember(`"`, key, `": `, j.encodeValue(value))
}

func (j *essJSONWriter) writeStringField(key, value string) {
	j.startMember(`"`, key, `": `, string(model.Quote(value)))
}

func (j *essJSONWriter) writeNodeField(key string, id graph.ID) {
	cacheKey := nodeAtDepth{id, int32(j.depth)}
	text, known := j.encodedNodes[cacheKey]
	if !known {
		text = j.encodeValue(j.result.Node(id).Ref)
		j.encodedNodes[cacheKey] = text
	}
	j.startMember(key, text)
}

// writeOwed writes the scenario or artifact object under key: the reason if whole is set, else writeNarrowed's fields.
func (j *essJSONWriter) writeOwed(key, tag string, whole *impact.Whole, writeNarrowed func()) {
	j.startMember(`"`, key, `": `)
	j.openBracket("{")
	if whole != nil {
		j.writeStringField(tag, "whole")
		j.writeField("because", essWholeReason(*whole))
	} else {
		j.writeStringField(tag, "narrowed")
		writeNarrowed()
	}
	j.closeBracket("}")
}

func (j *essJSONWriter) writeScenarios() {
	j.startMember(`"scenarios": `)
	j.openBracket("{")
	for _, item := range j.result.Scenarios.Items.Ordered() {
		j.startMember(string(model.Quote(item.Node.Name())), ": ")
		j.openBracket("{")
		j.writeReasons("reasons", j.paths.Of(item), false)
		j.closeBracket("}")
	}
	j.closeBracket("}")
}

func (j *essJSONWriter) writeArtifacts(entries impact.Items) {
	j.startMember(`"owed": `)
	j.openBracket("[")
	for _, item := range entries {
		j.startMember()
		j.openBracket("{")
		id := item.Node.Artifact()
		if j.writeStringField("artifact", id.Kind.String()); id.Path != "" {
			j.writeStringField("path", id.Path)
		}
		if finding := item.Finding; finding == nil {
			j.writeStringField("owed", "slice-moved")
			j.writeReasons("reasons", j.paths.Of(item), true)
		} else if j.writeStringField("owed", string(finding.Obligation)); finding.Expected != "" {
			j.writeStringField("committed", finding.Committed)
			j.writeStringField("expected", finding.Expected)
		}
		j.closeBracket("}")
	}
	j.closeBracket("]")
}

func (j *essJSONWriter) writeReasons(key string, reasons iter.Seq[impact.Reason], isArtifact bool) {
	if hasWriteFailed(j.out) {
		return
	}
	j.startMember(`"`, key, `": `)
	j.openBracket("[")
	for reason := range reasons {
		j.startMember()
		if j.writePath(essPath{reason, isArtifact}); hasWriteFailed(j.out) {
			break
		}
	}
	j.closeBracket("]")
}

func (j *essJSONWriter) writePath(path essPath) {
	if path.Cause != j.lastCause {
		j.lastCause = path.Cause
		j.causeID, _ = jsontext.AppendQuote(j.causeID[:0], path.Cause.ID) // invalid UTF-8 is replaced
	}
	j.openBracket("{")
	j.startMember(`"change": `)
	_, _ = j.out.Write(j.causeID) // the writer keeps its first error for Flush
	j.writeNodeField(`"target": `, path.getTarget())
	j.startMember(`"class": "`, impact.DistanceClass(len(path.Path)), `"`)
	j.startMember(`"edges": `)
	j.openBracket("[")
	for i := range path.Path {
		edge := path.getEdge(i)
		j.startMember()
		j.openBracket("{")
		j.writeNodeField(`"dependent": `, edge.From)
		j.startMember(`"relation": "`, edge.Relation.String(), `"`)
		j.writeNodeField(`"dependency": `, edge.To)
		j.closeBracket("}")
	}
	j.closeBracket("]")
	j.closeBracket("}")
}
