package webhook

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"ripple/query/api"
)

const (
	// maxSectionBytes keeps a section within Slack's limit of 3,000 characters, however they are counted.
	maxSectionBytes = 3000
	// maxValueBytes limits one escaped value of a section.
	maxValueBytes = 400
	// maxListedChanges limits the changes of the structured part, and maxSectionItems the items of a section.
	maxListedChanges = 50
	maxSectionItems  = 10
)

// message is a request's body. Slack shows Blocks, and Text in notifications. Ripple is for other receivers.
type message struct {
	Text        string  `json:"text"`
	Blocks      []block `json:"blocks"`
	UnfurlLinks bool    `json:"unfurl_links"`
	Ripple      payload `json:"ripple"`
}

type payload struct {
	Event string `json:"event"`
	// ID is the same in every delivery of a revision.
	ID  string `json:"id"`
	URL string `json:"url"`
	api.BreakingRevision
	// ChangeCount includes the changes that are not listed.
	ChangeCount int `json:"change_count"`
}

type block struct {
	Type string     `json:"type"`
	Text textObject `json:"text"`
}

type textObject struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// Verbatim stops Slack from turning URLs, channel names and mentions in Text into links.
	Verbatim bool `json:"verbatim"`
}

// encodeMessage returns the body for r, with a link into the UI at publicURL.
func encodeMessage(r api.BreakingRevision, publicURL string) ([]byte, error) {
	parameters := url.Values{"from": {r.Base}, "to": {r.Revision.ID}}
	m := message{Ripple: payload{
		Event: "breaking_revision", ID: fmt.Sprintf("%.16x", sha256.Sum256([]byte(r.System+"\x00"+r.Revision.ID))),
		URL:              publicURL + "/s/" + url.PathEscape(r.System) + "/impact?" + parameters.Encode(),
		BreakingRevision: r, ChangeCount: len(r.Changes),
	}}
	m.Ripple.Changes = r.Changes[:min(len(r.Changes), maxListedChanges)]
	noun := "changes"
	if len(r.Changes) == 1 {
		noun = "change"
	}
	m.Text = fmt.Sprintf("%d breaking %s in %s at %s", len(r.Changes), noun, formatCode(r.System), formatCode(r.Revision.Name))
	heading := m.Text
	if r.Revision.Author != "" {
		heading += " by " + formatCode(r.Revision.Author)
	}
	if r.Revision.Subject != "" {
		heading += "\n" + formatCode(r.Revision.Subject)
	}
	m.addSection(heading)
	m.addSection(formatList("", "\n", r.Changes, formatChange))
	if len(r.Owners) > 0 {
		m.addSection(formatList("*Owners:* ", ", ", r.Owners, formatCode))
	}
	if len(r.Dependents) > 0 {
		m.addSection(formatList("*Dependent systems:*\n", "\n", r.Dependents, formatDependent))
	}
	if len(r.Warnings) > 0 {
		m.addSection(formatList("*Warnings:*\n", "\n", r.Warnings, formatCode))
	}
	m.addSection("<" + slackEscaper.Replace(m.Ripple.URL) + "|Show the impact>")
	return json.Marshal(m)
}

func formatChange(change api.BreakingChange) string {
	if strings.Contains(change.Description, change.Subject) {
		return "• " + formatCode(change.Description)
	}
	return "• " + formatCode(change.Subject+": "+change.Description)
}

func formatDependent(system api.DependentSystem) string {
	if len(system.Owners) == 0 {
		return "• " + formatCode(system.System)
	}
	return "• " + formatCode(system.System) + ", owned by " + formatCode(strings.Join(system.Owners, ", "))
}

func (m *message) addSection(text string) {
	m.Blocks = append(m.Blocks, block{"section", textObject{"mrkdwn", text, true}})
}

// formatList returns prefix and the items that fit in a section, followed by the number of the others.
func formatList[T any](prefix, separator string, items []T, format func(T) string) string {
	const remainderBytes = 32
	var parts []string
	size := len(prefix) + remainderBytes
	for index, item := range items {
		part := format(item)
		if size += len(part) + len(separator); size > maxSectionBytes || index == maxSectionItems {
			parts = append(parts, fmt.Sprintf("and %d more", len(items)-index))
			break
		}
		parts = append(parts, part)
	}
	return prefix + strings.Join(parts, separator)
}

// slackEscaper escapes Slack's three control characters.
var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// formatCode returns users' text as a code span of one line, since Slack has no escape for `*`, `_` and `~`.
// It truncates the text between escape sequences.
func formatCode(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if escaped.Len() >= maxValueBytes {
			escaped.WriteRune('…')
			break
		}
		if r == '`' {
			r = '\''
		} else if !unicode.IsGraphic(r) {
			r = ' '
		}
		escaped.WriteString(slackEscaper.Replace(string(r)))
	}
	return "`" + escaped.String() + "`"
}
