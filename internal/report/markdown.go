package report

import (
	"strings"

	"ripple/internal/base/diag"
)

// escapeMarkdown makes a user's text literal in GitHub's and GitLab's Markdown: no markup, link or mention.
func escapeMarkdown(text string) string {
	var out strings.Builder
	text = diag.SanitizeLine(text)
	for i, c := range text {
		switch {
		case strings.ContainsRune("\\`*_[]<>&|~$", c), c == ':' && strings.HasPrefix(text[i:], "://"), c == '.' && strings.HasSuffix(text[:i], "www"):
			out.WriteString(`\` + string(c))
		case c == '@' || c == '#': // mentions are parsed after backslash escapes are removed
			out.WriteString(string(c) + "&#8203;")
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// formatCodeSpan puts text in a code span that it cannot close.
func formatCodeSpan(text string) string {
	text = diag.SanitizeLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// formatMarkdownSentence keeps the code spans of sentence, and escapes the rest.
func formatMarkdownSentence(sentence string) string {
	parts := strings.Split(sentence, "`")
	// A backtick inside a value unbalances the pairs, and two adjacent spans parse as one.
	if len(parts)%2 == 0 || strings.Contains(sentence, "``") {
		return escapeMarkdown(sentence)
	}
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = formatCodeSpan(part)
		} else {
			parts[i] = escapeMarkdown(part)
		}
	}
	return strings.Join(parts, "")
}
