package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"ripple/internal/base/diag"
	"ripple/internal/delta"
	"ripple/internal/graph"
	"ripple/internal/impact"
)

// writeText writes ESS's text report. A what-if, which ESS lacks, is written nearest first.
func (r *Impact) writeText(w io.Writer) error {
	out := newBufferedWriter(w)
	if r.WhatIf {
		r.writeWhatIfText(out)
		r.writeDependentsText(out)
		return out.Flush()
	}
	if err := WriteDeltaText(out, r.Delta, false, false, r.listResidualLines); err != nil {
		return err
	}
	result := r.Result
	fmt.Fprintln(out)
	if p := r.Provenance; p != nil {
		writeLine(out, "suite %s %s (%s): %s%s", p.System, p.SpecificationVersion, p.SpecDigest, formatScenarioCount(result), r.formatESSCount())
	}
	fmt.Fprintf(out, "%s\n%s\n", formatConstructCount(result), formatArtifactCount(result))
	if len(result.Unfollowed) > 0 {
		fmt.Fprintln(out, formatUnfollowedCount(result))
	}
	fmt.Fprintln(out)
	text := essTextWriter{out, result, r.Explanation.Paths()}
	if r.Provenance != nil {
		text.writeOwed("scenario", result.Scenarios.Whole, result.Scenarios.Items.Ordered())
		fmt.Fprintln(out)
		if r.Delta.Rules == delta.Strict {
			text.writeNewScenarios()
		}
	}
	fmt.Fprintln(out, "artifacts owed regeneration:")
	text.writeOwed("artifact", result.Artifacts.Whole, r.listArtifactEntries())
	if r.Delta.Rules == delta.Strict {
		r.writeDependentsText(out)
	}
	return out.Flush()
}

// listResidualLines returns, under the strict rules, the location of each residual difference of the change at index.
func (r *Impact) listResidualLines(index int) (lines []string) {
	if r.Delta.Rules == delta.Strict {
		for _, difference := range r.Delta.Changes[index].Differences {
			lines = append(lines, "differs in "+difference.String())
		}
	}
	if r.Result.Causes[index].DescribeResidual() != "" {
		lines = append(lines, "the strict rules count this as a change to these declarations only, so it does not make the result whole")
	}
	return lines
}

func formatConstructCount(result *impact.Result) string {
	churn := result.Churn()
	return fmt.Sprintf("%d construct(s) reached: %d changed, %d depend on one directly, %d through another",
		len(result.Constructs), churn.Changed, churn.Direct, churn.Transitive)
}

func formatScenarioCount(result *impact.Result) string {
	return fmt.Sprintf("%d of %d scenario(s) owed again", len(result.Scenarios.Items), result.Scenarios.Total)
}

func formatArtifactCount(result *impact.Result) string {
	return fmt.Sprintf("%d of %d generated artifact(s) owed regeneration", len(result.Artifacts.Items), result.Artifacts.Total)
}

func formatUnfollowedCount(result *impact.Result) string {
	return fmt.Sprintf("%d committed file(s) that the inventory cannot follow", len(result.Unfollowed))
}

func describeNoneReached(noun string) string {
	return "no " + noun + " was reached, which does not vouch for any earlier result"
}

type essTextWriter struct {
	out    *bufio.Writer
	result *impact.Result
	paths  *impact.Paths
}

func (t essTextWriter) writeOwed(noun string, whole *impact.Whole, items impact.Items) {
	switch {
	case whole != nil:
		fmt.Fprintf(t.out, "  every %s is owed\n  %s\n", noun, diag.SanitizeLine(whole.String()))
		return
	case len(items) == 0:
		fmt.Fprintf(t.out, "  %s\n", describeNoneReached(noun))
	}
	for _, item := range items {
		name, isArtifact := item.Node.Name(), item.Node.Class == graph.Artifact
		if isArtifact {
			name = item.Node.Artifact().String()
		}
		writeStrings(t.out, "  ", diag.SanitizeLine(name), "\n")
		if item.Finding != nil {
			writeLine(t.out, "    %s", item.Finding.String())
			continue
		}
		for reason := range t.paths.Of(item) {
			t.writePath(essPath{reason, isArtifact})
		}
		if hasWriteFailed(t.out) {
			return
		}
	}
}

// writeNewScenarios writes the revised and new scenarios, which ESS's report lacks.
func (t essTextWriter) writeNewScenarios() {
	if len(t.result.NewScenarios) == 0 {
		return
	}
	writeStrings(t.out, "revised or new scenarios:\n")
	for _, item := range t.result.NewScenarios.Ranked() {
		writeStrings(t.out, "  ", diag.SanitizeLine(item.Node.Name()), "\n    ", item.Label.String(), "\n")
	}
	writeStrings(t.out, "\n")
}

func (t essTextWriter) writePath(path essPath) {
	writeStrings(t.out, "    ", impact.DistanceClass(len(path.Path)), " ")
	t.writeConstruct(path.getTarget())
	writeStrings(t.out, " — ", diag.SanitizeLine(path.Cause.ID), "\n")
	for i := range path.Path {
		edge := path.getEdge(i)
		writeStrings(t.out, "      -> ")
		t.writeConstruct(edge.From)
		writeStrings(t.out, " ", cmp.Or(edge.Relation.Phrase(), edge.Phrase()), " ")
		t.writeConstruct(edge.To)
		writeStrings(t.out, "\n")
	}
	for _, link := range path.Tail {
		if step := t.result.DescribeStep(link, path.Cause); step != "" {
			writeStrings(t.out, "      -> ", diag.SanitizeLine(step), "\n")
		}
	}
}

func (t essTextWriter) writeConstruct(id graph.ID) {
	node := t.result.Node(id)
	writeStrings(t.out, node.Kind(), " ", diag.SanitizeLine(node.Name()))
}

// writeWhatIfText writes each item with its edge toward the nearest hypothetical change.
func (r *Impact) writeWhatIfText(out *bufio.Writer) {
	result, nearest := r.Result, r.Explanation.Nearest()
	writeLine(out, "%s v%d (%s)", r.Delta.After.System, r.Delta.After.Version, r.Delta.After.Digest)
	for _, cause := range result.Causes {
		writeLine(out, "what if %s changed", cause.ID)
	}
	fmt.Fprintf(out, "\n%s\n%s (%s)%s\n%s\n", formatConstructCount(result), formatScenarioCount(result), r.describeScenarioSource(), r.formatESSCount(), formatArtifactCount(result))
	for _, section := range r.listSections() {
		fmt.Fprintf(out, "\n%ss, by distance:\n", section.noun)
		if section.whole != nil {
			fmt.Fprintf(out, "  every %s is owed: %s\n", section.noun, diag.SanitizeLine(section.whole.String()))
		} else if len(section.items) == 0 {
			fmt.Fprintf(out, "  %s\n", describeNoneReached(section.noun))
		}
		label := impact.Unlabeled
		for _, item := range section.items {
			if item.Label != label {
				label = item.Label
				fmt.Fprintf(out, "  %s:\n", label)
			}
			fmt.Fprintf(out, "  %3s  %s", formatDistance(item), diag.SanitizeLine(formatShortName(item.Node)))
			if parent, _ := nearest.Parent(item.ID); parent.Link != nil {
				edge := parent.Link.Phrase() + " " + result.Node(parent.Link.To).String()
				writeStrings(out, "  ", diag.SanitizeLine(cmp.Or(result.DescribeStep(*parent.Link, parent.Cause), edge)))
			}
			if location := newSourceLine(r.Locator.FindNode(item.Node, graph.Both)); location != nil {
				fmt.Fprintf(out, "  (%s)", diag.SanitizeLine(location.String()))
			}
			fmt.Fprintln(out)
		}
	}
}

// section is one ranked list of Ripple's own formats.
type section struct {
	noun  string
	whole *impact.Whole
	items impact.Items
}

func (r *Impact) listSections() []section {
	result := r.Result
	return []section{
		{"construct", nil, result.Constructs.Ranked()},
		{"scenario", result.Scenarios.Whole, result.Scenarios.Items.Ranked()},
		{"artifact", result.Artifacts.Whole, result.Artifacts.Items.Ranked()},
	}
}

func (r *Impact) describeScenarioSource() string {
	if r.Result.Suite != nil {
		return "from the suite"
	}
	return "derived from the model"
}

// formatShortName omits the kind of a scenario or an artifact, which its list implies.
func formatShortName(node graph.Node) string {
	if node.Class == graph.Scenario || node.Class == graph.Artifact {
		return node.Name()
	}
	return node.String()
}

func formatDistance(item impact.Item) string {
	if item.Distance == impact.Unreached {
		return "-"
	}
	return fmt.Sprint(item.Distance)
}
