package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/internal/base/sliceutil"
	"ripple/internal/delta"
	"ripple/internal/ess/model"
	"ripple/query/api"
)

var releaseSectionTitles = map[string]string{
	"breaking": "Breaking changes", "unknown": "Possibly breaking changes", "compatible": "Compatible changes", "documentation": "Documentation",
}

// writeReleaseMarkdown writes every change of notes. It shortens long values, but has no size limit.
func writeReleaseMarkdown(w io.Writer, notes api.ReleaseNotes) error {
	out := newBufferedWriter(w)
	fmt.Fprintf(out, "## %s: %s → %s\n\n", escapeMarkdown(notes.System), escapeMarkdown(notes.From), escapeMarkdown(notes.To))
	if counts := notes.Changes; counts.Total > 0 {
		fmt.Fprintf(out, "%s: %d breaking, %d possibly breaking, %d compatible.\n",
			formatCount(counts.Total, "change", "changes"), counts.Breaking, counts.Unknown, counts.Compatible)
	}
	if advice := notes.Advice; advice.Next != "" {
		fmt.Fprintf(out, "Advised version: **%s** (%s), because %s.\n", escapeMarkdown(advice.Next), advice.Increment, advice.Reason)
	} else {
		fmt.Fprintf(out, "Advised version: a **%s** release, because %s.\n", advice.Increment, advice.Reason)
	}
	for _, section := range notes.Sections {
		fmt.Fprintf(out, "\n### %s\n", releaseSectionTitles[section.Kind])
		for _, domain := range section.Domains {
			fmt.Fprintf(out, "\n#### %s\n\n", cmp.Or(escapeMarkdown(domain.Name), "System, components and bindings"))
			releaseWriter{out, domain.Name}.writeEntries(domain.Entries)
		}
	}
	return out.Flush()
}

// releaseWriter writes the entries of one domain, whose members it names without their qualifier.
type releaseWriter struct {
	out    *bufio.Writer
	domain string
}

// writeEntries writes one list item for each subject.
func (w releaseWriter) writeEntries(entries []api.ReleaseEntry) {
	for _, run := range splitRuns(entries, func(a, b api.ReleaseEntry) bool { return a.Category == b.Category && a.Subject == b.Subject }) {
		items := mergeMembers(run)
		if len(items) == 1 {
			w.writeItem("", w.formatChange(items[0].ReleaseChange), items[0])
		} else {
			fmt.Fprintf(w.out, "- %s\n", w.formatSubject(run[0].ReleaseChange))
			for _, item := range items {
				w.writeItem("  ", w.formatClause(item.Text), item)
			}
		}
	}
}

// splitRuns splits items into the longest runs whose items all match the run's first.
func splitRuns[T any](items []T, isMatch func(first, item T) bool) (runs [][]T) {
	for _, item := range items {
		if last := len(runs) - 1; last >= 0 && isMatch(runs[last][0], item) {
			runs[last] = append(runs[last], item)
		} else {
			runs = append(runs, []T{item})
		}
	}
	return runs
}

// canShareLine reports whether a and b add or remove declarations, and differ only in their subject.
func canShareLine(a, b api.ReleaseChange) bool {
	return delta.IsDeclarationEdit(a.Kind) && a.Kind == b.Kind && a.Category == b.Category && a.Rename == "" && b.Rename == "" &&
		formatVerdicts(a.Judgement) == formatVerdicts(b.Judgement) && slices.Equal(a.Approvals, b.Approvals)
}

// formatDeclarations formats changes that can share a line: "Types `A`, `B` added".
func (w releaseWriter) formatDeclarations(changes []api.ReleaseChange) string {
	names := sliceutil.Map(changes, func(change api.ReleaseChange) string { return w.formatName(change.Subject) })
	plural := strings.Replace(changes[0].Category+"s", "entitys", "entities", 1)
	return model.Capitalize(plural) + " " + strings.Join(names, ", ") + " " + changes[0].Kind
}

func (w releaseWriter) formatName(name string) string {
	return formatCodeSpan(strings.TrimPrefix(name, w.domain+"."))
}

// mergeMembers joins the entries of one subject that differ only in their member: "fields `a`, `b` added".
func mergeMembers(entries []api.ReleaseEntry) (merged []api.ReleaseEntry) {
	indexes, members := map[string]int{}, map[int][]string{}
	for _, entry := range entries {
		prefix, rest, _ := strings.Cut(entry.Text, "`")
		member, suffix, _ := strings.Cut(rest, "`")
		hasMember := entry.Member != "" && (member == entry.Member || strings.HasPrefix(member, entry.Member+": "))
		key := fmt.Sprint(entry.Kind, prefix, suffix, entry.Judgement, entry.Approvals)
		index, isDuplicate := indexes[key]
		if !hasMember || strings.Contains(suffix, "`") || len(entry.Consequences) > 0 {
			merged = append(merged, entry)
			continue
		}
		if !isDuplicate {
			index, indexes[key], merged = len(merged), len(merged), append(merged, entry)
		}
		members[index] = append(members[index], quoteBackticks(member))
		if isDuplicate && slices.Contains([]string{"field ", "outcome ", "variant ", "input ", "transition "}, prefix) {
			prefix = strings.TrimSpace(prefix) + "s "
		}
		merged[index].Text = prefix + strings.Join(members[index], ", ") + suffix
	}
	return merged
}

func (w releaseWriter) writeItem(indent, text string, entry api.ReleaseEntry) {
	fmt.Fprintf(w.out, "%s- %s\n", indent, text)
	indent += "  "
	if verdicts := formatVerdicts(entry.Judgement); verdicts != "" {
		fmt.Fprintf(w.out, "%s- *%s.* %s\n", indent, model.Capitalize(verdicts), formatMarkdownSentence(entry.Because))
	}
	w.writeApprovals(indent, entry.Approvals)
	for _, run := range splitRuns(entry.Consequences, canShareLine) {
		consequence := run[0]
		label, text := "Also", w.formatChange(consequence)
		if len(run) > 1 {
			text = w.formatDeclarations(run)
		}
		if consequence.Rename == entry.ID {
			label = "Probably a rename"
		}
		if verdicts := formatVerdicts(consequence.Judgement); verdicts != "" {
			text += " (*" + verdicts + "*)"
		}
		fmt.Fprintf(w.out, "%s- %s: %s\n", indent, label, strings.ToLower(text[:1])+text[1:])
		if !slices.Equal(consequence.Approvals, entry.Approvals) {
			w.writeApprovals(indent+"  ", consequence.Approvals)
		}
	}
}

func (w releaseWriter) writeApprovals(indent string, approvals []api.ReleaseApproval) {
	for _, approval := range approvals {
		label := "**Approved**"
		if approval.Approver != "" {
			label += " by " + escapeMarkdown(approval.Approver)
		}
		fmt.Fprintf(w.out, "%s- %s: %s\n", indent, label, formatMarkdownSentence(strings.Join(strings.Fields(approval.Reason), " ")))
	}
}

func (w releaseWriter) formatChange(change api.ReleaseChange) string {
	if delta.IsDeclarationEdit(change.Kind) {
		return w.formatSubject(change) + " " + change.Kind
	}
	return w.formatSubject(change) + ": " + w.formatClause(change.Text)
}

func (w releaseWriter) formatSubject(change api.ReleaseChange) string {
	return model.Capitalize(change.Category) + " " + w.formatName(change.Subject)
}

// longValue matches the start and the rest of a code span that would fill several lines.
var longValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^(.{100}).{20,}$`) })

// formatClause shortens the long values of a change's text, and keeps each of its names.
func (w releaseWriter) formatClause(text string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = longValue().ReplaceAllString(strings.TrimPrefix(parts[i], w.domain+"."), "$1…")
	}
	return formatMarkdownSentence(strings.Join(parts, "`"))
}

// formatVerdicts returns a phrase such as "breaking for callers", or "" for a compatible change.
func formatVerdicts(judgement api.Judgement) string {
	var verdicts delta.Verdicts
	for target, name := range map[*delta.Verdict]string{
		&verdicts.Callers: judgement.Callers, &verdicts.Readers: judgement.Readers, &verdicts.History: judgement.History,
	} {
		if target.UnmarshalText([]byte(name)) != nil {
			*target = delta.Unknown
		}
	}
	if verdicts.Overall() == delta.Compatible {
		return ""
	}
	return verdicts.Text()
}
